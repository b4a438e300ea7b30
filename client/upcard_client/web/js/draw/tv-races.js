// A tournament on the TV: the gathering, the draw, and each table's race with its cut line.

import { h } from "../dom.js";
import { fateOf, racesIn } from "../race.js";
import { amount, capitalized, pluralize } from "../words.js";
import { avatar, nameOf } from "./names.js";
import { currentPage, nameBadges, pagesOf } from "./tv-boards.js";

/** @import { Contender, RaceView } from "../protocol.js" */
/** @import { Scene } from "./tv-page.js" */

const ENTRANTS_ON_A_PAGE = 30;
const RACES_ON_A_PAGE = 6;
/** The lines down the screen's side. A race takes one for its table, and one for each player. */
const LINES = 24;

/** @type {Scene} */
export function gathering({ session: { party }, pageTurns }, { view, names }) {
  const entrants = party?.tables.flatMap(({ players = [], queue = [] }) => [...players, ...queue]);
  const pages = pagesOf(entrants ?? names, ENTRANTS_ON_A_PAGE);
  const { page, pageNumber } = currentPage(pages, pageTurns);
  const { hands = 0, headline } = view.tournament ?? {};
  return h(
    "section.scene.gathering",
    { "aria-label": "Tournament" },
    h("h1", {}, "Tournament"),
    h("p", {}, `${pluralize(hands, "hand")} a stage. The most chips go through.`),
    nameBadges(page),
    pageNumber,
    h("p.status", {}, headline),
  );
}

/** Every table at once: the draw before a stage, and how it stands or ended. @type {Scene} */
export function allRaces({ session: { party }, pageTurns }, { view }) {
  const { stage = 0, hands, tables, headline, may_pick } = view.tournament ?? {};
  // The party comes up to a second after the table's state, and may still be of the last stage.
  const races = party?.tournament?.stage === stage ? racesIn(party) : [];
  const isDraw = races.every(({ hands_left }) => hands_left === hands);
  const { page, pageNumber } = currentPage(pagesOf(races, RACES_ON_A_PAGE), pageTurns);
  const title = isDraw ? `The draw for stage ${stage}` : `Stage ${stage}`;
  const columns = page.length > 3 ? Math.ceil(page.length / 2) : page.length;
  const invitation = may_pick && stage > 1 ? "Not in it? Pick a champion on your phone." : "";
  const status = isDraw ? invitation || "Everybody is taken to their seat." : headline;
  const drawn = page.map((race) => (isDraw ? seating(race) : raceOf(race)));
  return h(
    "section.scene",
    { key: stage, "aria-label": "Tournament" },
    h("h1", {}, tables === 1 ? "The final" : title),
    h("div.races", { "--columns": columns, is: { double: page.length > 3 } }, drawn),
    pageNumber,
    h("p.status", {}, view.paused ? "The host has paused the tournament" : status),
  );
}

/** Beside the felt: this table's race, and below it the others. @type {Scene} */
export function raceBoard({ session: { party }, pageTurns }, { view, race, isFinal }) {
  if (!race) return null;
  const others = racesIn(party).filter(({ table }) => table !== race.table);
  const room = LINES - race.contenders.length - 1;
  const longest = Math.max(1, ...others.map(({ contenders }) => contenders.length));
  // If they do not all fit, they take turns, each listed down to the first below the cut.
  const shown = others.length * (longest + 1) <= room ? longest : race.advance + 1;
  const racesOnAPage = Math.floor((room - 1) / (shown + 1)) || 1;
  const { page, pageNumber } = currentPage(pagesOf(others, racesOnAPage), pageTurns);
  const stage = isFinal ? "The final" : `Stage ${view.tournament?.stage}`;
  const [title = "", about] = race.hands_left ? (race.headline ?? "").split(": ") : [stage];
  return h(
    "section.board.racing",
    { "aria-label": "Races", is: { tall: others.length } },
    h("h1", {}, title),
    h("p.quiet", {}, capitalized(about ?? "finished")),
    raceOf(race, { isFinal }),
    (shown === longest ? others : page).map((other) => raceOf(other, { shown })),
    shown < longest && pageNumber,
  );
}

/**
 * @param {RaceView} race
 * @param {{ shown?: number, isFinal?: boolean }} [options]
 */
function raceOf(race, { shown, isFinal } = {}) {
  const { table, contenders, advance, hands_left } = race;
  const row = (/** @type {Contender} */ { name, chips, out }) => {
    const fate = fateOf(race, name);
    return h(
      "li",
      { key: name, "data-fate": fate },
      fate === "through" && h("b.up", { role: "img", "aria-label": fate }, "✓"),
      nameOf(name),
      h("span.score", { is: { down: out } }, out ? "Out" : amount(chips)),
    );
  };
  const left = hands_left ? `${pluralize(hands_left, "hand")} left` : "finished";
  return h(
    "div.race",
    { key: table, role: "group", "aria-label": table, "--advance": advance },
    !isFinal && h("h2", {}, nameOf(table), h("small", {}, left)),
    h("ol.ranks", {}, contenders.slice(0, shown).map(row)),
  );
}

/** A table's players come up seat by seat. @param {RaceView} race */
function seating({ table, contenders }) {
  const rows = [...contenders]
    .sort((a, b) => a.seat - b.seat)
    .map(({ name }, index) => h("li", { key: name, "--order": index }, avatar(name), nameOf(name)));
  return h(
    "div.race.seating",
    { key: table, role: "group", "aria-label": table },
    h("h2", {}, nameOf(table)),
    h("ol.ranks", {}, rows),
  );
}
