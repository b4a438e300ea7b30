// The TV's whole page: which scene is on, and what every scene has around it.

import { h, submitting } from "../dom.js";
import { prizeOf } from "../race.js";
import { doorScreen, LINK_FAILURES, PASSWORD_FIELD } from "./door.js";
import { avatar, nameOf, withNames } from "./names.js";
import { leaderboard, liveLeaderboard } from "./tv-boards.js";
import { feltOf } from "./tv-felt.js";
import { champion, ending, podium } from "./tv-finales.js";
import { allRaces, gathering, raceBoard } from "./tv-races.js";

/** @import { Children } from "../dom.js" */
/** @import { Moments } from "../moments.js" */
/** @import { Session } from "../session.js" */
/** @import { Table } from "../table.js" */
/** @import { TvState } from "../tv.js" */
/** @typedef {(tv: TvState, table: Table) => Children} Scene */

const CHAT_SHOWN = 3;

/**
 * @param {Session} session
 * @param {Moments} moments
 * @returns {Scene}
 */
export function sceneOf({ table, ending: result }, moments) {
  if (!table) return welcome;
  if (result?.standings.length) return ending;
  const { phase, seats, tournament } = table.view;
  // A hand that is on the table is seen to its end.
  const isInPlay = phase === "playing" || phase === "result";
  if (tournament?.champion && !(isInPlay && tournament.race)) return champion;
  if (tournament?.stage && (phase === "waiting" || !tournament.race || moments.isTooFast))
    return allRaces;
  if (tournament && !tournament.stage && !isInPlay) return gathering;
  if (phase === "podium") return podium;
  if (moments.isTooFast) return liveLeaderboard;
  return seats.length ? play : welcome;
}

/**
 * @param {Scene} scene
 * @param {TvState} tv
 */
export function tvPage(scene, tv) {
  const { table, goodbye, stage } = tv.session;
  if (stage === "door") return door(tv);
  return h(
    "main.show",
    { is: { inviting: scene === welcome || scene === gathering } },
    invitation(tv.address, goodbye && !goodbye.returns ? "Closed for now" : "Scan to play"),
    table ? scene(tv, table) : welcome(tv),
    table && strip(tv, table, scene),
  );
}

/** @param {TvState} tv */
function door({ session, enter }) {
  const form = h(
    "form",
    { onsubmit: submitting(({ password }) => enter(password)) },
    PASSWORD_FIELD,
    h("p.problem", { role: "alert" }, session.refusal?.message),
    h("button.primary", {}, "Show the table"),
  );
  return doorScreen("Upcard", h("p", {}, "This table needs its password."), form);
}

/** @param {TvState} tv */
function welcome({ session: { table, failure } }) {
  const waiting = failure ? LINK_FAILURES[failure] : "Waiting for the table…";
  const text = table ? "Scan the code, type a name, and you are in." : waiting;
  return h("div.scene.greeting", {}, h("h1", {}, "Upcard"), h("p", {}, text));
}

/** @type {Scene} */
function play(tv, table) {
  const board = table.race ? raceBoard(tv, table) : leaderboard(tv, table);
  return [board, feltOf(tv, table)].flat();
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
    address && h("img.qr-code", { src, alt: `A QR code for ${address}` }),
    h("p", {}, h("b", {}, title), h("span", { translate: "no" }, short)),
  );
}

/**
 * The foot of the screen: which table is on show, and the news or else the chat.
 * @param {TvState} tv
 * @param {Table} table
 * @param {Scene} scene
 */
function strip({ session, news }, table, scene) {
  const { chat, names } = table;
  const { online, goodbye, party } = session;
  const everybody = [...names, ...(party?.tables.flatMap(({ players = [] }) => players) ?? [])];
  // Beside a final result, earlier news such as a change of leader would mislead.
  const bulletin = news.current && scene !== ending && scene !== champion ? news.current : "";
  const lines = chat.lines
    .slice(-CHAT_SHOWN)
    .map(({ id, name, text }) =>
      h("p", { key: id }, avatar(name), nameOf(name), h("bdi", {}, text)),
    );
  return h(
    "div.strip",
    {},
    scene === play && caption(session, table),
    h(
      "div.news",
      { role: "status" },
      !online && !goodbye?.ending && h("p.offline", {}, "Waiting for the server…"),
      bulletin && h("p", { key: bulletin }, withNames(bulletin, everybody)),
    ),
    !bulletin && h("div.talk", { role: "log", "aria-label": "Chat" }, lines),
  );
}

/**
 * @param {Session} session
 * @param {Table} table
 */
function caption({ chances }, { view, isFinal }) {
  const tables = view.tournament?.tables || view.copies || 1;
  const legend = `% is the chance of ${prizeOf(isFinal)}`;
  const note = chances ? legend : tables > 1 && `one of ${tables} tables`;
  return note && h("p.on-air", { key: view.name }, tables > 1 && nameOf(view.name), note);
}
