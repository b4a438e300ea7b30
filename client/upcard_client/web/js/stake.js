// The bet that the player is putting together from chips or digits.

import { amount } from "./words.js";

/** @import { Question } from "./protocol.js" */

const MAX_LENGTH = 17;
const CHIPS_ON_OFFER = 5;

/** Every chip's value, smallest first. */
export const CHIPS = [1, 5, 10, 25, 100, 500].concat(
  [1e3, 1e6, 1e9].flatMap((unit) => [1, 5, 25, 100, 500].map((count) => count * unit)),
);

export class Stake {
  /** What the player has entered. The first chip or digit replaces the suggestion. */
  #entered = "";
  #suggested;

  /**
   * @param {string} key which question it is for
   * @param {Question} question
   * @param {number} last the last bet, which is suggested again if it is still allowed
   */
  constructor(key, { least = 0, most = Infinity }, last) {
    this.key = key;
    this.least = least;
    this.most = most;
    this.#suggested = last === this.#clamp(last) ? last : least;
  }

  get touched() {
    return this.#entered !== "";
  }

  /** The answer to send. Anything but a whole number goes as typed, for the server to explain. */
  get choice() {
    if (!this.touched) return this.#suggested;
    const isWhole = /^\d+(,\d{3})*$/.test(this.#entered);
    return isWhole ? Number(this.#entered.replaceAll(",", "")) : this.#entered;
  }

  /** The number of chips, or 0 if what was typed is not one. */
  get value() {
    return typeof this.choice === "number" ? this.choice : 0;
  }

  get text() {
    return typeof this.choice === "number" ? amount(this.choice) : this.choice;
  }

  get inRange() {
    return this.choice === this.#clamp(this.value);
  }

  /** The chips to offer, from the largest that is not above the minimum. */
  get chips() {
    const first = CHIPS.findLastIndex((chip) => chip <= Math.max(this.least, 1));
    return CHIPS.slice(first, first + CHIPS_ON_OFFER);
  }

  /** @param {number} chip */
  add(chip) {
    this.#entered = String(Math.min((this.touched ? this.value : 0) + chip, this.most));
  }

  /** Go up or down by the minimum. @param {1 | -1} direction */
  step(direction) {
    this.#entered = String(this.#clamp(this.value + direction * Math.max(this.least, 1)));
  }

  /** @param {string} character */
  type(character) {
    this.#entered = (this.#entered + character).slice(0, MAX_LENGTH);
  }

  erase() {
    this.#entered = String(this.choice).slice(0, -1) || "0";
  }

  clear() {
    this.#entered = "0";
  }

  /** @param {number} value */
  #clamp(value) {
    return Math.min(Math.max(value, this.least), this.most);
  }
}
