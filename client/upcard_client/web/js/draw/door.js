// The screens outside the table: coming in, waiting for the host's leave, and being shown out.

import { h, submitting } from "../dom.js";
import { finish } from "../words.js";
import { card } from "./card.js";
import { button, field } from "./controls.js";
import { resultsOf } from "./scores.js";

/** @import { Children } from "../dom.js" */
/** @import { Goodbye } from "../protocol.js" */
/** @import { Session } from "../session.js" */

/** @type {Record<string, string>} */
const FAREWELLS = { left: "See you soon", closed: "The table has closed", moved: "You have moved" };
const NO_ANSWER = "The table does not answer yet. Still trying…";

/**
 * @param {string} title
 * @param {Children[]} children
 */
export function poster(title, ...children) {
  const cards = ["JC", "QD", "KH", "AS"].map(card);
  return h(
    "main.door",
    {},
    h("div.emblem", { "aria-hidden": "true" }, cards),
    h("div.welcome", {}, h("h1", { id: "prompt", tabindex: -1 }, title), ...children),
  );
}

export const PASSWORD_FIELD = field("Password", { name: "password", type: "password" });

/** @param {Session} session */
export function doorOf(session) {
  const { stage, greeting, refusal, name, unreachable } = session;
  if (stage === "claiming") {
    return poster(
      "Asking the host",
      h("p.pulse", { role: "status" }, `Once the host agrees that you are ${name}, you are in.`),
      button("Cancel", () => session.showDoor()),
    );
  }
  const taken = refusal?.code === "name_taken";
  const problem = taken ? `Somebody here is called ${name}. Try another name.` : refusal?.message;
  const sit = submitting(({ name: typed = "", password }) =>
    session.enter({ name: typed.trim(), password, place: { watch: false } }),
  );
  const claim = () => session.enter({ name, place: { watch: false }, claim: true });
  return poster(
    "Upcard",
    h("p", {}, greeting ? `Blackjack · ${greeting.title}` : "Blackjack"),
    h(
      "form",
      { onsubmit: sit, is: { busy: stage !== "door" } },
      field("Your name", { name: "name", value: name, autocomplete: "nickname", autofocus: true }),
      greeting?.needs_password && PASSWORD_FIELD,
      h("p.problem", { role: "alert" }, problem ?? (unreachable && NO_ANSWER)),
      h("button.primary", {}, "Sit down"),
      taken && button("That’s me: ask the host", claim),
    ),
  );
}

/** What a reload shows until the table is back. @param {Session} session */
export function returning({ unreachable }) {
  return h(
    "main.door.returning",
    {},
    h("h1.pulse", {}, unreachable ? "Waiting for the table…" : "Taking you to the table…"),
  );
}

/**
 * @param {Session} session
 * @param {Goodbye} goodbye
 */
export function farewellOf(session, { code, message, ending, returns }) {
  const { name } = session;
  if (code === "replaced") {
    return poster(
      "You are playing in another tab",
      h("p", {}, "Your seat and your chips went with you."),
      button("Play here", () => session.start(), "primary"),
    );
  }
  const done = button("Done", () => session.showDoor(), "primary");
  if (!ending?.standings.length) {
    return poster(FAREWELLS[code] ?? "You are off the table", h("p", {}, message), done);
  }
  const mine = ending.standings.find((standing) => standing.name === name);
  return h(
    "main.door.ending",
    {},
    h(
      "h1",
      { id: "prompt", tabindex: -1 },
      code === "left" ? "Thanks for playing" : "That’s the evening",
    ),
    h("p", {}, mine ? finish(mine) : message),
    resultsOf(ending, name),
    returns && h("p.quiet", {}, "If the table opens again, you will be back in your seat."),
    done,
  );
}
