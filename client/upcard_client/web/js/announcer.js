// Tells the ears what has happened: by sounds, and through a screen reader.

import { byId } from "./dom.js";
import { narrate } from "./words.js";

/** @import { TableEvent } from "./protocol.js" */
/** @import { Session } from "./session.js" */
/** @import { Sound } from "./sound.js" */

const SPOKEN_LINES = 12;

export class Announcer {
  /** The key of the last question that was announced. @type {string | undefined} */
  #question;
  #sound;

  /** @param {Sound} sound */
  constructor(sound) {
    this.#sound = sound;
  }

  /**
   * @param {Session} session
   * @param {TableEvent[]} events
   */
  announce({ table, name, question, questionKey }, events) {
    if (!table) return;
    const lines = events.map((event) => narrate(event, table, name));
    const cues = new Set(events.map((event) => cueFor(event, name)));
    if (question && questionKey !== this.#question) {
      this.#question = questionKey;
      lines.push([question.prompt, question.labels?.join(", ")].filter(Boolean).join(" "));
      cues.add("turn");
    }
    for (const cue of cues) if (cue) this.#sound.play(cue);
    const log = byId("spoken");
    for (const text of lines.filter(Boolean)) {
      log.append(Object.assign(document.createElement("p"), { textContent: text }));
    }
    while (log.children.length > SPOKEN_LINES) log.firstElementChild?.remove();
  }
}

/**
 * @param {TableEvent} event
 * @param {string} me
 * @returns {Parameters<Sound["play"]>[0] | null}
 */
function cueFor(event, me) {
  if (event.type === "dealt") return "card";
  if (event.type === "said" && event.name !== me) return "chat";
  if (event.type !== "round_ended") return null;
  const net = event.record.seats.find(({ name }) => name === me)?.net;
  if (!net) return null;
  return net > 0 ? "win" : "lose";
}
