// Picks the events that the TV shows as a headline: a natural, a big win, a bust, a shuffle.
// It also notices when they come too fast for that.

import { isNatural, signed } from "./words.js";

/** @import { TableEvent } from "./protocol.js" */
/** @import { Table } from "./table.js" */
/** @typedef {{ kind?: string, title: string, text: string, celebrate?: boolean }} Moment */

const MOMENT_MS = 2600;
/** A big win adds at least this share to what the player had. */
const BIG_WIN = 0.1;
/** When several things happen at once, the first of these is shown. */
const KINDS = ["blackjack", "big-win", "dealer-bust", "bust", "shuffle"];
/** No paced table ends this many rounds in this time. */
const TOO_FAST = { rounds: 10, seconds: 8 };

export class Moments {
  /** @type {(Moment & { at: number }) | null} */
  #latest = null;
  /** When the last few rounds ended, by the server's clock: a slow TV may lag. @type {number[]} */
  #ends = [];
  #tooFastUntil = 0;
  #table = "";

  /** Whether rounds are going by too fast to watch. */
  get isTooFast() {
    return performance.now() < this.#tooFastUntil;
  }

  get current() {
    return this.#latest && performance.now() - this.#latest.at < MOMENT_MS ? this.#latest : null;
  }

  /**
   * @param {Table} table
   * @param {TableEvent[]} events
   */
  watch(table, events) {
    for (const { type } of events) if (type === "round_ended") this.#timeRound(table.now);
    // A headline ends early at the next move or deal, or when the TV goes to another table.
    const hasMovedOn = events.some(
      (event) =>
        event.type === "round_started" || (event.type === "answered" && event.kind === "move"),
    );
    if (hasMovedOn || table.view.name !== this.#table) this.#latest = null;
    this.#table = table.view.name;
    const found = events.flatMap((event) => momentsOf(event, table));
    const kind = KINDS.find((name) => found.some((moment) => moment.kind === name));
    const alike = found.filter((moment) => moment.kind === kind);
    if (!alike[0]) return;
    const text = [...new Set(alike.map((moment) => moment.text))].join(" · ");
    const celebrate = kind !== "bust" && kind !== "shuffle";
    this.#latest = { ...alike[0], text, celebrate, at: performance.now() };
  }

  /** @param {number} now */
  #timeRound(now) {
    this.#ends = [...this.#ends, now].slice(-TOO_FAST.rounds);
    const took = now - (this.#ends.at(-TOO_FAST.rounds) ?? -Infinity);
    if (took < TOO_FAST.seconds) this.#tooFastUntil = performance.now() + TOO_FAST.seconds * 1000;
  }
}

/**
 * @param {TableEvent} event
 * @param {Table} table
 * @returns {Moment[]}
 */
function momentsOf(event, { view }) {
  if (event.type === "shuffled") return [{ kind: "shuffle", title: "Shuffling", text: "" }];
  if (event.type === "round_ended") {
    return event.record.seats
      .filter(({ net, chips }) => net > 0 && net >= BIG_WIN * (chips - net))
      .map(({ name, net }) => ({
        kind: "big-win",
        title: "Big win!",
        text: `${name} ${signed(net)}`,
      }));
  }
  if (event.type !== "dealt" || event.total < 21) return [];
  const isBust = event.total > 21;
  if (isBust && !event.seat) return [{ kind: "dealer-bust", title: "Dealer busts!", text: "" }];
  const { name = "", hands = [] } = view.seats.find(({ number }) => number === event.seat) ?? {};
  if (isBust) return [{ kind: "bust", title: "Bust", text: name }];
  return hands.some(isNatural) ? [{ kind: "blackjack", title: "Blackjack!", text: name }] : [];
}
