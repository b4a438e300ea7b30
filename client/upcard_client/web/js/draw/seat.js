// A seat: its hands or its bet, and the plate with its player's name.

import { h } from "../dom.js";
import { stampOf } from "../race.js";
import { amount, capitalized, isNatural, signed } from "../words.js";
import { fan } from "./card.js";
import { pile } from "./chips.js";
import { spoken } from "./controls.js";
import { avatar, nameOf } from "./names.js";

/** @import { Hand, SeatView } from "../protocol.js" */
/** @import { Table } from "../table.js" */

const SPARKS = 14;
/** @type {Record<string, string>} */
const STATUSES = { away: "Away", sitting_out: "Sitting out", leaving: "Leaving" };

/**
 * @param {Table} table
 * @param {SeatView} seat
 * @param {{ mine?: boolean, staking?: number, bend?: number, chance?: number }} look `staking` is a
 *   bet that only we can see. `bend` is 0 at the table's middle and 1 at its ends. `chance` is the
 *   probability of going through to the next stage
 */
export function seatOf(table, seat, { mine, staking, bend = 0, chance }) {
  // Sealed bets are turned over before any card is dealt.
  const turnedOver = seat.hands?.every(({ cards }) => !cards) ? seat.hands[0]?.bet : undefined;
  const bet = staking ?? seat.bet ?? turnedOver;
  const sealed = table.race?.sealed && table.view.phase === "betting" && seat.decided;
  // A new bet clears the seat's last hands away. A bot bets at once, so its hands stay on show,
  // except in a tournament, where the others need to see its bet.
  const cleared = table.betweenRounds && bet !== undefined && (!seat.robot || table.race);
  const hands = cleared || sealed || turnedOver ? [] : (seat.hands ?? []);
  const stamp = stampOf(table.race, seat.name, table.isFinal);
  const reaction = table.chat.reactionOf(seat.name);
  const moving = seat === table.activeSeat;
  const props = {
    key: seat.number,
    role: "group",
    "aria-label": `${seat.name}${mine ? " (you)" : ""}${seat === table.mover ? ", to play" : ""}`,
    is: { mine, moving, asked: seat.question, idle: seat.status, split: hands.length > 1 },
    "--hands": Math.max(hands.length, 1),
    "--cards": Math.max(hands.flatMap(({ cards = [] }) => cards).length, 3),
    "--bend": bend,
  };
  const drawHand = (/** @type {Hand} */ hand, /** @type {number} */ index) =>
    handOf(hand, {
      key: `${table.deals} ${index}`,
      reason: seat.reasons?.[index],
      insurance: index === hands.length - 1 ? seat.insurance_net : 0,
      current: moving && (seat.question?.hand ?? 0) === index,
    });
  return h(
    "div.seat",
    props,
    hands.length ? h("div.hands", {}, hands.map(drawHand)) : spot(bet, sealed),
    plate(table, seat, moving && !mine, seat.decided && !sealed),
    stamp && h("b.stamp", { "data-fate": stamp }, stamp),
    chance !== undefined && h("span.chance", {}, percent(chance), spoken(" to go through")),
    reaction && h("span.reaction", { key: reaction.at, "aria-hidden": "true" }, reaction.text),
  );
}

/** Gold that flies out from the middle of its parent, once. */
export function sparks() {
  const each = Array.from({ length: SPARKS }, (_, index) =>
    h("i", { "--turn": index / SPARKS, "--reach": 0.6 + ((index * 3) % 5) / 10 }),
  );
  return h("span.sparks", { "aria-hidden": "true" }, each);
}

/**
 * What a hand's tag calls it: its outcome, unless insurance has changed what that means.
 * @param {Hand} hand
 * @param {number} insurance what the insurance won or lost
 * @param {number} net the hand's winnings with that
 */
function verdictOf(hand, insurance, net) {
  const outcome = hand.outcome ?? (isNatural(hand) ? "blackjack" : undefined);
  if (!insurance) return outcome;
  if (isNatural(hand) && net === hand.bet) return "even money";
  return insurance > 0 ? "insured" : outcome;
}

