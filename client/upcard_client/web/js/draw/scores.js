// Standings, the podium, and how the evening ended.

import { h } from "../dom.js";
import { ordinal, pluralize, signed, unitLabel } from "../words.js";
import { avatar, nameOf } from "./names.js";
import { sparks } from "./seat.js";

/** @import { Children } from "../dom.js" */
/** @import { Ending, Highlight, Standing } from "../protocol.js" */
/** @typedef {Omit<Standing, "score"> & { score?: number }} Row a tournament's has no score */

/**
 * @param {Row[]} standings
 * @param {string} [me]
 */
export function standingsOf(standings, me) {
  if (!standings.length) return h("p.quiet", {}, "No rounds played yet.");
  const row = (/** @type {Row} */ { place, name, score, rebuys, robot }) => {
    const notes = [robot && "bot", rebuys && pluralize(rebuys, "rebuy")].filter(Boolean);
    return h(
      "li",
      { is: { me: name === me } },
      h("span.place", {}, place ? String(place) : "–"),
      nameOf(name),
      h("small", {}, notes.join(", ")),
      scoreOf(score),
    );
  };
  return h("ol.standings", {}, standings.map(row));
}

/** @param {number} [score] */
export function scoreOf(score) {
  if (score === undefined) return null;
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
 * The table's own bots compete in a match, but have no place in an evening that people played.
 * @param {Standing[]} standings the evening's
 */
export function withBotsUnplaced(standings) {
  if (standings.every(({ robot }) => robot)) return standings;
  return standings.map((standing) => (standing.robot ? { ...standing, place: 0 } : standing));
}

/**
 * The podium, with everyone who is not on it and any highlights.
 * @param {Ending} ending
 * @param {string} [me]
 */
export function resultsOf({ standings, highlights = [], unit, other_standings }, me) {
  const best = standings.filter(({ place }) => place).slice(0, 3);
  const rest = standings.filter((standing) => !best.includes(standing));
  const heading = (/** @type {string} */ unit) => h("p.label", {}, `By ${unitLabel(unit)}`);
  const steps = best.map(({ place, name, score }) =>
    stepOf(place, [avatar(name), nameOf(name)], signed(score)),
  );
  return h(
    "div.results",
    {},
    best.length > 0 && h("ol.podium", {}, steps),
    (unit === "hands" || other_standings) && heading(unit ?? "chips"),
    highlights.length > 0 && highlightsOf(highlights),
    rest.length > 0 && standingsOf(rest, me),
    other_standings && [
      heading(unit === "hands" ? "chips" : "hands"),
      standingsOf(withBotsUnplaced(other_standings), me),
    ],
  );
}
