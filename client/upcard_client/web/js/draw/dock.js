// The controls under the thumb: the open question, or what there is to do while waiting.

import { h } from "../dom.js";
import { keyFor } from "../keys.js";
import { amount, capitalized, ordinal, situation, waitingFor } from "../words.js";
import { chip } from "./chips.js";
import { button } from "./controls.js";

/** @import { Shape } from "../dom.js" */
/** @import { Player } from "../player.js" */
/** @import { Question } from "../protocol.js" */
/** @import { Stake } from "../stake.js" */
/** @import { Table } from "../table.js" */

const HURRY_SECONDS = 5;

/**
 * @param {Player} player
 * @param {Table} table
 */
export function dockOf(player, table) {
  const { question, seat } = player.session;
  const clock = question ? table.clockOf(seat) : table.countdown;
  const hurry = question && clock && clock.seconds <= HURRY_SECONDS;
  const [title, detail] = question ? asking(player, table, question) : waiting(player, table);
  return h(
    "section.dock",
    { "aria-label": "Controls", is: { asked: question, hurry } },
    question &&
      clock &&
      h("div.fuse", { key: `fuse ${question.id}`, "--left": clock.share.toFixed(3) }),
    h(
      "div.ask",
      {},
      h("div.words", {}, h("h2", { id: "prompt", tabindex: -1 }, title), h("p", {}, detail)),
      clock && h("span.clock", { role: "timer" }, `${clock.seconds}s`),
      player.mayAskForHint && button("Hint", () => player.askForHint(), "hint"),
    ),
    question ? answers(player, question) : pastimes(player, table),
  );
}

/** The coach's hint if one was asked for, or else a tip for a beginner. @param {Player} player */
export function adviceOf(player) {
  const [lead, ...figures] = player.session.hint;
  const { tip } = player;
  const learn = player.changing(() => player.learn());
  const stop = player.changing(() => player.saved.set("tips", false));
  const advice = lead
    ? h(
        "p.coach",
        {},
        h("b", {}, lead),
        figures.map((line) => h("span", {}, ` ${line}`)),
      )
    : tip &&
      h(
        "div.tip",
        {},
        h("p", { key: tip.topic }, tip.text),
        button("Got it", learn, "link"),
        button("Tips off", stop, "link"),
      );
  return h("div.advice", { role: "status" }, advice);
}

/** @param {Player} player */
export function reactionsOf(player) {
  const offers = Object.entries(player.session.greeting?.reactions ?? {}).map(([name, emoji]) =>
    h("button", { "aria-label": `React: ${name}`, onclick: () => player.react(name) }, emoji),
  );
  return h("div.reactions", {}, offers);
}

/**
 * @param {Player} player
 * @param {Table} table
 * @param {Question} question
 */
function asking({ session: { seat, name }, stake }, table, { prompt = "" }) {
  // What follows the question mark is small print.
  const end = prompt.indexOf("? ") + 1;
  if (end) return [prompt.slice(0, end), prompt.slice(end + 1)];
  if (!table.betweenRounds) return [prompt, situation(table.view, seat)];
  const range = stake ? `${amount(stake.least)} to ${amount(stake.most)}` : "";
  return [prompt, lastResult(table, name) || range];
}

/**
 * @param {Player} player
 * @param {Table} table
 */
function waiting({ session: { seat, name, whyOut } }, table) {
  const inLine = (table.view.queue ?? []).indexOf(name) + 1;
  const status = waitingFor(table);
  if (seat?.question && !table.view.paused) return ["One moment…", ""];
  if (inLine) return [`You are ${ordinal(inLine)} in line for a seat`, whyOut || status];
  if (!seat) {
    const played =
      table.betting && table.view.standings?.some((standing) => standing.name === name);
    return [
      played ? "You are watching, and your chips are kept" : "You are watching",
      whyOut || status,
    ];
  }
  if (seat.status === "sitting_out") {
    const warning = table.view.queue && "Somebody is in line, and gets your seat after a minute.";
    return ["You are sitting out", warning || whyOut || status];
  }
  if (table.view.phase === "playing" && !seat.hands) return ["You are in the next round", status];
  if (table.view.phase === "result" && seat.hands) {
    return [capitalized(table.results.get(name) ?? status), ""];
  }
  return [
    status,
    table.betweenRounds ? lastResult(table, name) : situation(table.view, table.mover),
  ];
}

/**
 * @param {Table} table
 * @param {string} name
 */
function lastResult({ results }, name) {
  return results.has(name) ? `Last round: ${results.get(name)}` : "";
}

/**
 * Every question gets new buttons, so that a press on an old one cannot end on a new one.
 * @param {Player} player
 * @param {Question} question
 */
function answers(player, { options = [], labels = [] }) {
  const key = player.session.questionKey;
  /** @type {(choice: () => string | number, shortcut: string) => Record<string, unknown>} */
  const choosing = (choice, shortcut) => ({
    "aria-disabled": player.guard.wait > 0 && "true",
    "aria-keyshortcuts": shortcut,
    onclick: (/** @type {MouseEvent} */ event) => player.answer(choice(), event),
  });
  const { stake } = player;
  if (stake) {
    const sum = h("b.sum", { "aria-hidden": "true" }, amount(stake.value));
    const place = h(
      "button.primary",
      choosing(() => stake.value, "Enter"),
      "Place bet",
      sum,
    );
    return h("div.answers", { key }, staking(player, stake, place));
  }
  const buttons = options.map((option, index) =>
    h(
      "button.option",
      { ...choosing(() => option, keyFor(option)), "data-rank": Math.min(index, 2) },
      labels[index] ?? option,
      h("kbd", { "aria-hidden": "true" }, keyFor(option)),
    ),
  );
  return h(
    "div.answers",
    { key },
    h("div.main", {}, buttons.slice(0, 2)),
    buttons.length > 2 && h("div.more", {}, buttons.slice(2)),
  );
}

/**
 * @param {Player} player
 * @param {Stake} stake
 * @param {Shape} place the button that bets it
 */
function staking(player, stake, place) {
  const editing = (/** @type {() => void} */ change) => ({
    // A click leaves the focus alone, so that Enter still places the bet.
    onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
    onclick: player.changing(() => {
      change();
      player.sound.play("chip");
    }),
  });
  const chips = stake.chips.map((value) => {
    const props = { "aria-label": `Add ${value}`, disabled: value > stake.most };
    return h("button", { ...props, ...editing(() => stake.add(value)) }, chip(value));
  });
  return [
    h("div.rack", {}, chips),
    h(
      "div.main.betting",
      {},
      h(
        "button.soft",
        editing(() => stake.clear()),
        "Clear",
      ),
      place,
    ),
    h("output.unseen", {}, `Bet: ${stake.value}`),
  ];
}

/**
 * @param {Player} player
 * @param {Table} table
 */
function pastimes(player, table) {
  const { seat, name } = player.session;
  const offers = [
    Boolean(seat?.bet) && button("Take bet back", () => player.takeBackBet()),
    seat?.status === "sitting_out" &&
      button("Come back", () => player.toggleSittingOut(), "primary"),
    !table.hasPlace(name) && button("Sit down", () => player.toggleWatching(), "primary"),
  ].filter(Boolean);
  return h(
    "div.answers.idle",
    {},
    seat && reactionsOf(player),
    offers.length > 0 && h("div.main", {}, offers),
  );
}
