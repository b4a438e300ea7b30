// Announces what has happened at the table, with sounds and to a screen reader.

import { byId } from "./dom.js";
import { narrate } from "./words.js";

/** @import { TableEvent } from "./protocol.js" */
/** @import { App } from "./player.js" */

const SPOKEN_LINES = 12;

/** The last question that was announced, and whether it was for later. @type {string | undefined} */
let announced;

/**
 * @param {App} app
 * @param {TableEvent[]} events
 */
export function announce({ session: { table, name, turn }, sound }, events) {
  if (!table) return;
  const { question, isAhead } = turn;
  const lines = events.map((event) => narrate(event, table, name));
  const cues = new Set(events.map((event) => cueFor(event, name)));
  if (question && `${turn.key} ${isAhead}` !== announced) {
    announced = `${turn.key} ${isAhead}`;
    const words = [isAhead && "For later:", question.prompt, question.labels?.join(", ")];
    lines.push(words.filter(Boolean).join(" "));
    if (!isAhead) sound.play("turn");
  }
  for (const cue of cues) if (cue) sound.play(cue);
  const log = byId("spoken");
  for (const text of lines.filter(Boolean)) {
    log.append(Object.assign(document.createElement("p"), { textContent: text }));
  }
  while (log.children.length > SPOKEN_LINES) log.firstElementChild?.remove();
}

/**
 * @param {TableEvent} event
 * @param {string} me
 */
function cueFor(event, me) {
  if (event.type === "dealt") return "card";
  if (event.type === "said" && event.name !== me) return "chat";
  if (event.type !== "round_ended") return null;
  const net = event.record.seats.find(({ name }) => name === me)?.net;
  if (!net) return null;
  return net > 0 ? "win" : "lose";
}
