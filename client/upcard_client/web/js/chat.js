// A table's chat: its lines and reactions, what has been read, and who is muted.

/** @import { Said, TableEvent } from "./protocol.js" */
/** @import { Saved } from "./saved.js" */
/** @typedef {{ id: number, name: string, text: string, at: number }} Line */

const MAX_LINES = 200;
const REACTION_MS = 3500;

export class Chat {
  /** Our line that the server does not have yet. @type {{ text: string, done(): void } | null} */
  outgoing = null;
  /** `at` is when it arrived, or -Infinity if it was said before we joined. @type {Line[]} */
  #lines = [];
  /** @type {Map<string, { text: string, at: number }>} */
  #reactions = new Map();
  /** The id of the last line that has been on show. */
  #read = 0;
  #saved;

  /** @param {Saved} saved */
  constructor(saved) {
    this.#saved = saved;
  }

  /** Oldest first, without those of anyone who is muted. */
  get lines() {
    const audible = new Set(this.speakers.filter((name) => this.#isAudible(name)));
    return this.#lines.filter(({ name }) => audible.has(name));
  }

  /** Everyone who has said something, muted or not. */
  get speakers() {
    return [...new Set(this.#lines.map(({ name }) => name))];
  }

  get unread() {
    return this.lines.some(({ id, at }) => id > this.#read && at > 0);
  }

  markRead() {
    this.#read = this.#lines.at(-1)?.id ?? 0;
  }

  /** @param {string} name */
  reactionOf(name) {
    const reaction = this.#reactions.get(name);
    const fresh = reaction && performance.now() - reaction.at < REACTION_MS;
    return fresh && this.#isAudible(name) ? reaction : null;
  }

  /** @param {string} name */
  isMuted(name) {
    return this.#saved.get("muted").includes(name);
  }

  /**
   * @param {string} name
   * @param {boolean} muted
   */
  setMuted(name, muted) {
    const others = this.#saved.get("muted").filter((other) => other !== name);
    this.#saved.set("muted", muted ? [...others, name] : others);
  }

  /** Whether this is a line or a reaction of somebody who is muted. @param {TableEvent} event */
  silences(event) {
    return (event.type === "said" || event.type === "reacted") && !this.#isAudible(event.name);
  }

  /** @param {TableEvent} event */
  note(event) {
    const at = performance.now();
    if (event.type === "said") this.#add(event, at);
    else if (event.type === "reacted") this.#reactions.set(event.name, { text: event.text, at });
    // Somebody who is muted stays muted under a new name.
    else if (event.type === "renamed" && this.isMuted(event.old)) this.setMuted(event.new, true);
  }

  /** Add the server's recent lines, without those that we already have. @param {Said[]} lines */
  catchUp(lines) {
    // The overlap is the longest start of the server's lines that is also the end of ours.
    const overlapsUpTo = (/** @type {Said} */ _, /** @type {number} */ last) =>
      lines.slice(0, last + 1).every(({ name, text }, index) => {
        const heard = this.#lines.at(index - last - 1);
        return heard?.name === name && heard.text === text;
      });
    for (const line of lines.slice(lines.findLastIndex(overlapsUpTo) + 1)) {
      this.#add(line, -Infinity);
    }
  }

  /** @param {string} name */
  #isAudible(name) {
    if (name === this.#saved.get("name")) return true;
    return !this.#saved.get("muteAll") && !this.isMuted(name);
  }

  /**
   * @param {Said} line
   * @param {number} at
   */
  #add({ name, text }, at) {
    const id = (this.#lines.at(-1)?.id ?? 0) + 1;
    this.#lines = [...this.#lines, { name, text, id, at }].slice(-MAX_LINES);
    if (name !== this.#saved.get("name")) return;
    this.outgoing?.done();
    this.outgoing = null;
  }
}
