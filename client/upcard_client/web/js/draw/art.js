// The deck's artwork: suits, lettering and court figures. A card is 100 by 140.

import { h } from "../dom.js";

/** Each is 20 across, around its centre. @type {Record<string, string>} */
const SUITS = {
  S: "M0-11C3-6 10-3 10 2.5a4.9 4.9 0 0 1-8.9 2.7Q1.4 9 4 11H-4Q-1.4 9-1.1 5.2A4.9 4.9 0 0 1-10 2.5C-10-3-3-6 0-11Z",
  H: "M0 10.5C-3 5.5-10 1.5-10-4.5A5.2 5.2 0 0 1 0-6 5.2 5.2 0 0 1 10-4.5C10 1.5 3 5.5 0 10.5Z",
  D: "M0-11Q4-5 9 0 4 5 0 11-4 5-9 0-4-5 0-11Z",
  C: "M-2.4-1.7A4.9 4.9 0 1 1 2.4-1.7 4.9 4.9 0 1 1 1.1 4.6Q1.4 9 4 11H-4Q-1.4 9-1.1 4.6A4.9 4.9 0 1 1-2.4-1.7Z",
};

/**
 * Strokes in a box of 14 by 20, so that ranks look the same whatever fonts a phone has.
 * @type {Record<string, string>}
 */
const RANKS = {
  A: "M0 20 7 0l7 20M2.5 14h9",
  2: "M1 5C1-1.7 13-1.7 13 5.3 13 10 5 13.5 1 20h12.5",
  3: "M1.5 0h11L6 7.7C16 7 15.5 20 6.7 20Q2.5 20 .7 17",
  4: "M10.5 20V0L0 14.5h14",
  5: "M12 0H2.7L1.7 9C15 3 17.5 20 6.5 20Q2.7 20 1 17.5",
  6: "M10 0Q1 3 1 13.8a6.1 6.1 0 1 0 .1-1",
  7: "M.5 0H13Q6 10 5 20",
  8: "M7 9A4.5 4.5 0 1 1 7.1 9C15 9 15 20 7 20S-1 9 7 9",
  9: "M4 20Q13 17 13 6.2a6.1 6.1 0 1 0-.1 1",
  T: "M-2 2 .5 0v20M6.5 5a4.75 5 0 0 1 9.5 0v10a4.75 5 0 0 1-9.5 0Z",
  J: "M6 0h6v14.5C12 22 1.5 22 1.5 15",
  Q: "M.5 6.5a6.5 6.5 0 0 1 13 0v7a6.5 6.5 0 0 1-13 0ZM8 15l6.5 6.5",
  K: "M1.5 0v20M13 0 1.5 12.5M6 8.5 13.5 20",
};

/**
 * Each figure's parts, back to front: the paint, as cards.css names it, and the shape.
 * @type {Record<string, [paint: string, shape: string][]>}
 */
const COURTS = {
  K: [
    ["steel", "M76 58V22l3-7 3 7v36Z"],
    ["hair", "M37 28q-6 12-3 20 4 4 8 1h20q4 3 8-1 3-8-3-20Z"],
    ["robe", "M16 70q1-15 23-20h26q18 4 19 20Z"],
    ["trim", "M39 49 29 53l13 17h18l14-17-9-4Z"],
    ["gold", "M40 51l7 19h9l8-19ZM72 55h14v4H72Z"],
    ["skin", "M41 27h22v13q0 11-11 11T41 40Z"],
    ["hair", "M41 39q3 5 6 3t5-1q2-1 5 1t6-3q1 15-11 23-12-8-11-23Z"],
    ["gold", "M39 28 35 12l9 7 8-11 8 11 9-7-4 16Z"],
    ["robe", "M52 18l3 4-3 4-3-4Z"],
    ["line", "M44 32h5m6 0h5M52 33v6h-2m-1 8h6"],
    ["eyes", "M46.5 35h0m11 0h0"],
    ["dots", "M35 11h0M52 7h0m17 4h0M24 65h0m6-3h0m2 5h0m42-3h0m-4 3h0"],
  ],
  Q: [
    ["gold", "M40 25q-8 9-6 19t-5 14h46q-7-4-5-14t-6-19Z"],
    ["robe", "M16 70q3-14 26-18h20q20 4 22 18Z"],
    ["trim", "M42 51l-7 3 10 16h13l11-16-7-3Z"],
    ["skin", "M48 45v5l-6 2q3 10 10 11 7-1 10-11l-6-2v-5Z"],
    ["skin", "M42 33q8-2 10-7 2 5 10 7v4q-2 11-10 12-8-1-10-12Z"],
    ["robe", "M40 26 37 14l8 5 7-9 7 9 8-5-3 12q-12-4-24 0Z"],
    ["line", "M44.5 34.5q2-1.5 4.5-.5m6 0q2.5-1 4.5.5M52 37v4h-1.5M79 42q1 10-3 18"],
    ["robe", "M49 44.3h6q-3 3.4-6 0ZM79 43q-8-2-7-12l4 3 3-6 3 6 4-3q1 10-7 12Z"],
    ["eyes", "M47 37h0m10 0h0"],
    ["dots", "M37 13h0M52 9h0m15 4h0M52 20h0m-4 34h0m4 2h0m4-2h0M25 66h0m6-3h0m42 2h0"],
  ],
  J: [
    ["gold", "M77.5 62V30h3v32Z"],
    ["steel", "M79 13q7 11 0 19-7-8 0-19Z"],
    ["gold", "M39 27q-5 11-3 18 4 4 8 1h16q4 3 8-1 2-7-3-18Z"],
    ["trim", "M16 70q2-14 25-18h22q19 4 21 18Z"],
    ["robe", "M41 52l-8 2 10 16h17l11-16-8-2Z"],
    ["steel", "M44 47l-5 7 9 4 4-5 4 5 9-4-5-7Z"],
    ["skin", "M42 27h20v12q-1 10-10 11-9-1-10-11Z"],
    ["gold", "M56 20Q56 6 73 7q-3 11-17 13Z"],
    ["robe", "M38 28q-7-7 2-11 14-6 26 1 6 5 0 10Z"],
    ["trim", "M38 25h28v4H38Z"],
    ["line", "M44.5 33h4.5m6 0h4.5M52 35v6h-2m-1 3.5q3 1.5 6 0"],
    ["eyes", "M47 36h0m10 0h0"],
    ["dots", "M52 60h0m0 5h0M25 66h0m6-4h0m41 3h0"],
  ],
};

/**
 * @param {string} suit
 * @param {number} x
 * @param {number} y
 * @param {number} scale negative is upside down
 */
export function pip(suit, x, y, scale) {
  return h("path", { d: SUITS[suit], transform: `translate(${x} ${y}) scale(${scale})` });
}

/** The rank, in the top left corner. @param {string} rank */
export function letter(rank) {
  return h("path.lettering", { d: RANKS[rank], transform: "translate(8 9)" });
}

/** The top half of a jack, queen or king. @param {string} rank */
export function figure(rank) {
  const paths = COURTS[rank]?.map(([paint, d]) => h(`path.${paint}`, { d }));
  return h("g.court", {}, paths);
}
