// Picks the events that the TV shows as a headline: a natural, a big win, a bust, a shuffle.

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
    const found = events.flatMap((event) => momentsOf(event, table));
    const kind = KINDS.find((name) => found.some((moment) => moment.kind === name));
    const alike = found.filter((moment) => moment.kind === kind);
    if (!alike[0]) return;
    const text = [...new Set(alike.map((moment) => moment.text))].join(" · ");
    this.#latest = { ...alike[0], text, at: performance.now() };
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
