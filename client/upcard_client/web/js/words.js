// How cards, amounts and events are put into words. Prompts and reasons come from the server.

/** @import { Hand, Rules, SeatView, Standing, TableEvent, TableView } from "./protocol.js" */
/** @import { Table } from "./table.js" */

/** @type {Record<string, string>} */
const RANKS = { A: "Ace", T: "10", J: "Jack", Q: "Queen", K: "King" };
/** @type {Record<string, string>} */
const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
export const PAUSED = "The host has paused the table";
const DEALER = 0;
const NAMES_LISTED = 2;
const LIST = new Intl.ListFormat("en-GB");
const NUMBER = new Intl.NumberFormat("en");

/** `King of spades`. The duel's draws are bare numbers. @param {string | null} card */
export function cardName(card) {
  if (card === null) return "Face-down card";
  const [rank = "", suit = ""] = card;
  return SUITS[suit] ? `${RANKS[rank] ?? rank} of ${SUITS[suit]}` : card;
}

/** `1,007.5`. @param {number} [chips] */
export function amount(chips = 0) {
  return NUMBER.format(chips);
}

/** The server writes `+187500` where the page has `+187,500`. @param {string} text */
export function withSeparators(text) {
  return text.replace(/\d{4,}/g, (digits) => amount(Number(digits)));
}

