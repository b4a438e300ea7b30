// The TV's bulletins. It has room for one at a time, so the others wait their turn.

const NOTICING_MS = 1500;
const READING_MS_PER_LETTER = 35;
/** A bulletin stays this much longer while no other is waiting. */
const LINGER_MS = 3000;
const MAX_WAITING = 4;

export class News {
  /** @type {string[]} */
  #heard = [];
  /** @type {string[]} */
  #waiting = [];
  #shown = { text: "", until: 0 };

  get current() {
    const now = performance.now();
    if (now >= this.#shown.until + (this.#waiting.length ? 0 : LINGER_MS)) {
      const text = this.#waiting.shift() ?? "";
      const until = text ? now + NOTICING_MS + text.length * READING_MS_PER_LETTER : 0;
      this.#shown = { text, until };
    }
    return this.#shown.text;
  }

  /**
   * Queue the lines that are new. If too many wait, the oldest are dropped, because late news would
   * contradict the leaderboard.
   * @param {string[]} lines all of the session's news, old and new
   */
  update(lines) {
    const fresh = lines.filter((line) => !this.#heard.includes(line));
    this.#heard = lines;
    this.#waiting = [...new Set([...this.#waiting, ...fresh])].slice(-MAX_WAITING);
  }
}
