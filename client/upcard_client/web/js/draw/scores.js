// Standings, the podium, and how the evening ended.

import { h } from "../dom.js";
import { counted, measureOf, ordinal, signed } from "../words.js";
import { avatar, nameOf } from "./names.js";
import { sparks } from "./seat.js";

/** @import { Ending, Standing } from "../protocol.js" */

/**
 * @param {Standing[]} standings
 * @param {string} [me]
 * @param {boolean} [isMatch]
 */
export function standingsOf(standings, me, isMatch) {
  if (!standings.length) return h("p.quiet", {}, "No rounds played yet.");
  const row = (/** @type {Standing} */ { place, name, score, rebuys, robot }) =>
    h(
      "li",
      { is: { me: name === me } },
      h("span.place", {}, hasPlace({ place, robot }, isMatch) ? String(place) : "–"),
      nameOf(name),
      h(
        "small",
        {},
        [robot && "bot", rebuys && counted(rebuys, "rebuy")].filter(Boolean).join(", "),
      ),
      h("span.score", { is: { up: score > 0, down: score < 0 } }, signed(score)),
    );
  return h("ol.standings", {}, standings.map(row));
}

/**
 * The table's own bots compete in a match, but have no place in an evening.
 * @param {{ place: number, robot?: boolean }} standing
 * @param {boolean} [isMatch]
 */
function hasPlace({ place, robot }, isMatch) {
  return place > 0 && (isMatch || !robot);
}

/** Steps as high as their places. @param {Standing[]} standings */
function podiumOf(standings) {
  const step = (/** @type {Standing} */ { place, name, score }) =>
    h(
      "li",
      { "data-place": place },
      avatar(name),
      nameOf(name),
      h("div.step", {}, h("b", {}, ordinal(place)), h("span", {}, signed(score))),
      place === 1 && sparks(),
    );
  return h("ol.podium", {}, standings.map(step));
}

/**
 * The podium, with everyone who is not on it and any highlights.
 * @param {Ending} ending
 * @param {string} [me]
 * @param {boolean} [isMatch]
 */
export function resultsOf({ standings, highlights = [], unit, other_standings }, me, isMatch) {
  const best = standings.filter((standing) => hasPlace(standing, isMatch)).slice(0, 3);
  const rest = standings.filter((standing) => !best.includes(standing));
  const heading = (/** @type {string} */ unit) => h("p.label", {}, `By ${measureOf(unit)}`);
  const cards = highlights.map(({ title, name, text }) =>
    h("li", {}, h("small", {}, title), nameOf(name), h("span", {}, text)),
  );
  return h(
    "div.results",
    {},
    best.length > 0 && podiumOf(best),
    (unit === "hands" || other_standings) && heading(unit ?? "chips"),
    cards.length > 0 && h("ul.highlights", {}, cards),
    rest.length > 0 && standingsOf(rest, me, isMatch),
    other_standings && [
      heading(unit === "hands" ? "chips" : "hands"),
      standingsOf(other_standings, me),
    ],
  );
}
