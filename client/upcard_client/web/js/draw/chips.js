// Chips, one at a time and in a pile.

import { h } from "../dom.js";
import { CHIPS } from "../stake.js";

const COLOURS = ["#dcd6c4", "#b92b33", "#1f5fae", "#15784a", "#23252b", "#6a3aa3", "#a85a08"];
const TALLEST_PILE = 7;
const SHORT = new Intl.NumberFormat("en", { notation: "compact" });

/** A chip that shows its value. @param {number} value one of `CHIPS` */
export function chip(value) {
  const label = SHORT.format(value);
  const props = { "aria-hidden": "true", "--colour": colourOf(value) };
  return h("span.chip", props, h("b", { is: { long: label.length > 3 } }, label));
}

/**
 * The largest chips that make up this amount, as many as fit in a pile. They show no values,
 * because the top chip's would be mistaken for the total.
 * @param {number} total
 */
export function pile(total) {
  /** @type {import("../dom.js").VNode[]} */
  const chips = [];
  let left = total;
  while (left >= 1 && chips.length < TALLEST_PILE) {
    const value = CHIPS.findLast((candidate) => candidate <= left) ?? 1;
    const look = { "--colour": colourOf(value), "--height": chips.length };
    chips.push(h("span.chip", { key: `${value} ${chips.length}`, ...look }));
    left -= value;
  }
  return h("span.pile", {}, chips);
}

/** @param {number} value */
function colourOf(value) {
  return COLOURS[CHIPS.indexOf(value) % COLOURS.length];
}
