// Picks out what the TV makes a moment of: a natural, a big win, a bust, a shuffle.

import { isNatural, signed } from "./words.js";

/** @import { TableEvent } from "./protocol.js" */
/** @import { Table } from "./table.js" */
/** @typedef {{ kind: string, title: string, text: string }} Moment */

const MOMENT_MS = 2600;
/** A big win adds at least this share to what the player had. */
const BIG_WIN = 0.1;
/** When several things happen at once, the first of these is shown. */
const KINDS = ["blackjack", "big-win", "dealer-bust", "bust", "shuffle"];

export class Moments {
  /** The hands whose outcome we have seen. @type {Set<string> | null} */
  #settled = null;
  /** @type {(Moment & { at: number }) | null} */
  #latest = null;

  get current() {
    return this.#latest && performance.now() - this.#latest.at < MOMENT_MS ? this.#latest : null;
  }

  /**
   * @param {Table} table
   * @param {TableEvent[]} events
   */
  watch(table, events) {
    const found = [...this.#ofHands(table), ...events.flatMap((event) => ofEvent(event))];
    const kind = KINDS.find((name) => found.some((moment) => moment.kind === name));
    const alike = found.filter((moment) => moment.kind === kind);
    if (!alike[0]) return;
    const text = [...new Set(alike.map((moment) => moment.text))].join(" · ");
    this.#latest = { ...alike[0], text, at: performance.now() };
  }

  /** @param {Table} table */
  #ofHands({ view, deals }) {
    const before = this.#settled;
    /** @type {Moment[]} */
    const found = [];
    this.#settled = new Set();
    for (const { name, number, hands = [] } of view.seats) {
      for (const [index, hand] of hands.entries()) {
        const outcome = isNatural(hand) ? "blackjack" : hand.outcome;
        const id = `${deals} ${number} ${index}`;
        if (outcome) this.#settled.add(id);
        if (!before || before.has(id)) continue;
        if (outcome === "blackjack") found.push({ kind: outcome, title: "Blackjack!", text: name });
        if (outcome === "bust") found.push({ kind: outcome, title: "Bust", text: name });
      }
    }
    return found;
  }
}

/**
 * @param {TableEvent} event
 * @returns {Moment[]}
 */
function ofEvent(event) {
  if (event.type === "shuffled") return [{ kind: "shuffle", title: "Shuffling", text: "" }];
  if (event.type === "dealt" && event.seat === 0 && event.total > 21) {
    return [{ kind: "dealer-bust", title: "Dealer busts!", text: "" }];
  }
  if (event.type !== "round_ended") return [];
  return event.record.seats
    .filter(({ net, chips }) => net > 0 && net >= BIG_WIN * (chips - net))
    .map(({ name, net }) => ({
      kind: "big-win",
      title: "Big win!",
      text: `${name} ${signed(net)}`,
    }));
}