/**
 * @param {Hand} hand
 * @param {{ key: string, reason?: string, current: boolean, insurance?: number }} look a seat's
 *   last hand includes what its `insurance` won or lost, so that the tags add up to the seat's result
 */
function handOf(hand, { key, reason, current, insurance = 0 }) {
  const { cards = [], bet } = hand;
  const sideBet = hand.outcome ? insurance : 0;
  const net = Math.round(((hand.net ?? 0) + sideBet) * 10) / 10;
  const outcome = verdictOf(hand, sideBet, net);
  const reasons = [reason !== outcome && reason, sideBet && `insurance ${signed(sideBet)}`];
  const result = h(
    "span.result",
    { is: { paid: net } },
    h("span.outcome", {}, capitalized(outcome ?? "")),
    Boolean(net) && h("span", {}, ` ${signed(net)}`),
  );
  const stake = bet ? h("span.wager", {}, pile(bet), spoken("bet "), amount(bet)) : null;
  return h(
    "div.hand",
    {
      key,
      is: { current },
      "--cards": Math.max(cards.length, 2),
      "data-outcome": outcome,
      "aria-current": current && "true",
    },
    fan(cards),
    h(
      "div.tags",
      { is: { settled: outcome } },
      cards.length > 0 && outcome !== "blackjack" && total(hand),
      outcome ? result : stake,
    ),
    h("p.reason", {}, capitalized(reasons.filter(Boolean).join("; "))),
    outcome === "blackjack" && sparks(),
  );
}

/** @param {Hand} hand */
export function total({ total = 0, soft, outcome }) {
  const prefix = soft && total < 21 && !outcome && h("span.prefix", {}, "soft ");
  return h("span.total", {}, spoken("total "), prefix, String(total));
}

/**
 * @param {string} kind
 * @param {string} sign
 * @param {string} meaning
 */
function mark(kind, sign, meaning) {
  const shown = h("span", { "aria-hidden": "true", translate: "no" }, sign);
  return h(`span.mark.${kind}`, { title: capitalized(meaning) }, shown, spoken(meaning));
}

/** Only what is certain is called 0% or 100%. @param {number} chance */
function percent(chance) {
  const rounded = Math.round(chance * 100);
  return `${chance > 0 && chance < 1 ? Math.min(Math.max(rounded, 1), 99) : rounded}%`;
}

/**
 * The circle on the felt where a bet goes.
 * @param {number} [bet]
 * @param {boolean} [sealed]
 */
function spot(bet, sealed) {
  const hidden = sealed && h("span.sealed", {}, "?", spoken("sealed bet"));
  const placed = bet ? [pile(bet), h("span.total", {}, spoken("bet "), amount(bet))] : hidden;
  return h("div.spot", {}, h("div.circle", {}, placed));
}

/**
 * @param {Table} table
 * @param {SeatView} seat
 * @param {boolean} timed whether to show its clock, in place of the avatar
 * @param {boolean} [decided] whether a choice made ahead is waiting
 */
function plate(table, seat, timed, decided) {
  const hasButton = table.race?.hands_left && table.race.button === seat.number;
  const clock = timed && table.clockOf(seat);
  const facts = [
    STATUSES[seat.status ?? ""] ?? (table.betting && amount(seat.chips)),
    seat.insurance && !table.betweenRounds && "insured",
    seat.robot && "bot",
  ];
  return h(
    "div.plate",
    {},
    clock ? dial(clock) : avatar(seat.name),
    h(
      "div.who",
      {},
      nameOf(seat.name),
      h("span.facts.one-line", {}, facts.filter(Boolean).join(" · ")),
    ),
    Boolean(hasButton) && mark("button", "B", "has the button"),
    decided && mark("decided", "✓", "has decided"),
  );
}

/** @param {{ seconds: number, share: number }} clock */
function dial({ seconds, share }) {
  const left = seconds < 100 ? String(seconds) : `${Math.round(seconds / 60)}m`;
  return h("span.dial", { "aria-hidden": "true", "--left": share.toFixed(2) }, left);
}
