// The player's whole page, as a function of what is known.

import { h } from "../dom.js";
import { capitalized, finishText, ordinal, roundOf, signed } from "../words.js";
import { button, spoken } from "./controls.js";
import { adviceOf, dockOf } from "./dock.js";
import { doorOf, farewellOf, LINK_FAILURES, returning } from "./door.js";
import { dealerOf, lettering, seatsOf } from "./felt.js";
import { nameOf, withNames } from "./names.js";
import { hostPanelOf, panelsOf } from "./panels.js";
import { resultsOf } from "./scores.js";
import { seatOf } from "./seat.js";
import { ceremonyOf } from "./tournament.js";

/** @import { Child } from "../dom.js" */
/** @import { Panel, Part, App } from "../player.js" */

const BUBBLE_MS = 6000;
const NOTICES_SHOWN = 2;
const ICON_PROPS = { viewBox: "0 0 24 24", "aria-hidden": "true" };
const ICONS = {
  scores: "M8 20h8m-4-5v5M7 4h10v6a5 5 0 0 1-10 0ZM7 6H3.5q0 5 4 5.5M17 6h3.5q0 5-4 5.5",
  chat: "M6 4.5h12a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3Z",
  host: "M4 18h16M4 15 3 6l5.5 4L12 4l3.5 6L21 6l-1 9Z",
  menu: "M4 6.5h16M4 12h16M4 17.5h16",
};

/** @param {App} app */
export function playerPage(app) {
  const { session, saved } = app;
  const { table, goodbye, stage } = session;
  if (!table && app.panel === "host") return h("main.hosting", {}, hostPanelOf(app));
  if (goodbye && (stage === "out" || goodbye.ending)) return farewellOf(session, goodbye);
  if (table) return game(app, table);
  const back = stage !== "door" && saved.get("place")?.table;
  const hosting = app.host?.pass && button("Host’s controls", () => app.open("host"));
  return back ? returning(session) : doorOf(session, hosting);
}

/** @type {Part} */
function game(app, table) {
  const { online, notices, goodbye, failure } = app.session;
  const lost = failure === "blocked" ? LINK_FAILURES.blocked : "Reconnecting…";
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
      notices
        .slice(-NOTICES_SHOWN)
        .map((text) => h("p", { key: text }, withNames(text, table.names))),
    ),
    adviceOf(app, table),
    dockOf(app, table),
    panelsOf(app, table),
  );
}

/** @type {Part} */
function bar(app, table) {
  const { view, chat, race } = table;
  const contender = race?.contenders.find(({ name }) => name === app.session.name);
  const dot = (/** @type {string} */ meaning) => h("span.dot", {}, spoken(meaning));
  const title = h(
    "button.one-line",
    { translate: "no", onclick: () => app.toggle("tables") },
    view.name,
  );
  /** @type {(panel: keyof typeof ICONS & Panel, extra?: Child) => Child} */
  const opener = (panel, extra) =>
    h(
      `button.to-${panel}`,
      { "aria-expanded": `${app.panel === panel}`, onclick: () => app.toggle(panel) },
      h("svg.icon", ICON_PROPS, h("path", { d: ICONS[panel] })),
      spoken(`${capitalized(panel)} `),
      extra,
    );
  return h(
    "div.bar",
    {},
    h(
      "div.titles",
      {},
      h("h1", {}, (race?.hands_left && contender?.standing) || title),
      !race && h("p.one-line", {}, roundOf(view), view.practice && " · practice"),
    ),
    h(
      "nav",
      { "aria-label": "Panels" },
      opener("scores", !race && h("span.net", {}, placeOf(table, app.session.name))),
      opener("chat", chat.unread && dot("unread")),
      app.host?.pass && opener("host", app.host.claims.length > 0 && dot("somebody is asking")),
      opener("menu"),
    ),
    race && h("p.stage", {}, withNames(race.headline ?? "", table.names)),
  );
}

/**
 * `3rd of 40 · +25`. The `of 40` is only for a party of several tables.
 * @param {import("../table.js").Table} table
 * @param {string} me
 */
function placeOf({ view: { match, ranked, copies = 1 }, standings }, me) {
  const mine = standings.find(({ name }) => name === me);
  if (!mine?.place) return mine && signed(mine.score);
  const field = copies > 1 ? ` of ${match ? match.entrants : ranked}` : "";
  return `${ordinal(mine.place)}${field} · ${signed(mine.score)}`;
}

/** @type {Part} */
function felt({ session: { seat, turn, chances }, stake }, table) {
  const others = table.view.seats.filter((other) => other !== seat);
  const said = table.chat.lines.at(-1);
  const fresh = said && performance.now() - said.at < BUBBLE_MS;
  const building = stake && (stake.touched || !seat?.hands) ? stake.value : undefined;
  const staking = typeof turn.chosen === "number" ? turn.chosen : building;
  return h(
    "section.felt",
    {
      "aria-label": "Table",
      is: {
        past: table.betweenRounds,
        shared: others.length > 0,
        crowded: others.length > 3,
        watching: !seat,
        race: table.race,
      },
    },
    dealerOf(table),
    lettering(table),
    others.length > 0 && seatsOf(table, others, chances),
    seat && seatOf(table, seat, { mine: true, staking }),
    fresh && h("p.bubble", { key: said.id, "aria-hidden": "true" }, nameOf(said.name), said.text),
  );
}

/** @type {Part} */
function podium(app, table) {
  const { name, party } = app.session;
  const { match, tournament } = table.view;
  const isPartial = table.standings.length < (match?.entrants ?? 0);
  const standings = (isPartial && party?.match?.standings) || table.standings;
  const mine = standings.find((standing) => standing.name === name);
  return h(
    "section.felt.over",
    { "aria-label": "Podium", tabindex: 0 },
    tournament?.champion
      ? ceremonyOf(app, table)
      : [
          h("h2", {}, "The match is over"),
          mine && h("p", {}, finishText(mine, table.unit)),
          resultsOf({ standings, unit: table.unit }, name),
        ],
  );
}
