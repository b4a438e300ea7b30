// Standings, the podium, and how the evening ended.

import { h } from "../dom.js";
import { counted, ordinal, signed } from "../words.js";
import { avatar, nameOf } from "./names.js";
import { sparks } from "./seat.js";

/** @import { Ending, Standing } from "../protocol.js" */

/**
 * @param {Standing[]} standings
 * @param {string} [me]
 */
export function standingsOf(standings, me) {
  if (!standings.length) return h("p.quiet", {}, "No rounds played yet.");
  const row = (/** @type {Standing} */ { place, name, score, rebuys, robot }) =>
    h(
      "li",
      { is: { me: name === me } },
      h("span.place", {}, robot ? "–" : String(place)),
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

/** The first three people, on steps as high as their places. @param {Standing[]} standings */
export function podiumOf(standings) {
  const people = standings.filter(({ robot }) => !robot);
  const step = (/** @type {Standing} */ { place, name, score }) =>
    h(
      "li",
      { "data-place": place },
      avatar(name),
      nameOf(name),
      h("div.step", {}, h("b", {}, ordinal(place)), h("span", {}, signed(score))),
      place === 1 && sparks(),
    );
  return h("ol.podium", {}, (people.length ? people : standings).slice(0, 3).map(step));
}

/**
 * The podium, with everyone who is not on it and any highlights.
 * @param {Ending} ending
 * @param {string} [me]
 */
export function resultsOf({ standings, highlights = [] }, me) {
  const onPodium = Math.min(3, standings.filter(({ robot }) => !robot).length || 3);
  const rest = standings.slice(onPodium);
  const cards = highlights.map(({ title, name, text }) =>
    h("li", {}, h("small", {}, title), nameOf(name), h("span", {}, text)),
  );
  return h(
    "div.results",
    {},
    standings.length > 0 && podiumOf(standings),
    rest.length > 0 && standingsOf(rest, me),
    cards.length > 0 && h("ul.highlights", {}, cards),
  );
}
