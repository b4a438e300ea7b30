// The table that the TV is showing, with a headline that says what is happening there.

import { h } from "../dom.js";
import { isNatural, pluralize, shortList, situation, waitingFor } from "../words.js";
import { dealerOf, lettering, seatsOf } from "./felt.js";
import { withNames } from "./names.js";
import { sparks } from "./seat.js";

/** @import { Moment } from "../moments.js" */
/** @import { Table } from "../table.js" */
/** @import { Scene } from "./tv-page.js" */

/** @type {Scene} */
export function feltOf({ session, moments }, table) {
  const { view, activeSeat, betweenRounds: past } = table;
  const is = {
    past,
    spotlit: activeSeat,
    crowded: view.seats.length > 5,
    turning: isTurning(table),
  };
  return h(
    "section.felt",
    { key: view.name, "aria-label": "Table", is },
    dealerOf(table),
    lettering(table),
    headline((!view.paused && moments.current) || stateOfPlay(table), table.names),
    seatsOf(table, view.seats, session.chances),
  );
}

/** Whether the sealed bets are on show, before the first card. @param {Table} table */
function isTurning({ view, race }) {
  const isUndealt = view.seats.every(({ hands = [] }) => hands.every(({ cards }) => !cards));
  return race?.sealed && view.phase === "playing" && isUndealt;
}

/**
 * @param {Table} table
 * @returns {Moment}
 */
function stateOfPlay(table) {
  const { view, activeSeat, countdown, race } = table;
  const asked = view.seats.filter((seat) => seat.question && !seat.decided).map(({ name }) => name);
  const left = countdown ? pluralize(countdown.seconds, "second") : "";
  if (view.paused) return { title: waitingFor(table), text: "" };
  if (activeSeat) return { title: waitingFor(table), text: situation(view, activeSeat) };
  if (isTurning(table)) return { title: "The bets are turned over", text: "" };
  if (!asked.length) return { title: dealersPart(table) || waitingFor(table), text: left };
  const text = [`Waiting for ${shortList(asked)}`, left].filter(Boolean).join(" · ");
  if (view.phase !== "betting") {
    return { title: view.seats.find((seat) => seat.question)?.question?.prompt ?? "", text };
  }
  if (race && !race.sealed) return { title: `${asked[0]} to bet`, text: left };
  return { title: race ? "Last hand: sealed bets" : "Place your bets", text };
}

/** What the dealer is doing, once the hole card has been turned. @param {Table} table */
function dealersPart({ view: { phase, dealer, hole_card } }) {
  const { total = 0, cards = [] } = dealer;
  const outcome = total > 21 ? "busts!" : `has ${isNatural(dealer) ? "blackjack" : total}`;
  if (phase === "result") return `Dealer ${outcome}`;
  return phase === "playing" && cards.length > 1 && !hole_card ? "Dealer to play" : "";
}

/**
 * @param {Moment & { at?: number }} moment
 * @param {string[]} names
 */
function headline({ kind, title, text, celebrate, at }, names) {
  return h(
    "div.headline",
    { key: at, "data-kind": kind, is: { moment: kind, celebrate } },
    h("b", {}, withNames(title, names)),
    h("span", {}, withNames(text, names)),
    celebrate && sparks(),
  );
}
