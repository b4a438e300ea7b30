// The panels, which open over the felt on a phone and stand beside it on a laptop.

import { byId, h } from "../dom.js";
import { pluralize, unitLabel } from "../words.js";
import { button, field, inlineForm } from "./controls.js";
import { reactionsOf } from "./dock.js";
import { lobbyOf } from "./lobby.js";
import { helpOf, menuOf, playersOf } from "./menu.js";
import { nameOf, withNames } from "./names.js";
import { standingsOf, withBotsUnplaced } from "./scores.js";
import { candidatesOf, racesOf } from "./tournament.js";

/** @import { Children } from "../dom.js" */
/** @import { App, Panel, Part } from "../player.js" */

/** @type {Part} */
export function panelsOf(app, table) {
  return h(
    "div.panels",
    {},
    panelOf(app, "scores", "Scores", scores(app, table)),
    panelOf(app, "chat", "Chat", chat(app, table)),
    app.panel === "menu" && panelOf(app, "menu", "Menu", menuOf(app, table)),
    app.panel === "players" && panelOf(app, "players", "Players", playersOf(app, table)),
    app.panel === "tables" && panelOf(app, "tables", "Tables", lobbyOf(app, table)),
    app.panel === "help" && panelOf(app, "help", "How to play", helpOf(app, table)),
    app.panel === "champion" &&
      panelOf(app, "champion", "Pick a champion", candidatesOf(app, table)),
    hostPanelOf(app),
  );
}

/** @param {App} app */
export function hostPanelOf(app) {
  return app.panel === "host" && panelOf(app, "host", "Host’s controls", app.host?.draw());
}

/**
 * @param {App} app
 * @param {Panel} id
 * @param {string} title
 * @param {Children} body
 */
function panelOf(app, id, title, body) {
  return h(
    `section.panel.${id}`,
    { is: { open: app.panel === id }, "aria-labelledby": id },
    h(
      "div.heading",
      {},
      h("h2", { id, tabindex: -1 }, title),
      button("Close", () => app.open(null), "close"),
    ),
    h("div.body", { tabindex: 0, role: "group", "aria-labelledby": id }, body),
  );
}

/** @type {Part} */
function scores(app, table) {
  const { name, party } = app.session;
  const { match, queue, watching, standings = [], ranked = 0 } = table.view;
  // In a large party a table's view has only the leaders and its own seats.
  const isPartial =
    standings.length < ranked || (match?.standings.length ?? 0) < (match?.entrants ?? 0);
  const whole = isPartial && app.panel === "scores" ? party : null;
  const hasEvening = standings.length > 0 || !(match || table.view.tournament);
  const played = match && `Match: ${match.played} of ${pluralize(match.rounds, "round")} played`;
  return [
    ...racesOf(app, table),
    match && h("h3", {}, played),
    match && match.played > 0 && standingsOf((whole?.match ?? match).standings, name),
    hasEvening && h("h3", {}, `The evening: ${unitLabel(table.unit)}`),
    hasEvening && standingsOf(withBotsUnplaced(whole?.evening ?? standings), name),
    isPartial && !whole && button("Show everybody", () => app.open("scores")),
    queue && h("p.quiet", {}, withNames(`In line for a seat: ${queue.join(", ")}`, queue)),
    Boolean(watching) && h("p.quiet", {}, `${watching} watching`),
  ];
}

/** @type {Part} */
function chat(app, table) {
  const { session } = app;
  const say = () => app.say(/** @type {HTMLInputElement} */ (byId("say")));
  const message = field("Message", {
    id: "say",
    placeholder: "Say something",
    enterkeyhint: "send",
  });
  const lines = table.chat.lines.map(({ id, name, text }) =>
    h("li", { key: id, is: { me: name === session.name } }, nameOf(name), h("bdi", {}, text)),
  );
  const log = lines.length ? h("ol", {}, lines) : h("p.quiet", {}, "Nobody has said anything yet.");
  return [
    h("div.log", { tabindex: 0, role: "group", "aria-label": "Messages" }, log),
    session.seat && reactionsOf(app),
    inlineForm(message, "Send", say),
  ];
}
