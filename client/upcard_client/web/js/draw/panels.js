// The panels, which open over the felt on a phone and stand beside it on a laptop.

import { byId, h, submitting } from "../dom.js";
import { counted } from "../words.js";
import { button, field } from "./controls.js";
import { reactionsOf } from "./dock.js";
import { helpOf, lobbyOf, menuOf, playersOf } from "./menu.js";
import { nameOf, withNames } from "./names.js";
import { standingsOf } from "./scores.js";

/** @import { Children } from "../dom.js" */
/** @import { Panel, Part } from "../player.js" */

/** @type {Part} */
export function panelsOf(app, table) {
  /** @type {(id: Panel, title: string, ...body: Children[]) => Children} */
  const panel = (id, title, ...body) =>
    h(
      `section.panel.${id}`,
      { is: { open: app.panel === id }, "aria-labelledby": id },
      h(
        "div.heading",
        {},
        h("h2", { id, tabindex: -1 }, title),
        button("Close", () => app.open(null), "close"),
      ),
      h("div.body", { tabindex: 0, role: "group", "aria-labelledby": id }, ...body),
    );
  return h(
    "div.panels",
    {},
    panel("scores", "Scores", scores(app, table)),
    panel("chat", "Chat", chat(app, table)),
    app.panel === "menu" && panel("menu", "Menu", menuOf(app, table)),
    app.panel === "players" && panel("players", "Players", playersOf(app, table)),
    app.panel === "tables" && panel("tables", "Tables", lobbyOf(app, table)),
    app.panel === "help" && panel("help", "How to play", helpOf(app, table)),
  );
}

/** @type {Part} */
function scores({ session: { name } }, { view, standings }) {
  const { match, queue, watching } = view;
  return [
    match && h("h3", {}, `Match: ${match.played} of ${counted(match.rounds, "round")} played`),
    match?.played !== 0 && standingsOf(standings, name),
    match && view.standings && h("h3", {}, "The evening"),
    match && view.standings && standingsOf(view.standings, name),
    queue && h("p.quiet", {}, withNames(`In line for a seat: ${queue.join(", ")}`, queue)),
    Boolean(watching) && h("p.quiet", {}, `${watching} watching`),
  ];
}

/** @type {Part} */
function chat(app, table) {
  const { session } = app;
  const say = submitting(() => app.say(/** @type {HTMLInputElement} */ (byId("say"))));
  const lines = table.chat.lines.map(({ id, name, text }) =>
    h("li", { key: id, is: { me: name === session.name } }, nameOf(name), h("bdi", {}, text)),
  );
  const log = lines.length ? h("ol", {}, lines) : h("p.quiet", {}, "Nobody has said anything yet.");
  return [
    h("div.log", { tabindex: 0, role: "group", "aria-label": "Messages" }, log),
    session.seat && reactionsOf(app),
    h(
      "form.inline",
      { onsubmit: say },
      field("Message", {
        id: "say",
        placeholder: "Say something",
        enterkeyhint: "send",
      }),
      h("button.soft", {}, "Send"),
    ),
  ];
}
