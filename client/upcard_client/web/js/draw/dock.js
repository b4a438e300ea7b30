// The dock, at the foot of the page: the open question, or what there is to do while waiting.

import { h } from "../dom.js";
import { keyFor } from "../keys.js";
import { amount, capitalized, ordinal, situation, waitingFor } from "../words.js";
import { chip } from "./chips.js";
import { button } from "./controls.js";
import { withNames } from "./names.js";

/** @import { Part, App } from "../player.js" */
/** @import { Question } from "../protocol.js" */
/** @import { Stake } from "../stake.js" */
/** @import { Table } from "../table.js" */

const HURRY_SECONDS = 5;
/** @type {Record<string, string>} */
const SAT_OUT_BY = {
  clock: "Your time ran out, so the table plays on without you.",
  host: "The host sat you out.",
};

/** @type {Part} */
export function dockOf(app, table) {
  const { question, seat, greeting } = app.session;
  const { phase, rules } = table.view;
  const coached = greeting?.gives_hints && rules.coach !== false && phase === "playing";
  const askForHint = app.thenDraw(() => app.session.askForHint());
  const clock = question ? table.clockOf(seat) : table.countdown;
  const hurry = question && clock && clock.seconds <= HURRY_SECONDS;
  const [title = "", detail = ""] = question ? asking(app, table, question) : waiting(app, table);
  const toggleReactions = app.thenDraw(() => {
    app.reacting = !app.reacting;
  });
  return h(
    "section.dock",
    { "aria-label": "Controls", is: { asked: question, hurry } },
    question &&
      clock &&
      h("div.time-bar", { key: `time-bar ${question.id}`, "--left": clock.share.toFixed(3) }),
    h(
      "div.ask",
      { is: { reacting: app.reacting } },
      h(
        "div.words",
        {},
        h("h2", { id: "prompt", tabindex: -1 }, withNames(title, table.names)),
        h("p", {}, withNames(detail, table.names)),
      ),
      clock && h("span.clock", { role: "timer" }, `${clock.seconds}s`),
      question && coached && button("Hint", askForHint, "hint", "c"),
      // Reactions stay in this row, where no move ever appears.
      app.reacting && reactionsOf(app),
      seat && !seat.question && button(app.reacting ? "Back" : "React", toggleReactions, "hint"),
    ),
    question ? answers(app, question) : offersWhileWaiting(app, table),
  );
}

/** The coach's hint if one was asked for, or else a tip for a beginner. @param {App} app */
export function adviceOf(app) {
  const [lead, ...figures] = app.session.hint;
  const { tip } = app;
  const learn = app.thenDraw(() => app.markTipRead());
  const stop = app.thenDraw(() => app.saved.set("tips", false));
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
        { key: tip.id },
        h("p", {}, tip.text),
        button("Got it", learn, "link"),
        button("Tips off", stop, "link"),
      );
  return h("div.advice", { role: "status" }, advice);
}

/** @param {App} app */
export function reactionsOf(app) {
  const offers = Object.entries(app.session.greeting?.reactions ?? {}).map(([name, emoji]) =>
    h("button", { "aria-label": `React: ${name}`, onclick: () => app.react(name) }, emoji),
  );
  return h("div.reactions", {}, offers);
}

/**
 * @param {App} app
 * @param {Table} table
 * @param {Question} question
 */
function asking(
  { session: { seat, name }, stake, unconfirmedMove },
  table,
  { prompt = "", hand = 0 },
) {
  if (unconfirmedMove) {
    const total = seat?.hands?.[hand]?.total;
    return [`${capitalized(unconfirmedMove)} on ${total}?`, "Most cards would bust you."];
  }
  // What follows the question mark is small print.
  const end = prompt.indexOf("? ") + 1;
  if (end) return [prompt.slice(0, end), prompt.slice(end + 1)];
  if (!table.betweenRounds) return [prompt, situation(table.view, seat)];
  const range = stake ? `${amount(stake.least)} to ${amount(stake.most)}` : "";
  return [prompt, lastResult(table, name) || range];
}

/**
 * The title and the small print while we are not being asked anything.
 * @param {App} app
 * @param {Table} table
 */
function waiting({ session: { seat, name }, saved }, table) {
  const whyOut = seat ? SAT_OUT_BY[seat.sat_out_by ?? ""] : saved.get("seatLost");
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
    return ["You are sitting out", [whyOut, warning].filter(Boolean).join(" ") || status];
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
 * A button that takes on a new meaning must be a new element, for taps.js to see that it is new.
 * So each question has its own buttons, and so does a move that waits for its second tap.
 * @param {App} app
 * @param {Question} question
 */
function answers(app, { options = [], labels = [] }) {
  const key = app.session.questionKey;
  if (app.stake) return h("div.answers", { key }, staking(app, app.stake));
  const buttons = options.map((option, index) => {
    const label = (labels[index] ?? option) + (option === app.unconfirmedMove ? " anyway" : "");
    return h(
      "button.soft.option",
      {
        key: label,
        "data-rank": Math.min(index, 2),
        "aria-keyshortcuts": options.length > 1 ? keyFor(option) : `${keyFor(option)} Enter`,
        onclick: () => app.answer(option),
      },
      label,
      h("kbd", { "aria-hidden": "true", translate: "no" }, keyFor(option)),
    );
  });
  return h(
    "div.answers",
    { key },
    h("div.main", {}, buttons.slice(0, 2)),
    buttons.length > 2 && h("div.more", {}, buttons.slice(2)),
  );
}

/**
 * @param {App} app
 * @param {Stake} stake
 */
function staking(app, stake) {
  const editing = (/** @type {() => void} */ change) => ({
    // A click leaves the focus alone, so that Enter still places the bet.
    onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
    onclick: app.thenDraw(() => {
      change();
      app.sound.play("chip");
    }),
  });
  const chips = stake.chips.map((value) => {
    const props = { "aria-label": `Add ${value}`, disabled: value > stake.most };
    return h("button", { ...props, ...editing(() => stake.add(value)) }, chip(value));
  });
  const clearing = editing(() => stake.clear());
  const placing = { "aria-keyshortcuts": "Enter", onclick: () => app.answer(stake.choice) };
  const sum = h("b.sum", { "aria-hidden": "true", translate: "no" }, stake.text);
  return [
    h("div.rack", {}, chips),
    h(
      "div.main.betting",
      {},
      h("button.soft", clearing, "Clear"),
      h("button.primary", placing, "Place bet", sum),
    ),
    h("output.visually-hidden", {}, `Bet: ${stake.text}`),
  ];
}

/** @type {Part} */
function offersWhileWaiting(app, table) {
  const { seat, name } = app.session;
  const takeBack = () => app.session.send({ type: "take_back_bet" });
  const offers = [
    Boolean(seat?.bet) && button("Take bet back", takeBack, "soft", "u"),
    seat?.status === "sitting_out" && button("Come back", () => app.toggleSittingOut(), "primary"),
    !table.hasPlace(name) && button("Sit down", () => app.toggleWatching(), "primary"),
  ];
  return h("div.answers.idle", {}, h("div.main", {}, offers));
}
