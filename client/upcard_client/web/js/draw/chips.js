// Chips, one at a time and in a pile.

import { h } from "../dom.js";
import { CHIPS } from "../stake.js";

const COLOURS = ["#dcd6c4", "#b92b33", "#1f5fae", "#15784a", "#23252b", "#6a3aa3", "#a85a08"];
const TALLEST_PILE = 7;

/** A chip that shows its value. @param {number} value one of `CHIPS` */
export function chip(value) {
  const thousands = Math.floor((String(value).length - 1) / 3);
  const label = `${value / 1000 ** thousands}${["", "K", "M", "B"][thousands]}`;
  const props = { "aria-hidden": "true", "--colour": colourOf(value) };
  return h("span.chip", props, h("b", { is: { long: label.length > 3 } }, label));
}

/**
 * The fewest chips that make this amount, as far as a pile can show them. They bear no figures,
 * since the top one's would be taken for the whole.
 * @param {number} total
 */
export function pile(total) {
  /** @type {import("../dom.js").Shape[]} */
  const chips = [];
  let left = total;
  while (left >= 1 && chips.length < TALLEST_PILE) {
    const value = CHIPS.findLast((candidate) => candidate <= left) ?? 1;
    const height = chips.length;
    chips.push(
      h("span.chip", {
        key: `${value} ${height}`,
        "--colour": colourOf(value),
        "--height": height,
      }),
    );
    left -= value;
  }
  return h("span.pile", {}, chips);
}

/** @param {number} value */
function colourOf(value) {
  return COLOURS[CHIPS.indexOf(value) % COLOURS.length];
}
