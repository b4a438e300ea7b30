// The dock, at the foot of the page: the open question, or what there is to do while waiting.

import { h } from "../dom.js";
import { keyFor } from "../keys.js";
import { bettingSoFar } from "../race.js";
import { amount, capitalized, situation, waitingFor } from "../words.js";
import { chip } from "./chips.js";
import { button } from "./controls.js";
import { withNames } from "./names.js";
import { lastResult, offersWhileWaiting, resultOf, whileWaiting } from "./waiting.js";

/** @import { Part, App } from "../player.js" */
/** @import { Question } from "../protocol.js" */
/** @import { Stake } from "../stake.js" */
/** @import { Table } from "../table.js" */

const HURRY_SECONDS = 5;

/** @type {Part} */
export function dockOf(app, table) {
  const { turn, seat, greeting } = app.session;
  const { question, due, chosen } = turn;
  const { phase, rules } = table.view;
  const coached = greeting?.gives_hints && rules.coach !== false && phase === "playing";
  const askForHint = app.thenDraw(() => turn.askForHint());
  const takeBack = app.thenDraw(() => turn.takeBack());
  const clock = question ? table.clockOf(seat) : table.countdown;
  const hurry = due && clock && clock.seconds <= HURRY_SECONDS;
  const [title = "", detail = ""] = question
    ? asking(app, table, question)
    : whileWaiting(app, table);
  // A bet chosen ahead is shown as a placed one is, with the button that takes it back.
  const isOpen = question && !(app.stake && chosen !== undefined);
  const toggleReactions = app.thenDraw(() => {
    app.reacting = !app.reacting;
  });
  return h(
    "section.dock",
    { "aria-label": "Controls", is: { asked: due, ahead: turn.isAhead, hurry } },
    due &&
      clock &&
      h("div.time-bar", { key: `time-bar ${due.id}`, "--left": clock.share.toFixed(3) }),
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
      isOpen && chosen !== undefined && !app.reacting && button("Undo", takeBack, "hint", "u"),
      // Reactions stay in this row, where no move ever appears.
      app.reacting && reactionsOf(app),
      seat && !seat.question && button(app.reacting ? "Back" : "React", toggleReactions, "hint"),
      question && coached && !app.reacting && button("Hint", askForHint, "hint", "c"),
    ),
    isOpen ? answers(app, table, question) : offersWhileWaiting(app, table),
  );
}

/** The coach's hint if one was asked for, or else how to find company, or a tip. @type {Part} */
export function adviceOf(app, table) {
  return h(
    "div.advice",
    { role: "status" },
    coachsHint(app) || findFriends(app, table) || beginnersTip(app),
  );
}

/** @param {App} app */
function coachsHint({ session }) {
  const [lead, ...figures] = session.turn.hint;
  const details = figures.map((line) => h("span", {}, ` ${line}`));
  return lead && h("p.coach", {}, h("b", {}, lead), details);
}

/** @type {Part} */
function findFriends(app, { view: { name, seats, copies = 1, tournament } }) {
  const isAlone = app.session.seat && seats.filter(({ robot }) => !robot).length === 1;
  if (!isAlone || copies === 1 || tournament || app.aloneAt === name || app.panel) return null;
  const stay = app.thenDraw(() => {
    app.aloneAt = name;
  });
  return h(
    "div.tip",
    {},
    h("p", {}, "The others are at other tables. Join them, or have friends join you here."),
    button("Find friends", () => app.open("tables"), "link"),
    button("Stay here", stay, "link"),
  );
}

/** @param {App} app */
function beginnersTip(app) {
  const { tip } = app;
  const learn = app.thenDraw(() => app.markTipRead());
  const stop = app.thenDraw(() => app.saved.set("tips", false));
  const buttons = [button("Got it", learn, "link"), button("Tips off", stop, "link")];
  return tip && h("div.tip", { key: tip.id }, h("p", {}, tip.text), buttons);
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
function asking({ session, stake, unconfirmedMove }, table, { prompt = "", hand = 0 }) {
  const { seat, name, turn } = session;
  const { view, race } = table;
  if (unconfirmedMove) {
    const total = seat?.hands?.[hand]?.total;
    return [`${capitalized(unconfirmedMove)} on ${total}?`, "Most cards would bust you."];
  }
  if (turn.isAhead) return askingAhead(table, name, turn.chosen, situation(view, seat));
  if (race && stake) return [prompt, bettingSoFar(view, race, name)];
  // What follows the question mark is small print.
  const end = prompt.indexOf("? ") + 1;
  if (end) return [prompt.slice(0, end), prompt.slice(end + 1)];
  if (!table.betweenRounds) return [prompt, situation(view, seat)];
  const range = stake ? `${amount(stake.least)} to ${amount(stake.most)}` : "";
  return [prompt, lastResult(table, name) || range];
}

/**
 * @param {Table} table
 * @param {string} name
 * @param {string | number | undefined} chosen
 * @param {string} hand ours, in words
 */
function askingAhead(table, name, chosen, hand) {
  const { view, race } = table;
  const bet = typeof chosen === "number" && amount(chosen);
  if (view.phase === "result") {
    const next = bet ? `Your next bet is ${bet}.` : "Choose your next bet now.";
    return [resultOf(table, name), race ? `${next} ${bettingSoFar(view, race, name)}` : next];
  }
  if (race && view.phase === "betting") {
    return [bet ? `You will bet ${bet}` : waitingFor(table), bettingSoFar(view, race, name)];
  }
  return [chosen ? `You will ${chosen}` : "Choose now, for your turn", hand];
}

/**
 * A button that takes on a new meaning must be a new element, for taps.js to see that it is new.
 * So each question has its own buttons, and so does a move that waits for its second tap.
 * A question keeps its buttons when its turn comes, so a tap that is on its way still counts.
 * @param {App} app
 * @param {Table} table
 * @param {Question} question
 */
function answers(app, table, { options = [], labels = [] }) {
  const { key, isAhead, chosen } = app.session.turn;
  if (app.stake) return h("div.answers", { key }, staking(app, table, app.stake));
  const buttons = options.map((option, index) => {
    const label = (labels[index] ?? option) + (option === app.unconfirmedMove ? " anyway" : "");
    return h(
      "button.soft.option",
      {
        key: label,
        "aria-pressed": isAhead && `${option === chosen}`,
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
 * @param {Table} table
 * @param {Stake} stake
 */
function staking(app, { view, race }, stake) {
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
  const later = view.phase === "result" ? "Next bet" : "Bet ahead";
  const allIn = { key: "all in", "aria-keyshortcuts": "a", onclick: () => app.answer(stake.most) };
  const limit = h("small", { "aria-hidden": "true" }, amount(stake.most));
  return [
    h("div.rack", {}, chips),
    h(
      "div.main.betting",
      {},
      h("button.soft", clearing, "Clear"),
      race && h("button.soft.all-in", allIn, "All in", limit),
      h("button.primary", placing, app.session.turn.isAhead ? later : "Place bet", sum),
    ),
    h("output.visually-hidden", {}, `Bet: ${stake.text}`),
  ];
}
