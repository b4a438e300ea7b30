// The screens outside the table: signing in, asking the host for a name, and saying goodbye.

import { h, submitting } from "../dom.js";
import { finishText } from "../words.js";
import { card } from "./card.js";
import { button, field } from "./controls.js";
import { withNames } from "./names.js";
import { resultsOf, withBotsUnplaced } from "./scores.js";

/** @import { Children } from "../dom.js" */
/** @import { Goodbye } from "../protocol.js" */
/** @import { Session } from "../session.js" */

/** @type {Record<string, string>} */
const FAREWELLS = { left: "See you soon", closed: "The table has closed", moved: "You have moved" };
export const LINK_FAILURES = {
  away:
    "The host’s computer does not answer. Check that its game is running, and that you are on " +
    "the same Wi-Fi. Still trying…",
  blocked:
    "This page loads, but something blocks its live connection (a WebSocket). Switch off any " +
    "VPN, proxy or content filter, or try another browser. Still trying…",
};

/**
 * @param {string} title
 * @param {Children[]} children
 */
export function doorScreen(title, ...children) {
  const cards = ["JC", "QD", "KH", "AS"].map((code, at) => h("div", { "--index": at }, card(code)));
  return h(
    "main.door",
    {},
    h("div.emblem", { "aria-hidden": "true" }, cards),
    h("div.welcome", {}, h("h1", { id: "prompt", tabindex: -1 }, title), ...children),
  );
}

export const PASSWORD_FIELD = field("Password", { name: "password", type: "password" });

/**
 * @param {Session} session
 * @param {Children} [aside] another way on from the form
 */
export function doorOf(session, aside) {
  const { stage, greeting, refusal, name, failure } = session;
  const about = (/** @type {string} */ text) => h("p", { role: "status" }, withNames(text, [name]));
  if (stage === "claiming") {
    return doorScreen(
      "Asking the host",
      about(`Once the host agrees that you are ${name}, you are in.`),
      h("p.problem", { role: "alert" }, failure && LINK_FAILURES[failure]),
      button("Cancel", () => session.showDoor()),
    );
  }
  if (refusal?.claimable) {
    const claim = () => session.enter({ name, claim: true });
    return doorScreen(
      "Is that you?",
      about(`${name} has played here before. If that is you, your chips and score are waiting.`),
      button("That’s me: ask the host", claim, "primary"),
      button("No, I’ll pick another name", () => session.showDoor()),
    );
  }
  // The server's own words for this are about the terminal's options.
  const taken = "That name is taken, or looks too like one that is. Try another.";
  const problem = refusal?.code === "name_taken" ? taken : refusal?.message;
  const sit = submitting(({ name: typed = "", password }) =>
    session.enter({ name: typed.trim(), password }),
  );
  return doorScreen(
    "Upcard",
    h("p", {}, greeting ? `Blackjack · ${greeting.title}` : "Blackjack"),
    h(
      "form",
      { onsubmit: sit, is: { busy: stage !== "door" } },
      field("Your name", { name: "name", value: name, autocomplete: "nickname", autofocus: true }),
      greeting?.needs_password && PASSWORD_FIELD,
      h("p.problem", { role: "alert" }, problem ?? (failure && LINK_FAILURES[failure])),
      h("button.primary", {}, "Sit down"),
    ),
    aside,
  );
}

/** What a reload shows until the table is back. @param {Session} session */
export function returning({ failure }) {
  return h(
    "main.door.returning",
    {},
    h("h1", {}, failure ? "Waiting for the table…" : "Taking you to the table…"),
    failure && h("p.problem", { role: "alert" }, LINK_FAILURES[failure]),
  );
}

/**
 * @param {Session} session
 * @param {Goodbye} goodbye
 */
export function farewellOf(session, { code, message, ending, returns }) {
  const { name } = session;
  if (code === "replaced") {
    return doorScreen(
      "You are playing in another tab",
      h("p", {}, "Your seat and your chips went with you."),
      button("Play here", () => session.start(), "primary"),
    );
  }
  const playAgain = () => session.enter({ name });
  const done =
    code === "closed" && !returns
      ? button("Play again", playAgain, "primary")
      : button("Done", () => session.showDoor(), "primary");
  if (!ending?.standings.length) {
    return doorScreen(FAREWELLS[code] ?? "You are off the table", h("p", {}, message), done);
  }
  const mine = ending.standings.find((standing) => standing.name === name);
  const title = code === "left" ? "Thanks for playing" : "That’s the evening";
  return h(
    "main.door.ending",
    {},
    h("h1", { id: "prompt", tabindex: -1 }, title),
    h("p", {}, mine ? finishText(mine, ending.unit) : message),
    resultsOf({ ...ending, standings: withBotsUnplaced(ending.standings) }, name),
    returns && h("p.quiet", {}, "If the table opens again, you will be back in your seat."),
    done,
  );
}