/** `+25`, `−7.5`, `0`. @param {number} [chips] */
export function signed(chips = 0) {
  if (chips === 0) return "0";
  return (chips > 0 ? "+" : "−") + amount(Math.abs(chips));
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {number} count
 * @param {string} thing
 */
export function pluralize(count, thing) {
  return `${count} ${thing}${count === 1 ? "" : "s"}`;
}

/** `Ada, Bo and Cy`. @param {string[]} items */
export function listed(items) {
  return LIST.format(items);
}

/** `Ada, Bo and 5 more`. @param {string[]} names */
export function shortList(names) {
  if (names.length <= NAMES_LISTED + 1) return listed(names);
  return listed([...names.slice(0, NAMES_LISTED), `${names.length - NAMES_LISTED} more`]);
}

/** The wire leaves out a rule that has its default. @param {Rules} rules */
export function seatCount({ seats = 7 }) {
  return seats;
}

/** `chips won`, as a heading for scores. @param {string} [unit] */
export function unitLabel(unit) {
  return unit === "hands" ? "hands won less lost" : "chips won";
}

/** `1st`, `12th`. @param {number} place */
export function ordinal(place) {
  const teen = Math.floor(place / 10) % 10 === 1;
  return place + ((!teen && ["th", "st", "nd", "rd"][place % 10]) || "th");
}

/** `soft 17`, `16`. @param {Hand} hand */
function totalOf({ total = 0, soft }) {
  return soft && total < 21 ? `soft ${total}` : String(total);
}

/** Whether a hand is a blackjack. The server says so only when it pays. @param {Hand} hand */
export function isNatural({ cards = [], total, soft, from_split }) {
  return total === 21 && Boolean(soft) && cards.length === 2 && !from_split;
}

/**
 * `Hand 2 of 3: soft 17 against an ace`, while a seat is being asked about a hand.
 * @param {TableView} view
 * @param {SeatView} [seat]
 */
export function situation({ dealer, phase }, seat) {
  const index = (seat?.question ?? seat?.ahead)?.hand ?? 0;
  const hands = seat?.hands ?? [];
  if (phase !== "playing" || !hands[index]) return "";
  const which = hands.length > 1 ? `Hand ${index + 1} of ${hands.length}: ` : "";
  const against = dealer.soft && dealer.cards?.length === 1 ? "an ace" : (dealer.total ?? 0);
  return capitalized(`${which}${totalOf(hands[index])} against ${against}`);
}

/** `Round 3`, or `Round 3 of 10` in a match. @param {TableView} view */
export function roundOf({ match, round, phase }) {
  if (!match) return `Round ${round}`;
  const current = match.played + (phase === "result" ? 0 : 1);
  return `Round ${Math.min(current, match.rounds)} of ${match.rounds}`;
}

/**
 * `You finished 2nd, up 35.`
 * @param {Standing} standing
 * @param {string} [unit]
 */
export function finishText({ place, score }, unit) {
  if (!place) return "You played under half of the rounds, so you have no place.";
  const size = unit === "hands" ? pluralize(Math.abs(score), "hand") : amount(Math.abs(score));
  const net = score ? `${score > 0 ? "up" : "down"} ${size}` : "all square";
  return `You finished ${ordinal(place)}, ${net}.`;
}

/** What the table is waiting for. @param {Table} table */
export function waitingFor({ view, mover, activeSeat, acted, race, shuffled }) {
  const { phase, tournament } = view;
  const asked = view.seats.filter((seat) => seat.question);
  const who = asked.length > 2 ? `${asked.length} players` : listed(asked.map((s) => s.name));
  if (view.paused) return PAUSED;
  if (view.wait_for) return `Waiting for players: ${view.seats.length} of ${view.wait_for}`;
  if (mover) return `${mover.name} to play`;
  if (who) return phase === "betting" ? `Waiting for ${who} to bet` : `Waiting for ${who}`;
  if (activeSeat) return `${activeSeat.name} ${acted?.choice}s`;
  const waitsForTournament = tournament && (race || !tournament.stage || !view.seats.length);
  if (waitsForTournament && (phase === "waiting" || phase === "podium"))
    return tournament.headline ?? "";
  if (phase === "waiting" && !view.seats.length) return "Waiting for players";
  if (phase === "waiting") return shuffled ? "Shuffling" : "Between rounds";
  if (phase === "podium") return tournament?.headline ?? "The match is over";
  if (phase === "betting") return "Taking bets";
  if (phase === "result") return "The round is over";
  return !view.hole_card && view.dealer.cards?.[1] ? "The dealer plays" : "Dealing";
}

/**
 * What is worth a notice on the screen.
 * @param {TableEvent} event
 * @param {string} me
 */
export function newsOf(event, me) {
  switch (event.type) {
    case "said":
    case "reacted":
      return "";
    case "round_voided":
      return "The round was voided, and every bet went back.";
    case "match_started":
      return `A match of ${pluralize(event.rounds, "round")} begins. Everyone starts level.`;
    case "renamed":
      return `${event.old} is now ${event.new}.`;
    case "answered":
      // The table announces a skip itself.
      return event.name === me && event.timed_out && !event.skipped ? "You ran out of time." : "";
    default:
      // An announcement, or an event that is newer than this page.
      return "text" in event ? event.text : "";
  }
}

/**
 * Why the table took our seat, or nothing if we gave it up.
 * @param {SeatView} seat as we last saw it
 * @param {TableView} view the table at that time
 * @param {boolean} wereAway whether the link has been down since
 */
export function whySeatWasLost(seat, view, wereAway) {
  if (wereAway) return "Your seat was given up while you were away.";
  const idled = seat.status === "sitting_out" && view.queue;
  return idled ? "You sat out for a minute, so your seat went to somebody in line." : "";
}

/**
 * What a screen reader is told: our own cards, the dealer's, our result, and talk.
 * @param {TableEvent} event
 * @param {Table} table
 * @param {string} me
 */
export function narrate(event, table, me) {
  switch (event.type) {
    case "dealt":
      if (event.card === null) return "";
      if (event.seat === DEALER) return `Dealer: ${cardName(event.card)}, ${event.total}.`;
      if (event.seat !== table.seatOf(me)?.number) return "";
      return `You: ${cardName(event.card)}, ${event.total}.`;
    case "hole_shown":
      return `Dealer turns over ${cardName(event.card)}, ${event.total}.`;
    case "dealer_stood":
      return `Dealer stands on ${event.total}.`;
    case "round_ended":
      return capitalized(table.results.get(me) ?? "");
    case "said":
      return `${event.name} says: ${event.text}`;
    case "reacted":
      return `${event.name} reacts: ${event.reaction}.`;
    case "shuffled":
      return "The dealer shuffles.";
    default:
      return "";
  }
}
