// A table's talk: its lines and reactions, what has been read, and who is muted.

/** @import { Said, TableEvent } from "./protocol.js" */
/** @import { Saved } from "./saved.js" */

const MAX_LINES = 200;
const REACTION_MS = 3500;

export class Chat {
  /** Our latest line, and what to do once the server has it. @type {{ text: string, done(): void } | null} */
  outgoing = null;
  /** `at` is when a line was heard live. @type {{ id: number, name: string, text: string, at: number }[]} */
  #heard = [];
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
    return this.#heard.filter(({ name }) => audible.has(name));
  }

  /** Everyone who has said something, muted or not. */
  get speakers() {
    return [...new Set(this.#heard.map(({ name }) => name))];
  }

  get unread() {
    return this.lines.some(({ id, at }) => id > this.#read && at > 0);
  }

  markRead() {
    this.#read = this.#heard.at(-1)?.id ?? 0;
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

  /** @param {string} name */
  toggleMute(name) {
    const others = this.#saved.get("muted").filter((muted) => muted !== name);
    this.#saved.set("muted", this.isMuted(name) ? others : [...others, name]);
  }

  /** Whether this is a line or a reaction of somebody who is muted. @param {TableEvent} event */
  silences(event) {
    return (event.type === "said" || event.type === "reacted") && !this.#isAudible(event.name);
  }

  /** @param {TableEvent} event */
  note(event) {
    const at = performance.now();
    if (event.type === "said") this.#hear(event, at);
    else if (event.type === "reacted") this.#reactions.set(event.name, { text: event.text, at });
    else if (event.type === "renamed") this.#rename(event.old, event.new);
  }

  /** Add those of the server's last lines that follow what we have heard. @param {Said[]} lines */
  catchUp(lines) {
    const overlapsUpTo = (/** @type {Said} */ _, /** @type {number} */ last) =>
      lines.slice(0, last + 1).every(({ name, text }, index) => {
        const heard = this.#heard.at(index - last - 1);
        return heard?.name === name && heard.text === text;
      });
    for (const line of lines.slice(lines.findLastIndex(overlapsUpTo) + 1)) {
      this.#hear(line, -Infinity);
    }
  }

  /** @param {string} name */
  #isAudible(name) {
    if (name === this.#saved.get("name")) return true;
    return !this.#saved.get("muteAll") && !this.isMuted(name);
  }

  /**
   * A new name is no way out of being muted.
   * @param {string} old
   * @param {string} name
   */
  #rename(old, name) {
    if (this.isMuted(old) && !this.isMuted(name)) this.toggleMute(name);
  }

  /**
   * @param {Said} line
   * @param {number} at
   */
  #hear({ name, text }, at) {
    const id = (this.#heard.at(-1)?.id ?? 0) + 1;
    this.#heard = [...this.#heard, { name, text, id, at }].slice(-MAX_LINES);
    if (name !== this.#saved.get("name")) return;
    this.outgoing?.done();
    this.outgoing = null;
  }
}
