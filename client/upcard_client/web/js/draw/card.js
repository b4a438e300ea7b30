// One card, and a fan of them.

import { h } from "../dom.js";
import { cardName } from "../words.js";
import { figure, letter, pip } from "./art.js";

/** @import { VNode } from "../dom.js" */

const UPSIDE_DOWN = "rotate(180 50 70)";

/** Each rank's pips: the heights of those in the side columns, and of those in the middle. */
// biome-ignore format: a rank to a line
const PIPS = /** @type {Record<string, [sides: number[], middle: number[]]>} */ ({
  2: [[], [30, 110]],
  3: [[], [30, 70, 110]],
  4: [[30, 110], []],
  5: [[30, 110], [70]],
  6: [[30, 70, 110], []],
  7: [[30, 70, 110], [50]],
  8: [[30, 70, 110], [50, 90]],
  9: [[26, 55, 85, 114], [70]],
  T: [[26, 55, 85, 114], [40.5, 99.5]],
});

/** A face never changes, so `render` can skip one that it has drawn. @type {Map<string, VNode>} */
const faces = new Map();

/**
 * Overlapping cards. The stylesheet chooses the number of rows: see `.fan` in cards.css.
 * @param {(string | null)[]} cards null is face down
 */
export function fan(cards) {
  const room = Math.max(cards.length, 3);
  const sizes = {
    "--cards": cards.length,
    "--in-1": room,
    "--in-2": Math.ceil(room / 2),
    "--in-3": Math.ceil(room / 3),
  };
  return h("div.fan", sizes, h("div.cards", { translate: "no" }, cards.map(card)));
}

/** @param {string | null} code */
export function card(code) {
  const props = { role: "img", "aria-label": cardName(code) };
  if (code === null) return h("div.card", props, h("div.back"));
  const face = faces.get(code) ?? faceOf(code);
  faces.set(code, face);
  return h("div.card", props, face);
}

/** @param {string} code */
function faceOf(code) {
  const [rank = "", suit = ""] = code;
  const props = { key: code, viewBox: "0 0 100 140", "aria-hidden": "true" };
  if (!/^[SHDC]$/.test(suit)) {
    const number = h("text.number", { x: 50, y: 99 }, code);
    const ring = h("circle.ring", { cx: 50, cy: 84, r: 33 });
    const corner = h("g.index", {}, h("text", { x: 6, y: 27 }, code));
    return h("svg.face.draw", props, corner, h("g.detail", {}, ring, number));
  }
  const index = [letter(rank), pip(suit, 15, 43, 0.78)];
  return h(
    `svg.face.suit-${suit}`,
    props,
    h("g.index", {}, index),
    h("g.detail", {}, middleOf(rank, suit), h("g", { transform: UPSIDE_DOWN }, index)),
    h("g.plain", {}, pip(suit, 68, 106, 2.2)),
  );
}

/**
 * @param {string} rank
 * @param {string} suit
 */
function middleOf(rank, suit) {
  if (rank === "A") return [h("circle.ring", { cx: 50, cy: 72, r: 29 }), pip(suit, 50, 72, 2)];
  const layout = PIPS[rank];
  if (!layout) return [figure(rank), h("g", { transform: UPSIDE_DOWN }, figure(rank))];
  const [sides, middle] = layout;
  /** @type {(x: number, y: number) => VNode} */
  const at = (x, y) => pip(suit, x, y, y > 70 ? -0.9 : 0.9);
  return [...sides.flatMap((y) => [at(36.5, y), at(63.5, y)]), ...middle.map((y) => at(50, y))];
}
