// The menu, and the panels that it leads to.

import { h } from "../dom.js";
import { REACTION_KEYS, SHORTCUTS } from "../keys.js";
import { capitalized, seatCount } from "../words.js";
import { action, button, field, inlineForm, row, toggle } from "./controls.js";

/** @import { Child } from "../dom.js" */
/** @import { Part } from "../player.js" */

const SETTINGS = /** @type {const} */ ([
  ["sound", "Sound"],
  ["vibration", "Vibration"],
  ["tips", "Tips for beginners"],
  ["fourColour", "Four-colour deck"],
  ["shortcuts", "Keyboard shortcuts"],
]);

/** @type {Part} */
export function menuOf(app, table) {
  const { session, saved } = app;
  const { seat, name } = session;
  const sitOut = () => {
    app.toggleSittingOut();
    app.open(null);
  };
  const rename = (/** @type {Record<string, string>} */ fields) => {
    session.send({ type: "rename", name: fields.name?.trim() ?? "" });
    app.open(null);
  };
  const settings = SETTINGS.filter(([key]) => key !== "vibration" || "vibrate" in navigator);
  const switches = settings.map(([key, label]) => {
    const flip = app.thenDraw(() => {
      saved.set(key, !saved.get(key));
      if (key === "tips") saved.set("learnt", []);
    });
    return toggle(label, saved.get(key), flip);
  });
  return [
    h(
      "div.grid",
      {},
      seat &&
        !table.race &&
        button(seat.status === "sitting_out" ? "Play again" : "Sit out", sitOut),
      table.hasPlace(name) && !table.race && button("Just watch", () => app.toggleWatching()),
      button("Players", () => app.open("players")),
      button("Tables", () => app.open("tables")),
      button("How to play", () => app.open("help")),
      button("Leave the table", () => app.leave()),
    ),
    h("div.switches", {}, switches),
    inlineForm(field("New name", { name: "name", value: name }), "Rename", rename),
    h("h3", {}, "Invite a friend"),
    h("img.qr-code", { src: "qr.svg", alt: "A QR code that leads to this table" }),
  ];
}

/** A row for each seat, and then for each person who chats or queues. @type {Part} */
export function playersOf(app, { view, chat }) {
  const { session, saved } = app;
  /** @type {(name: string, about: string) => Child} */
  const person = (name, about) => {
    if (name === session.name) return row(name, about, h("small", {}, "You"));
    const flip = app.thenDraw(() => chat.setMuted(name, !chat.isMuted(name)));
    return row(name, about, action(chat.isMuted(name) ? "Unmute" : "Mute", name, flip));
  };
  const seats = Array.from({ length: seatCount(view.rules) }, (_, index) => {
    const number = index + 1;
    const holder = view.seats.find((seat) => seat.number === number);
    if (holder && !holder.robot) return person(holder.name, `Seat ${number}`);
    const sit = () => {
      session.join({ seat: number });
      app.open(null);
      if (view.phase === "playing") session.notify(`You get seat ${number} for the next round.`);
    };
    return row(holder?.name ?? "Free", `Seat ${number}`, action("Take", `seat ${number}`, sit));
  });
  const seated = view.seats.map(({ name }) => name);
  const others = [...new Set([...(view.queue ?? []), ...chat.speakers])]
    .filter((name) => !seated.includes(name))
    .map((name) => person(name, view.queue?.includes(name) ? "In line" : "No seat"));
  const muteAll = app.thenDraw(() => saved.set("muteAll", !saved.get("muteAll")));
  return [toggle("Mute everyone", saved.get("muteAll"), muteAll), h("ul.rows", {}, seats, others)];
}

/** @type {Part} */
export function helpOf({ session }, { view }) {
  const keys = [
    ["h s d p r", "Hit, stand, double, split, surrender"],
    ["y n", "Yes, no"],
    ["0–9 ↑ ↓", "Set a bet; Enter places it"],
    ["c u", "Ask the coach; take back a bet or a choice"],
    view.tournament && ["a", "All in"],
    [Object.keys(REACTION_KEYS).join(" "), "React"],
    ...SHORTCUTS.map(([key, purpose]) => [key, purpose]),
  ].filter((key) => key !== undefined);
  const { lessons = {}, house_rules = [] } = session.lessons ?? {};
  const topics = Object.entries(lessons).map(([topic, line]) => [capitalized(topic), line]);
  const define = (/** @type {string[]} */ [term, text]) => [h("dt", {}, term), h("dd", {}, text)];
  return [
    h("dl", {}, topics.flatMap(define)),
    h("h3", {}, "House rules"),
    [`${capitalized(view.summary ?? "")}.`, ...house_rules].map((rule) => h("p.rule", {}, rule)),
    view.practice && h("p.quiet", {}, "This is a practice table: its cards are set in advance."),
    h("h3.keys", {}, "Keys"),
    h("dl.keys", {}, keys.flatMap(define)),
  ].flat();
}
