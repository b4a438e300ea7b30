// The number being put together for a question that takes one, such as a bet.

/** @import { Question } from "./protocol.js" */

const MAX_DIGITS = 13;
const CHIPS_ON_OFFER = 5;

/** Every chip's value, smallest first. */
export const CHIPS = [1, 5, 10, 25, 100, 500].concat(
  [1e3, 1e6, 1e9].flatMap((unit) => [1, 5, 25, 100, 500].map((count) => count * unit)),
);

export class Stake {
  /** Whether the player has changed it. The first chip or digit replaces the last bet. */
  touched = false;

  /**
   * @param {string} key which question it is for
   * @param {Question} question
   * @param {number} last
   */
  constructor(key, { least = 0, most = Infinity }, last) {
    this.key = key;
    this.least = least;
    this.most = most;
    this.value = this.#within(last);
  }

  get inRange() {
    return this.value === this.#within(this.value);
  }

  /** The chips to offer, from the largest that is not above the minimum. */
  get chips() {
    const first = CHIPS.findLastIndex((chip) => chip <= Math.max(this.least, 1));
    return CHIPS.slice(first, first + CHIPS_ON_OFFER);
  }

  /** @param {number} chip */
  add(chip) {
    this.#set(Math.min((this.touched ? this.value : 0) + chip, this.most));
  }

  /** Go up or down by the minimum. @param {1 | -1} direction */
  step(direction) {
    this.#set(this.#within(this.value + direction * Math.max(this.least, 1)));
  }

  /** A typed number is left out of range, for the server to explain. @param {string} digit */
  type(digit) {
    this.#set(Number(`${this.touched ? this.value : ""}${digit}`.slice(0, MAX_DIGITS)));
  }

  erase() {
    this.#set(Math.floor(this.value / 10));
  }

  clear() {
    this.#set(0);
  }

  /** @param {number} value */
  #set(value) {
    this.value = value;
    this.touched = true;
  }

  /** @param {number} value */
  #within(value) {
    return Math.min(Math.max(value, this.least), this.most);
  }
}
