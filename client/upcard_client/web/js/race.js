// A tournament in words, from where one player stands. Headlines and places come from the server.

import { amount } from "./words.js";

/** @import { Party, RaceView, TableView } from "./protocol.js" */

/** @param {Party | null} party */
export function racesIn(party) {
  return party?.tables.flatMap(({ race }) => race ?? []) ?? [];
}

/**
 * Whether a contender is playing on, has gone through or is out. Nothing for anybody else.
 * @param {RaceView | undefined} race
 * @param {string} name
 */
export function fateOf(race, name) {
  const index = race?.contenders.findIndex((contender) => contender.name === name) ?? -1;
  if (!race || index < 0) return undefined;
  if (!race.hands_left) return index < race.advance ? "through" : "out";
  return race.contenders[index]?.out ? "out" : "playing";
}

/**
 * @param {RaceView | undefined} race
 * @param {string} name
 */
export function isStillIn(race, name) {
  const fate = fateOf(race, name);
  return fate === "playing" || fate === "through";
}

/** What a player's chance is a chance of. @param {boolean} isFinal */
export function prizeOf(isFinal) {
  return isFinal ? "winning" : "going through";
}

/**
 * `Bo has the button. Bets so far: 50, 100.`
 * @param {TableView} view
 * @param {RaceView} race
 * @param {string} me
 */
export function bettingSoFar({ seats }, { button, sealed }, me) {
  const inTurn = [...seats, ...seats].slice(seats.findIndex(({ number }) => number >= button));
  const first = inTurn[0]?.name;
  const holder = `${first === me ? "You have" : `${first} has`} the button.`;
  if (sealed) return `Last hand: the bets are sealed. ${holder}`;
  const bets = inTurn.slice(0, seats.length).flatMap(({ bet }) => (bet ? [amount(bet)] : []));
  return bets.length ? `${holder} Bets so far: ${bets.join(" · ")}` : holder;
}

/**
 * `through`, `out` or `champion`, once it is settled. Those who lose the final get no stamp.
 * @param {RaceView | undefined} race
 * @param {string} name
 * @param {boolean} [isFinal]
 */
export function stampOf(race, name, isFinal) {
  const fate = fateOf(race, name);
  if (isFinal && !race?.hands_left) return fate === "through" ? "champion" : undefined;
  return fate === "playing" ? undefined : fate;
}
