// The TV's lists of standings. Nobody can scroll one, so it turns its own pages.

import { h } from "../dom.js";
import { pluralize, roundOf, shortList, unitLabel } from "../words.js";
import { avatar, nameOf, withNames } from "./names.js";
import { scoreOf, withBotsUnplaced } from "./scores.js";

/** @import { Table } from "../table.js" */
/** @import { TvState } from "../tv.js" */
/** @import { Row } from "./scores.js" */
/** @import { Scene } from "./tv-page.js" */

/** How many rows fit: in the felt's corner, down the screen's side, and in a live column. */
export const ROWS = { corner: 8, side: 20, live: 15 };
const LEADERS = 3;
const LIVE_COLUMNS = 3;

/**
 * @template T
 * @param {T[]} items
 * @param {number} size the most on a page. The pages come out about equally full
 */
export function pagesOf(items, size) {
  const count = Math.ceil(items.length / size) || 1;
  const each = Math.ceil(items.length / count);
  return Array.from({ length: count }, (_, page) => items.slice(page * each, (page + 1) * each));
}

/**
 * The page that is on show, and a line that says so if there are others.
 * @template T
 * @param {T[]} pages
 * @param {number} pageTurns
 */
export function currentPage(pages, pageTurns) {
  const index = pageTurns % pages.length;
  const pageNumber =
    pages.length > 1 && h("p.page-number", {}, `Page ${index + 1} of ${pages.length}`);
  return { page: /** @type {T} */ (pages[index]), pageNumber };
}

/**
 * @param {Row[]} rows
 * @param {string[]} [marked] the names to pick out
 */
export function ranks(rows, marked = []) {
  const row = (/** @type {Row} */ { place, name, score }) =>
    h(
      "li",
      { key: name, is: { marked: marked.includes(name), first: place === 1 } },
      h("span.place", {}, place ? String(place) : "–"),
      nameOf(name),
      scoreOf(score),
    );
  return h("ol.ranks", {}, rows.map(row));
}

/** Names with their avatars, and no places. @param {string[]} names */
export function nameBadges(names) {
  const items = names.map((name) => h("li", { key: name }, avatar(name), nameOf(name)));
  return h("ul.entrants", {}, items);
}

/** Beside the felt. The leaders stay, and the others take turns below them. @type {Scene} */
export function leaderboard(tv, table) {
  const { view } = table;
  const { standings, about } = contestOf(tv, table);
  const pinned = standings.length > ROWS.side ? LEADERS : 0;
  const pages = pagesOf(standings.slice(pinned), ROWS.side - pinned);
  const { page, pageNumber } = currentPage(pages, tv.pageTurns);
  const onShow = (view.copies ?? 1) > 1 ? table.names : [];
  const queue = tv.session.party?.tables.flatMap(({ queue = [] }) => queue) ?? view.queue ?? [];
  return h(
    "section.board",
    {
      "aria-label": "Scores",
      is: { tall: standings.length + Math.sign(queue.length) > ROWS.corner },
    },
    h("h1", {}, view.match || !onShow.length ? roundOf(view) : "Leaderboard"),
    h("p.quiet", {}, about),
    pinned > 0 && h("div.leaders", {}, ranks(standings.slice(0, pinned), onShow)),
    ranks(page, onShow),
    queue.length > 0 && h("p.quiet", {}, withNames(`Next up: ${shortList(queue)}`, queue)),
    pageNumber,
  );
}

/** In place of the felt, while rounds go by too fast to watch. @type {Scene} */
export function liveLeaderboard(tv, table) {
  const { standings, about, match } = contestOf(tv, table);
  const pages = pagesOf(standings, ROWS.live * LIVE_COLUMNS);
  const { page, pageNumber } = currentPage(pages, tv.pageTurns);
  const columns = pagesOf(page, ROWS.live);
  return h(
    "section.scene.live",
    { "aria-label": "Scores", "--columns": columns.length, "--rows": columns[0]?.length },
    h("h1", {}, roundOf({ ...table.view, match })),
    h("p.quiet", {}, about),
    match && h("progress", { max: match.rounds, value: match.played, "aria-label": "Rounds" }),
    h("div.columns", {}, ...columns.map((column) => ranks(column))),
    pageNumber,
  );
}

/**
 * The match while there is one, or else the evening. A large party's view has only part of either.
 * @param {TvState} tv
 * @param {Table} table
 */
function contestOf({ session: { party } }, { view, unit }) {
  const isWhole = (view.copies ?? 1) === 1 && (view.ranked ?? 0) <= (view.standings?.length ?? 0);
  const source = isWhole ? undefined : party;
  const match = view.match && (source?.match ?? view.match);
  const evening = withBotsUnplaced(source?.evening ?? view.standings ?? []);
  // The party's count is that of its slowest table, which may not have begun.
  const hasBegun = match?.played || view.match?.played;
  const standings = match ? (hasBegun ? match.standings : []) : evening;
  // After a change of rules, the table on show may still be playing by the old ones.
  const measure = unitLabel(source ? (source.unit ?? "chips") : unit);
  const about = `${pluralize(standings.length, "player")} · ${measure}`;
  return { standings, match, about: standings.length ? about : "No rounds played yet" };
}
