// The TV's whole page, as a function of what is known.

import { h, submitting } from "../dom.js";
import { counted, roundOf, situation, waitingFor } from "../words.js";
import { PASSWORD_FIELD, poster, TROUBLES } from "./door.js";
import { dealerOf, lettering, seatsOf } from "./felt.js";
import { avatar, nameOf, withNames } from "./names.js";
import { resultsOf, standingsOf } from "./scores.js";
import { sparks } from "./seat.js";

/** @import { Children } from "../dom.js" */
/** @import { Moment } from "../moments.js" */
/** @import { Ending } from "../protocol.js" */
/** @import { Session } from "../session.js" */
/** @import { Table } from "../table.js" */

const STANDINGS_SHOWN = 7;
const CHAT_SHOWN = 3;

/**
 * @param {object} state
 * @param {Session} state.session
 * @param {(Moment & { at: number }) | null} state.moment
 * @param {string} state.address where guests go
 * @param {(password?: string) => void} state.enter
 */
export function tvPage({ session, moment, address, enter }) {
  const { table, goodbye, online, notices, stage, trouble } = session;
  if (stage === "door") {
    const form = h(
      "form",
      { onsubmit: submitting(({ password }) => enter(password)) },
      PASSWORD_FIELD,
      h("p.problem", { role: "alert" }, session.refusal?.message),
      h("button.primary", {}, "Show the table"),
    );
    return poster("Upcard", h("p", {}, "This table needs its password."), form);
  }
  /** @type {Children} */
  let scene = welcome(trouble ? TROUBLES[trouble] : "Waiting for the table…");
  if (goodbye?.ending?.standings.length) scene = finale("That’s the evening", goodbye.ending);
  else if (table?.view.phase === "podium") scene = finale("The match is over", table, vote(table));
  else if (table?.view.seats.length) scene = play(table, moment);
  else if (table) scene = welcome("Scan the code, type a name, and you are in.");
  const away = table && !online && !goodbye?.ending;
  return h(
    "main.show",
    { is: { empty: !table?.view.seats.length && !goodbye?.ending } },
    invitation(address, goodbye && !goodbye.returns ? "Closed for now" : "Scan to play"),
    scene,
    h(
      "div.notices",
      { role: "status" },
      away && h("p.offline", {}, "Waiting for the server…"),
      notices.map((text) => h("p", { key: text }, withNames(text, table?.names ?? []))),
    ),
    table && chatLines(table),
  );
}

/**
 * @param {string} address
 * @param {string} title
 */
function invitation(address, title) {
  const src = `qr.svg?for=${encodeURIComponent(address)}`;
  const short = address.replace(/^http:\/\/|\/$/g, "");
  return h(
    "section.invitation",
    { "aria-label": "Invitation" },
    address && h("img.code", { src, alt: `A QR code for ${address}` }),
    h("p", {}, h("b", {}, title), h("span", { translate: "no" }, short)),
  );
}

/** @param {string} text */
function welcome(text) {
  return h("div.greeting", {}, h("h1", {}, "Upcard"), h("p", {}, text));
}

/**
 * @param {string} title
 * @param {Ending} ending
 * @param {Children} [footer]
 */
function finale(title, { standings, highlights }, footer) {
  const shown = { standings: standings.slice(0, STANDINGS_SHOWN + 2), highlights };
  return h("div.finale", {}, h("h1", {}, title), resultsOf(shown), footer);
}

/** What the players are being asked on the podium. @param {Table} table */
function vote({ view }) {
  const prompt = view.seats.find(({ question }) => question)?.question?.prompt;
  return prompt && h("p", {}, prompt);
}

/**
 * @param {Table} table
 * @param {(Moment & { at: number }) | null} moment
 */
function play(table, moment) {
  const { view, mover, standings } = table;
  return [
    h(
      "section.felt",
      {
        "aria-label": "Table",
        is: { past: table.betweenRounds, spotlit: mover, crowded: view.seats.length > 5 },
      },
      dealerOf(table),
      lettering(table),
      moment ? celebration(moment, table) : headline(table),
      seatsOf(table, view.seats),
    ),
    h(
      "section.board",
      { "aria-label": "Scores" },
      h("h1", {}, roundOf(view)),
      standingsOf(standings.slice(0, STANDINGS_SHOWN)),
      view.queue &&
        h("p.quiet.one-line", {}, withNames(`Next up: ${view.queue.join(", ")}`, view.queue)),
    ),
  ];
}

/** @param {Table} table */
function headline(table) {
  const { view, mover, countdown } = table;
  const bets = view.phase === "betting" && !view.paused;
  const left = countdown && counted(countdown.seconds, "second");
  const title = bets ? "Place your bets" : waitingFor(table);
  return h(
    "div.headline",
    { "--letters": title.length },
    h("b", {}, withNames(title, table.names)),
    h("span", {}, situation(view, mover) || left),
  );
}

/**
 * @param {Moment & { at: number }} moment
 * @param {Table} table
 */
function celebration({ kind, title, text, at }, { names }) {
  const glad = kind !== "bust" && kind !== "shuffle";
  const props = { key: at, "data-kind": kind, is: { glad } };
  const who = h("span", {}, withNames(text, names));
  return h("div.headline.moment", props, h("b", {}, title), who, glad && sparks());
}

/** @param {Table} table */
function chatLines({ chat }) {
  const lines = chat.lines
    .slice(-CHAT_SHOWN)
    .map(({ id, name, text }) =>
      h("p", { key: id }, avatar(name), nameOf(name), h("bdi", {}, text)),
    );
  return h("div.talk", { role: "log", "aria-label": "Chat" }, lines);
}
