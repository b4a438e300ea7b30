// The host's panel. The server checks every control, and its reply is shown at the top.

import { h } from "../dom.js";
import { action, button, field, inlineForm, row } from "../draw/controls.js";
import { nameOf } from "../draw/names.js";
import { pluralize } from "../words.js";

/** @import { Child, Children } from "../dom.js" */
/** @import { App } from "../player.js" */
/** @import { Admin, Party } from "../protocol.js" */
/** @import { Remote } from "./remote.js" */
/** @typedef {Admin["control"]} Control */
/** @typedef {(label: string, control: Control) => Child} ConfirmButton */

const DEFAULT_ROUNDS = 10;
/** The wire leaves out a rule that has its default. */
const DEFAULT_CLOCKS = { turn_seconds: 30, bet_seconds: 20 };

/**
 * @param {Remote} remote
 * @param {App} app
 * @returns {Child[]}
 */
export function controlsOf(remote, app) {
  const { party, reply } = remote;
  const status = h("p.reply", { role: "status", is: { refused: reply.isRefusal } }, reply.text);
  if (!party) return [status, !reply.text && h("p.quiet", {}, "Asking the server…")];

  /** What cannot be undone takes a second tap. @type {ConfirmButton} */
  const confirmButton = (label, control) => {
    const id = JSON.stringify(control);
    if (remote.unconfirmed === id)
      return button(`${label}: sure?`, () => remote.use(control), "soft.danger");
    const ask = () => {
      remote.unconfirmed = id;
    };
    return button(label, app.thenDraw(ask));
  };
  return [
    status,
    claims(remote),
    h("p.quiet", {}, summaryOf(party)),
    h("div.grid", {}, evening(remote, party, confirmButton)),
    section("Match or tournament", contests(remote)),
    section("Players", players(remote, party, confirmButton)),
    section("Clocks and bots", settings(remote, party)),
    section("Rules", h("ul.rows", {}, presets(remote))),
  ];
}

/**
 * @param {string} title
 * @param {Children} body
 */
function section(title, body) {
  return h("details", { key: title }, h("summary", {}, title), h("div.stack", {}, body));
}

/** @param {Party} party */
function summaryOf({ tables, tournament, match }) {
  const seated = tables.flatMap(({ players = [] }) => players).length;
  const queueing = tables.flatMap(({ queue = [] }) => queue).length;
  return [
    `${pluralize(seated, "player")} at ${pluralize(tables.length, "table")}.`,
    queueing && `${queueing} in line.`,
    match && match.played < match.rounds && `Match: ${match.played} of ${match.rounds} played.`,
    tournament?.headline,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Remote} remote */
function claims(remote) {
  const rows = remote.claims.map(({ name, address, connected }) => {
    const answer = (/** @type {string} */ verb, /** @type {boolean} */ allow) =>
      action(verb, name, () => remote.use({ type: "answer_claim", name, allow }));
    const warning = connected ? " Its owner is still connected." : "";
    const about = `A new device (${address}) asks for this name and its chips.${warning}`;
    return row(name, about, answer("Allow", true), answer("Refuse", false));
  });
  return rows.length > 0 && h("ul.rows", {}, rows);
}

/**
 * @param {Remote} remote
 * @param {Party} party
 * @param {ConfirmButton} confirmButton
 */
function evening(remote, { tables, tournament, match }, confirmButton) {
  const paused = tables.some((table) => table.paused);
  const isWaiting = tournament ? !tournament.stage : tables.some((table) => table.wait_for);
  const start = () => remote.use({ type: "start" });
  return [
    isWaiting && button("Start now", start, "primary"),
    tournament?.champion && button("Back to free play", start),
    button(paused ? "Resume" : "Pause", () => remote.use({ type: "pause", paused: !paused })),
    match &&
      match.played < match.rounds &&
      confirmButton("End the match", { type: "set_match", rounds: 0 }),
    tournament &&
      !tournament.champion &&
      confirmButton("Call the tournament off", { type: "set_tournament", hands: 0 }),
    confirmButton("Close the evening", { type: "close" }),
  ];
}

/**
 * A field for a whole number, and the button that sends it.
 * @param {Remote} remote
 * @param {[label: string, value: number, min: number]} number
 * @param {string} verb
 * @param {(value: number) => Control} control
 */
function numberForm(remote, [label, value, min], verb, control) {
  const props = { name: "number", type: "number", inputmode: "numeric", min, value: `${value}` };
  return inlineForm(field(label, props), verb, ({ number }) => remote.use(control(Number(number))));
}

/** @param {Remote} remote */
function contests(remote) {
  /** @type {(rounds: number) => Control} */
  const match = (rounds) => ({ type: "set_match", rounds });
  /** @type {(hands: number) => Control} */
  const tournament = (hands) => ({ type: "set_tournament", hands });
  return [
    numberForm(remote, ["Rounds", DEFAULT_ROUNDS, 1], "Start a match", match),
    numberForm(remote, ["Hands in a stage", DEFAULT_ROUNDS, 1], "Start a tournament", tournament),
  ];
}

/**
 * @param {Remote} remote
 * @param {Party} party
 */
function settings(remote, { rules, tables }) {
  const { turn_seconds, bet_seconds } = { ...DEFAULT_CLOCKS, ...rules };
  const bots = Math.max(...tables.map(({ robots = 0 }) => robots));
  return [
    numberForm(remote, ["Seconds to move", turn_seconds, 0], "Set move clock", (seconds) => ({
      type: "set_clocks",
      turn_seconds: seconds,
    })),
    numberForm(remote, ["Seconds to bet", bet_seconds, 0], "Set bet clock", (seconds) => ({
      type: "set_clocks",
      bet_seconds: seconds,
    })),
    h("p.quiet", {}, "0 is no clock."),
    numberForm(remote, ["Bots at a table", bots, 0], "Set bots", (count) => ({
      type: "set_bots",
      count,
    })),
  ];
}

/** @param {Remote} remote */
function presets(remote) {
  return Object.entries(remote.pass?.presets ?? {}).map(([preset, about]) => {
    const play = () => remote.use({ type: "set_preset", preset });
    return row(preset, about, action("Play", preset, play));
  });
}

/**
 * @param {Remote} remote
 * @param {Party} party
 * @param {ConfirmButton} confirmButton
 */
function players(remote, { tables }, confirmButton) {
  /** @type {(name: string, at: string) => Child} */
  const player = (name, at) => {
    const moves = tables
      .filter(({ name: table, race }) => table !== at && !race)
      .map(({ name: table }) =>
        button(`Move to ${table}`, () => remote.use({ type: "move_player", name, table })),
      );
    return h(
      "details",
      { key: name },
      h("summary", {}, nameOf(name)),
      h(
        "div.grid",
        { role: "group", "aria-label": `Controls for ${name}` },
        button("Skip", () => remote.use({ type: "skip", name })),
        confirmButton("Remove", { type: "remove", name }),
        moves,
      ),
    );
  };
  return tables.flatMap(({ name: table, players = [], queue = [] }) => [
    h("h3", { key: table, translate: "no" }, table),
    ...[...players, ...queue].map((name) => player(name, table)),
  ]);
}
