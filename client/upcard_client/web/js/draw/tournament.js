// A tournament on the player's page: each table's race, picking a champion, and the ceremony.

import { h } from "../dom.js";
import { fateOf, isStillIn, racesIn } from "../race.js";
import { amount, listed, ordinal } from "../words.js";
import { action, row } from "./controls.js";
import { avatar, nameOf, withNames } from "./names.js";
import { standingsOf } from "./scores.js";
import { sparks } from "./seat.js";
import { pickButton } from "./waiting.js";

/** @import { App, Part } from "../player.js" */
/** @import { RaceView } from "../protocol.js" */

/**
 * The tournament's part of the scores, with this table's race first.
 * @param {App} app
 * @param {import("../table.js").Table} table
 */
export function racesOf(app, { view: { tournament, name: here }, race }) {
  const { name, party } = app.session;
  if (!tournament) return [];
  const placings = party?.results && standingsOf(party.results.standings, name);
  if (tournament.champion) return [h("h3", {}, "The tournament"), placings];
  // A laptop always shows the scores, but the other tables are fetched only while the panel is open.
  const elsewhere =
    app.panel === "scores" ? racesIn(party).filter(({ table }) => table !== here) : [];
  const mayPick = tournament.may_pick && !isStillIn(race, name);
  return [
    h("p.rule", {}, tournament.headline),
    mayPick && pickButton(app),
    ...(race ? [race, ...elsewhere] : elsewhere).flatMap((each) => [
      h("h3", { translate: "no" }, each.table),
      contenders(each, name),
    ]),
  ];
}

/** @type {Part} */
export function candidatesOf(app, { view }) {
  if (!view.tournament?.may_pick) return h("p.quiet", {}, "The picks are closed.");
  const candidates = racesIn(app.session.party).flatMap((race) =>
    race.contenders.map(({ name, chips }) => {
      const pick = action("Pick", name, () => app.pickChampion(name));
      const control = name === app.champion ? h("small", {}, "Your pick") : pick;
      return isStillIn(race, name) && row(name, `${amount(chips)} at ${race.table}`, control);
    }),
  );
  const about = "If your pick wins, the ceremony names you. You may change it until the final.";
  return [h("p.quiet", {}, about), h("ul.rows", {}, candidates)];
}

/** @type {Part} */
export function ceremonyOf(app, { view: { tournament } }) {
  const { name, party } = app.session;
  const { champion = "", backers = [] } = tournament ?? {};
  const standings = party?.results?.standings ?? [];
  const mine = standings.find((placing) => placing.name === name);
  const backing = backers.includes(name) ? ["you", ...backers.filter((b) => b !== name)] : backers;
  return [
    h(
      "div.winner",
      {},
      h("span.crown", { "aria-hidden": "true" }, "♛"),
      avatar(champion),
      h("h2", {}, champion === name ? "You are the champion!" : nameOf(champion)),
      champion !== name && h("p.label", {}, "Champion"),
      sparks(),
    ),
    backers.length > 0 && h("p", {}, withNames(`Picked by ${listed(backing)}.`, backers)),
    mine && h("p", {}, `You finished ${ordinal(mine.place)} of ${standings.length}.`),
    standings.length > 0 && h("div.results", {}, standingsOf(standings, name)),
  ];
}

/**
 * @param {RaceView} race
 * @param {string} me
 */
function contenders(race, me) {
  const rows = race.contenders.map(({ name, chips }, index) => {
    const fate = fateOf(race, name);
    return h(
      "li",
      { is: { me: name === me, cut: index === race.advance } },
      h("span.place", {}, String(index + 1)),
      nameOf(name),
      h("small", {}, fate !== "playing" && fate),
      h("span.score", {}, amount(chips)),
    );
  });
  return h("ol.standings", {}, rows);
}
