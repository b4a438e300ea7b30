// A seat: its hands or its bet, and the plate with its player's name.

import { h } from "../dom.js";
import { amount, capitalized, isNatural, signed } from "../words.js";
import { fan } from "./card.js";
import { pile } from "./chips.js";

/** @import { Hand, Seat } from "../protocol.js" */
/** @import { Table } from "../table.js" */

const SPARKS = 14;
/** @type {Record<string, string>} */
const STATUSES = { away: "Away", sitting_out: "Sitting out", leaving: "Leaving" };

/**
 * @param {Table} table
 * @param {Seat} seat
 * @param {{ mine?: boolean, staking?: number, bend?: number }} look `staking` is a bet that is
 *   being put together, and `bend` how far round the table the seat is, from 0 to 1
 */
export function seatOf(table, seat, { mine, staking, bend = 0 }) {
  const bet = staking ?? seat.bet;
  // A new bet clears the last hands away, but a bot's comes before anyone has seen them.
  const cleared = table.betweenRounds && bet !== undefined && !seat.robot;
  const hands = cleared ? [] : (seat.hands ?? []);
  const reaction = table.chat.reactionOf(seat.name);
  const moving = seat === table.mover;
  const props = {
    key: seat.number,
    role: "group",
    "aria-label": `${seat.name}${mine ? " (you)" : ""}${moving ? ", to play" : ""}`,
    is: { mine, moving, asked: seat.question, idle: seat.status, split: hands.length > 1 },
    "--hands": Math.max(hands.length, 1),
    "--cards": Math.max(hands.flatMap(({ cards = [] }) => cards).length, 3),
    "--bend": bend,
  };
  const drawHand = (/** @type {Hand} */ hand, /** @type {number} */ index) =>
    handOf(hands.length === 1 ? withInsurance(hand, seat, table.view.dealer) : hand, {
      key: `${table.deals} ${index}`,
      reason: seat.reasons?.[index],
      current: moving && (seat.question?.hand ?? 0) === index,
    });
  return h(
    "div.seat",
    props,
    hands.length ? h("div.hands", {}, hands.map(drawHand)) : spot(bet),
    plate(table, seat, moving && !mine),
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

/** A disc with a name's first letter, in a colour that follows from the name. @param {string} name */
export function avatar(name) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 47 + (letter.codePointAt(0) ?? 0)) % 360, 7);
  return h("span.avatar", { "aria-hidden": "true", "--hue": hue }, letters[0]?.toUpperCase());
}

/**
 * A hand that insurance has paid for is not shown as lost.
 * @param {Hand} hand
 * @param {Seat} seat
 * @param {Hand} dealer
 */
function withInsurance(hand, { insurance }, dealer) {
  if (!insurance || !hand.outcome || !isNatural(dealer)) return hand;
  return { ...hand, outcome: "insured", net: (hand.net ?? 0) + 2 * insurance };
}

/**
 * @param {Hand} hand
 * @param {{ key: string, reason?: string, current: boolean }} look
 */
function handOf(hand, { key, reason, current }) {
  const { cards = [], bet, net } = hand;
  const outcome = hand.outcome ?? (isNatural(hand) ? "blackjack" : undefined);
  const result = h(
    "span.result",
    { is: { paid: net } },
    h("span.outcome", {}, capitalized(outcome ?? "")),
    Boolean(net) && h("span", {}, ` ${signed(net)}`),
  );
  const stake = bet ? h("span.wager", {}, pile(bet), unseen("bet "), amount(bet)) : null;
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
    h("p.reason", {}, capitalized(reason === outcome ? "" : (reason ?? ""))),
    outcome === "blackjack" && sparks(),
  );
}

/** @param {Hand} hand */
export function total({ total = 0, soft, outcome }) {
  const prefix = soft && total < 21 && !outcome && h("span.prefix", {}, "soft ");
  return h("span.total", {}, unseen("total "), prefix, String(total));
}

/** Words for a screen reader alone. @param {string} text */
function unseen(text) {
  return h("span.unseen", {}, text);
}

/** The circle on the felt where a bet goes. @param {number} [bet] */
function spot(bet) {
  const placed = bet ? [pile(bet), h("span.total", {}, unseen("bet "), amount(bet))] : [];
  return h("div.spot", {}, h("div.circle", {}, placed));
}

/**
 * @param {Table} table
 * @param {Seat} seat
 * @param {boolean} timed whether to show its clock, in place of the avatar
 */
function plate(table, seat, timed) {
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
      h("bdi.name", {}, seat.name),
      h("span.facts", {}, facts.filter(Boolean).join(" · ")),
    ),
  );
}

/** @param {{ seconds: number, share: number }} clock */
function dial({ seconds, share }) {
  const left = seconds < 100 ? String(seconds) : `${Math.round(seconds / 60)}m`;
  return h("span.dial", { "aria-hidden": "true", "--left": share.toFixed(2) }, left);
}
