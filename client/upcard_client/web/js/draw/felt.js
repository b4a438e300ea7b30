// The felt: the dealer, the lettering, and the seats around it.

import { h } from "../dom.js";
import { pluralize } from "../words.js";
import { fan } from "./card.js";
import { seatOf, total } from "./seat.js";

/** @import { SeatView } from "../protocol.js" */
/** @import { Table } from "../table.js" */

const SEATS_IN_A_ROW = 3;

/** @param {Table} table */
export function dealerOf({ view, deals, betweenRounds, shuffled }) {
  const shown = view.dealer.cards ?? [];
  const label = betweenRounds && shown.length ? "Last round" : "Dealer";
  return h(
    "div.dealer",
    { role: "group", "aria-label": "Dealer" },
    view.shoe && shoe(view.shoe.left, shuffled),
    h(
      "div.hand",
      { key: deals },
      shown.length
        ? fan(view.hole_card ? [...shown, null] : shown)
        : h("div.fan", {}, h("div.outline")),
      h("div.tags", {}, h("span.label", {}, label), shown.length > 0 && total(view.dealer)),
    ),
  );
}

/**
 * @param {number} left
 * @param {boolean} shuffled
 */
function shoe(left, shuffled) {
  const label = shuffled ? "Shuffled" : pluralize(left, "card");
  return h("div.shoe", { is: { shuffled } }, h("div.back"), h("span", {}, label));
}

/** The rules, printed in an arc as on a casino's table. @param {Table} table */
export function lettering({ view }) {
  const text = (view.summary ?? "").toUpperCase().replaceAll(", ", "  ·  ");
  const along = h("textPath", { href: "#arc", startOffset: "50%" }, text);
  return h(
    "svg.print",
    { viewBox: "0 0 600 76", "aria-hidden": "true" },
    h("path", { d: "M12 1Q300 81 588 1M4 31Q300 115 596 31" }),
    h("path.baseline", { id: "arc", d: "M6 20Q300 105 594 20" }),
    h("text", { "font-size": Math.min(15, 680 / (text.length || 1)) }, along),
  );
}

/**
 * Seats round the table's edge. A narrow screen stacks the two halves.
 * @param {Table} table
 * @param {SeatView[]} seats
 * @param {Record<string, number>} [chances] of going through, by name
 */
export function seatsOf(table, seats, chances) {
  const middle = (seats.length - 1) / 2;
  const drawn = seats.map((seat, index) =>
    seatOf(table, seat, { bend: ((index - middle) / 3) ** 2, chance: chances?.[seat.name] }),
  );
  const half = seats.length > SEATS_IN_A_ROW ? Math.ceil(seats.length / 2) : seats.length;
  const rows = [drawn.slice(0, half), drawn.slice(half)].filter((row) => row.length);
  return h("div.seats", {}, ...rows.map((row) => h("div.row", {}, row)));
}
