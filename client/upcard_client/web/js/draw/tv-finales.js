// The TV's three ceremonies: a match's podium, the evening's ending, and a tournament's champion.

import { h } from "../dom.js";
import { capitalized, PAUSED, pluralize, shortList, signed, unitLabel } from "../words.js";
import { avatar, nameOf, withNames } from "./names.js";
import { highlightsOf, stepOf, withBotsUnplaced } from "./scores.js";
import { sparks } from "./seat.js";
import { currentPage, nameBadges, pagesOf, ROWS, ranks } from "./tv-boards.js";

/** @import { Children } from "../dom.js" */
/** @import { Standing } from "../protocol.js" */
/** @import { Row } from "./scores.js" */
/** @import { Scene } from "./tv-page.js" */

const STEPS = [1, 2, 3];
const NAMES_ON_A_STEP = 7;
const BACKERS_ON_A_PAGE = 8;
const CONFETTI = 36;
const CUP =
  "M26 4h48v30a24 28 0 0 1-20 28v16h12l4 14H30l4-14h12V62a24 28 0 0 1-20-28z" +
  "M26 12H6c0 22 8 32 23 35l-2-7C18 37 14 30 13 19h13zM74 12h20c0 22-8 32-23 35l2-7c9-3 13-10 14-21H74z";

/** @type {Scene} */
export function podium({ session: { party }, pageTurns }, { view, unit }) {
  const { standings = [] } = (party?.match?.played && party.match) || view.match || {};
  const prompt = view.seats.find(({ question }) => question)?.question?.prompt;
  const voters = party?.tables.flatMap(({ voting = [] }) => voting) ?? [];
  const status = view.paused
    ? [PAUSED]
    : [prompt, voters.length > 0 && `Waiting for ${shortList(voters)}`];
  return [
    finale(
      "The match is over",
      steps(standings, unit),
      status.map((line) => line && h("p.status", {}, withNames(line, voters))),
    ),
    standingsBoard([{ title: "The match", unit, rows: standings }], pageTurns),
  ];
}

/** @type {Scene} */
export function ending({ session: { ending: result }, pageTurns }) {
  const { standings = [], highlights = [], unit = "chips", other_standings = [] } = result ?? {};
  const rows = withBotsUnplaced(standings);
  const other = unit === "hands" ? "chips" : "hands";
  const lists = [
    { title: "The evening", unit, rows },
    { title: "Other rounds", unit: other, rows: withBotsUnplaced(other_standings) },
  ];
  return [
    finale("That’s the evening", steps(rows, unit), highlightsOf(highlights)),
    standingsBoard(lists, pageTurns),
  ];
}

/** @type {Scene} */
export function champion({ session: { party }, pageTurns }, { view }) {
  const { champion: name = "", backers = [] } = view.tournament ?? {};
  const { page } = currentPage(pagesOf(backers, BACKERS_ON_A_PAGE), pageTurns);
  const cup = h("svg.cup", { viewBox: "0 0 100 96", "aria-hidden": "true" }, h("path", { d: CUP }));
  const flakes = Array.from({ length: CONFETTI }, (_, index) =>
    h("i", {
      "--across": index / CONFETTI,
      "--late": ((index * 7) % 13) / 13,
      "--hue": index * 47,
    }),
  );
  const rows = party?.results?.standings ?? [];
  const isMany = backers.length > page.length;
  return [
    finale("The champion", h("div.crowned", {}, cup, nameOf(name), sparks()), [
      backers.length > 0 &&
        h("p.status", {}, isMany ? `Picked by ${pluralize(backers.length, "guest")}` : "Picked by"),
      nameBadges(page),
      view.paused && h("p.status", {}, PAUSED),
      h("div.confetti", { "aria-hidden": "true" }, flakes),
    ]),
    standingsBoard([{ title: "Final standings", rows }], pageTurns),
  ];
}

/**
 * @param {string} title
 * @param {Children[]} parts
 */
function finale(title, ...parts) {
  return h("section.scene.finale", { key: title }, h("h1", {}, title), ...parts);
}

/**
 * Those who tie share a step.
 * @param {Standing[]} standings
 * @param {string} unit
 */
function steps(standings, unit) {
  const step = (/** @type {number} */ place) => {
    const tied = standings.filter((standing) => standing.place === place);
    if (!tied[0]) return null;
    const { name, score } = tied[0];
    const names = tied.map((standing) => nameOf(standing.name));
    const net =
      signed(score) + (unit === "hands" ? ` hand${Math.abs(score) === 1 ? "" : "s"}` : "");
    const who = tied.length > NAMES_ON_A_STEP ? [h("b", {}, `${tied.length} players`)] : names;
    const props = { key: place, is: { tied: tied.length > 1 } };
    return stepOf(place, [tied.length === 1 && avatar(name), ...who], net, props);
  };
  return h("ol.podium", {}, STEPS.map(step));
}

/**
 * Everybody, a page at a time and one list after another.
 * @param {{ title: string, unit?: string, rows: Row[] }[]} lists
 * @param {number} pageTurns
 */
function standingsBoard(lists, pageTurns) {
  const pages = lists
    .filter(({ rows }) => rows.length)
    .flatMap((list) => pagesOf(list.rows, ROWS.side).map((rows) => ({ ...list, rows })));
  if (!pages.length) return null;
  const { page, pageNumber } = currentPage(pages, pageTurns);
  return h(
    "section.board",
    { "aria-label": "Scores", is: { tall: pages.some(({ rows }) => rows.length > ROWS.corner) } },
    h("h1", {}, page.title),
    page.unit && h("p.quiet", {}, capitalized(unitLabel(page.unit))),
    ranks(page.rows),
    pageNumber,
  );
}
