// The player's whole page, as a function of what is known.

import { h } from "../dom.js";
import { capitalized, ordinal, roundOf, signed } from "../words.js";
import { adviceOf, dockOf } from "./dock.js";
import { doorOf, farewellOf, returning, TROUBLES } from "./door.js";
import { dealerOf, lettering, seatsOf } from "./felt.js";
import { nameOf, withNames } from "./names.js";
import { panelsOf } from "./panels.js";
import { resultsOf } from "./scores.js";
import { seatOf } from "./seat.js";

/** @import { Child } from "../dom.js" */
/** @import { Panel, Part, App } from "../player.js" */

const BUBBLE_MS = 6000;
const ICONS = {
  scores: "M8 20h8m-4-5v5M7 4h10v6a5 5 0 0 1-10 0ZM7 6H3.5q0 5 4 5.5M17 6h3.5q0 5-4 5.5",
  chat: "M6 4.5h12a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3Z",
  menu: "M4 6.5h16M4 12h16M4 17.5h16",
};

/** @param {App} app */
export function playerPage(app) {
  const { session, saved } = app;
  const { table, goodbye, stage } = session;
  if (goodbye && (stage === "out" || goodbye.ending)) return farewellOf(session, goodbye);
  if (table) return game(app, table);
  const back = stage !== "door" && saved.get("place")?.table;
  return back ? returning(session) : doorOf(session);
}

/** @type {Part} */
function game(app, table) {
  const { online, notices, goodbye, trouble } = app.session;
  const lost = trouble === "blocked" ? TROUBLES.blocked : "Reconnecting…";
  const away = goodbye ? "The server has stopped. Your seat is kept…" : lost;
  return h(
    "main.game",
    { "data-panel": app.panel, is: { "four-colour": app.saved.get("fourColour") } },
    bar(app, table),
    table.view.phase === "podium" ? podium(app, table) : felt(app, table),
    h(
      "div.notices",
      { role: "status" },
      !online && h("p.offline", {}, away),
      notices.map((text) => h("p", { key: text }, withNames(text, table.names))),
    ),
    adviceOf(app),
    dockOf(app, table),
    panelsOf(app, table),
  );
}

/** @type {Part} */
function bar(app, { view, chat, standings }) {
  const mine = standings.find(({ name }) => name === app.session.name);
  /** @type {(panel: keyof typeof ICONS & Panel, extra?: Child) => Child} */
  const opener = (panel, extra) =>
    h(
      `button.to-${panel}`,
      { "aria-expanded": `${app.panel === panel}`, onclick: () => app.toggle(panel) },
      h(
        "svg.icon",
        { viewBox: "0 0 24 24", "aria-hidden": "true" },
        h("path", { d: ICONS[panel] }),
      ),
      h("span.visually-hidden", {}, `${capitalized(panel)} `),
      extra,
    );
  return h(
    "div.bar",
    {},
    h(
      "div.titles",
      {},
      h("h1.one-line", { translate: "no" }, view.name),
      h("p.one-line", {}, roundOf(view), view.practice && " · practice"),
    ),
    h(
      "nav",
      { "aria-label": "Panels" },
      opener("scores", mine && h("span.net", {}, `${ordinal(mine.place)} · ${signed(mine.score)}`)),
      opener("chat", chat.unread && h("span.dot", {}, h("span.visually-hidden", {}, "unread"))),
      opener("menu"),
    ),
  );
}

/** @type {Part} */
function felt({ session: { seat }, stake }, table) {
  const others = table.view.seats.filter((other) => other !== seat);
  const said = table.chat.lines.at(-1);
  const fresh = said && performance.now() - said.at < BUBBLE_MS;
  const staking = stake && (stake.touched || !seat?.hands) ? stake.value : undefined;
  return h(
    "section.felt",
    {
      "aria-label": "Table",
      is: {
        past: table.betweenRounds,
        shared: others.length > 0,
        crowded: others.length > 3,
        watching: !seat,
      },
    },
    dealerOf(table),
    lettering(table),
    others.length > 0 && seatsOf(table, others),
    seat && seatOf(table, seat, { mine: true, staking }),
    fresh && h("p.bubble", { key: said.id, "aria-hidden": "true" }, nameOf(said.name), said.text),
  );
}

/** @type {Part} */
function podium({ session }, { standings }) {
  return h(
    "section.felt.over",
    { "aria-label": "Podium", tabindex: 0 },
    h("h2", {}, "The match is over"),
    resultsOf({ standings }, session.name),
  );
}
