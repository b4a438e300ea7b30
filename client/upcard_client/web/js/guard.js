// Keeps a tap or a key that was meant for one question from answering the next. A press counts only
// if it began while its question was on show, and a moment after the last one went. At normal pace
// that moment has passed before the next question comes, so it delays nobody.

const REACTION_MS = 400;

export class Guard {
  /** @type {string | undefined} */
  #question;
  #readyAt = 0;
  /** @type {number | null} */
  #pressedAt = null;

  constructor() {
    const release = () => {
      this.#pressedAt = null;
    };
    window.addEventListener("pointerdown", (event) => {
      this.#pressedAt = event.timeStamp;
    });
    for (const type of ["click", "pointercancel"]) window.addEventListener(type, release);
  }

  /** Note which question is on show. @param {string | undefined} question */
  show(question) {
    if (question === this.#question) return;
    const pause = this.#question === undefined ? 0 : REACTION_MS;
    this.#readyAt = Math.max(this.#readyAt, performance.now() + pause);
    this.#question = question;
  }

  /** Milliseconds until a press will count. */
  get wait() {
    return Math.max(0, this.#readyAt - performance.now());
  }

  /** @param {UIEvent} event a click or a key */
  allows(event) {
    const pointed = event.type === "click" && event.detail > 0;
    return ((pointed && this.#pressedAt) || event.timeStamp) >= this.#readyAt;
  }
}
