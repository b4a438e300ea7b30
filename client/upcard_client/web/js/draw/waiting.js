// What the dock says and offers while there is nothing to answer.

import { h } from "../dom.js";
import { bettingSoFar, fateOf, prizeOf } from "../race.js";
import { amount, capitalized, ordinal, situation, waitingFor } from "../words.js";
import { button } from "./controls.js";

/** @import { App, Part } from "../player.js" */
/** @import { Table } from "../table.js" */
/** @typedef {(app: App, table: Table) => string[]} Prompt gives a title and its small print */

/** @type {Record<string, string>} */
const SAT_OUT_BY = {
  clock: "Your time ran out, so the table plays on without you.",
  host: "The host sat you out.",
  vote: "You said no to the rematch.",
};

/** @type {Prompt} */
export function whileWaiting(app, table) {
  const { seat, name, turn } = app.session;
  const { view, race } = table;
  const whyOut = seat ? SAT_OUT_BY[seat.sat_out_by ?? ""] : app.saved.get("seatLost");
  const inLine = (view.queue ?? []).indexOf(name) + 1;
  const status = waitingFor(table);
  if (seat?.question && !view.paused) return ["One moment…", ""];
  const isGathering = view.tournament && !view.tournament.stage && view.phase === "waiting";
  if (isGathering && table.hasPlace(name)) return ["You are in the tournament", status];
  if (inLine) return [`You are ${ordinal(inLine)} in line for a seat`, whyOut || status];
  if (view.tournament?.champion && race) {
    return [view.tournament.champion === name ? "You won!" : "The tournament is over", ""];
  }
  if (!seat && view.tournament?.stage) return spectating(app, table);
  if (!seat) {
    const played = table.betting && view.standings?.some((standing) => standing.name === name);
    const kept = played ? ", and your chips are kept" : "";
    return [`You are watching${kept}`, whyOut || status];
  }
  if (fateOf(race, name) === "through") return ["You are through!", status];
  if (seat.status === "sitting_out") {
    if (race) return ["The table is playing for you", "You bet the minimum and stand."];
    const warning = view.queue && "Somebody is in line, and gets your seat after a minute.";
    return ["You are sitting out", [whyOut, warning].filter(Boolean).join(" ") || status];
  }
  if (race && view.phase === "waiting" && !view.paused) {
    return [`You are drawn at ${view.name}`, bettingSoFar(view, race, name)];
  }
  if (turn.chosen !== undefined && race?.sealed && view.phase === "betting") {
    return [`Your sealed bet is ${amount(Number(turn.chosen))}`, status];
  }
  if (view.phase === "playing" && !seat.hands) return ["You are in the next round", status];
  if (seat === table.activeSeat && !view.paused) return [`You ${table.acted?.choice}`, ""];
  if (view.phase === "result" && seat.hands) return [resultOf(table, name), ""];
  if (view.phase === "betting" && race) return [status, bettingSoFar(view, race, name)];
  return [status, table.betweenRounds ? lastResult(table, name) : situation(view, table.mover)];
}

/** @type {Part} */
export function offersWhileWaiting(app, table) {
  const { session } = app;
  const { seat, name } = session;
  const { tournament } = table.view;
  const takeBack = app.thenDraw(() => session.turn.takeBack());
  // In a tournament, a bet that the others have seen stands.
  const hasBet = seat?.decided || session.turn.chosen !== undefined || (seat?.bet && !table.race);
  const offers =
    !seat && tournament?.stage
      ? [
          tournament.may_pick &&
            (!app.champion || isBeaten(table, app.champion)) &&
            pickButton(app, "primary"),
          !tournament.champion && button("Other tables", () => app.open("tables")),
          button("Play freely", () => session.join({})),
        ]
      : [
          Boolean(hasBet) && !table.view.paused && button("Take bet back", takeBack, "soft", "u"),
          seat?.status === "sitting_out" &&
            button("Come back", () => app.toggleSittingOut(), "primary"),
          !table.hasPlace(name) && button("Sit down", () => app.toggleWatching(), "primary"),
        ];
  return h("div.answers.idle", {}, h("div.main", {}, offers));
}

/**
 * @param {App} app
 * @param {string} [look]
 */
export function pickButton(app, look) {
  return button("Pick a champion", () => app.open("champion"), look);
}

/**
 * Our result in the server's words, which a page that has just loaded has not heard.
 * @param {Table} table
 * @param {string} name
 */
export function resultOf(table, name) {
  return capitalized(table.results.get(name) ?? waitingFor(table));
}

/**
 * @param {Table} table
 * @param {string} name
 */
export function lastResult({ results }, name) {
  return results.has(name) ? `Last round: ${results.get(name)}` : "";
}

/** @type {Prompt} */
function spectating({ session: { name, chances }, champion }, table) {
  const prize = prizeOf(table.isFinal);
  const status = chances ? `Under each name is the chance of ${prize}.` : waitingFor(table);
  if (champion && isBeaten(table, champion)) return [`Your pick, ${champion}, is out`, status];
  if (champion) return [`You are backing ${champion}`, status];
  const isOut = fateOf(table.race, name) === "out";
  return [isOut ? "You are out of the tournament" : "You are watching the tournament", status];
}

/**
 * Whether this table shows that somebody cannot be the champion any more.
 * @param {Table} table
 * @param {string} name
 */
function isBeaten({ race, isFinal }, name) {
  const fate = fateOf(race, name);
  return fate === "out" || (race && isFinal && !fate);
}
