// Standings, the podium, and how the evening ended.

import { h } from "../dom.js";
import { counted, measureOf, ordinal, signed } from "../words.js";
import { avatar, nameOf } from "./names.js";
import { sparks } from "./seat.js";

/** @import { Children } from "../dom.js" */
/** @import { Ending, Highlight, Standing } from "../protocol.js" */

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
      scoreOf(score),
    );
  return h("ol.standings", {}, standings.map(row));
}

/** @param {number} score */
export function scoreOf(score) {
  return h("span.score", { is: { up: score > 0, down: score < 0 } }, signed(score));
}

/** @param {Highlight[]} highlights */
export function highlightsOf(highlights) {
  const cards = highlights.map(({ title, name, text }) =>
    h("li", {}, h("small", {}, title), nameOf(name), h("span", {}, text)),
  );
  return h("ul.highlights", {}, cards);
}

/**
 * One step of a podium, as high as its place.
 * @param {number} place
 * @param {Children} who
 * @param {string} net
 * @param {object} [props]
 */
export function stepOf(place, who, net, props) {
  const step = h("div.step", {}, h("b", {}, ordinal(place)), h("span", {}, net));
  return h("li", { ...props, "data-place": place }, who, step, place === 1 && sparks());
}

/**
 * The table's own bots compete in a match, but have no place in an evening.
 * @param {{ place: number, robot?: boolean }} standing
 * @param {boolean} [isMatch]
 */
function hasPlace({ place, robot }, isMatch) {
  return place > 0 && (isMatch || !robot);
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
  const steps = best.map(({ place, name, score }) =>
    stepOf(place, [avatar(name), nameOf(name)], signed(score)),
  );
  return h(
    "div.results",
    {},
    best.length > 0 && h("ol.podium", {}, steps),
    (unit === "hands" || other_standings) && heading(unit ?? "chips"),
    highlights.length > 0 && highlightsOf(highlights),
    rest.length > 0 && standingsOf(rest, me, isMatch),
    other_standings && [
      heading(unit === "hands" ? "chips" : "hands"),
      standingsOf(other_standings, me),
    ],
  );
}
