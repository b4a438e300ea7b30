// The player's page: its state, what each tap or key does, and when it is drawn.

import { announce } from "./announcer.js";
import { keepAwake } from "./awake.js";
import { byId, render } from "./dom.js";
import { playerPage } from "./draw/player-page.js";
import { onKey } from "./keys.js";
import { Saved } from "./saved.js";
import { Session } from "./session.js";
import { Sound } from "./sound.js";
import { Stake } from "./stake.js";
import { noteButtons } from "./taps.js";

/** @import { Children } from "./dom.js" */
/** @import { Table } from "./table.js" */
/** @typedef {(app: App, table: Table) => Children} Part draws a part of the page */
/** @typedef {"scores" | "chat" | "menu" | "players" | "tables" | "help" | "champion" | "host"} Panel */

const TICK_MS = 1000;
const REPLY_MS = 120;
/** The panels that show the whole party, which is not in a table's states. */
const PARTY_PANELS = ["scores", "tables", "champion"];
/** From this hard total up, drawing a card is nearly always a slip. */
const RISKY_TOTAL = 17;

export class App {
  saved = new Saved("player");
  session = new Session(this.saved);
  sound = new Sound(this.saved);
  /** @type {Panel | null} */
  panel = null;
  /** Whether the reactions are open in the dock. */
  reacting = false;
  /** A risky move that has been tapped once at the open question. @type {string | null} */
  unconfirmedMove = null;
  /** The host's controls, in the host's browser. @type {import("./host/remote.js").Remote | null} */
  host = null;
  /** The table at which we chose "Stay here", when told that the others are elsewhere. */
  aloneAt = "";
  /** The bet being built. It outlasts a refusal, so a typo can be mended. @type {Stake | null} */
  #stake = null;
  /** What had the focus when a panel opened. @type {Element | null} */
  #opener = null;
  /** The key of the question that was last drawn. @type {string | undefined} */
  #shown;
  /** The table, rules and question for which the lessons were last fetched. */
  #lessonsFor = "";
  #hasResults = false;
  #timer = 0;

  start() {
    this.session.onchange = (events) => {
      this.draw();
      announce(this, events);
    };
    window.addEventListener("keydown", (event) => onKey(this, event));
    window.addEventListener("popstate", () => this.open(null));
    window.addEventListener("hashchange", () => this.#loadHost());
    setInterval(() => this.#fetchParty(), TICK_MS);
    this.session.start();
    this.#loadHost();
  }

  get stake() {
    return this.#stake?.key === this.session.turn.key ? this.#stake : null;
  }

  get champion() {
    return this.saved.get("champion");
  }

  /** The first lesson that the server says is due, and that has not been read in this game. */
  get tip() {
    const { lessons, table, seat, notices } = this.session;
    const isCovered = this.panel || notices.length || table?.view.phase === "podium";
    if (!seat || !this.saved.get("tips") || isCovered) return undefined;
    const prefix = table?.game === "blackjack" ? "" : `${table?.game} `;
    return lessons?.due
      ?.map((topic) => ({ id: prefix + topic, text: lessons.lessons[topic] }))
      .find(({ id }) => !this.saved.get("learnt").includes(id));
  }

  /** @param {string | number} choice */
  answer(choice) {
    const { turn } = this.session;
    if (!turn.question) return;
    if (this.#isRisky(choice) && choice !== this.unconfirmedMove && choice !== turn.chosen) {
      this.unconfirmedMove = String(choice);
      this.draw();
      return;
    }
    if (this.stake?.inRange && choice === this.stake.choice) {
      this.saved.set("bet", this.stake.value);
      this.saved.set("betAt", this.#tableAndRules);
      this.sound.play("chip");
    }
    if (!turn.hint.length) this.markTipRead();
    // The tips that were due were about this question, and the server will send the next ones.
    if (this.session.lessons) this.session.lessons.due = [];
    this.unconfirmedMove = null;
    turn.answer(choice);
    // The server's next state usually comes within this time, and a drawing now would delay it.
    this.#drawIn(turn.isAhead ? 0 : REPLY_MS);
  }

  /**
   * Send the field's text as chat, unless it is one of the terminal's commands. A line stays in the
   * field until the server has it.
   * @param {HTMLInputElement} field
   */
  say(field) {
    const typed = field.value;
    const erase = () => {
      if (field.value.startsWith(typed)) field.value = field.value.slice(typed.length);
    };
    const text = typed.trim();
    if (!/^\/[a-z]*( |$)/.test(text)) return this.session.say(text, erase);
    erase();
    this.open(text === "/help" ? "help" : "menu");
  }

  /** @param {string} reaction */
  react(reaction) {
    this.reacting = false;
    this.session.send({ type: "react", reaction });
  }

  /** @param {string} name */
  pickChampion(name) {
    if (this.session.online) this.saved.set("champion", name);
    this.session.send({ type: "pick_champion", name });
    this.open(null);
  }

  toggleSittingOut() {
    const { seat } = this.session;
    if (seat) this.session.send({ type: "sit_out", out: seat.status !== "sitting_out" });
  }

  toggleWatching() {
    const watch = this.session.table?.hasPlace(this.session.name);
    this.leaveSeat(() => this.session.join({ watch }));
  }

  leave() {
    this.leaveSeat(() => this.session.send({ type: "leave" }));
  }

  /** Do something that gives up the seat, unless it would abandon a hand. @param {() => void} go */
  leaveSeat(go) {
    const { seat, table } = this.session;
    if (table?.view.phase === "playing" && seat?.hands?.some((hand) => hand.bet)) {
      this.session.notify("You have chips at stake. Finish this round first.");
    } else {
      go();
    }
    this.open(null);
  }

  /** The tip that is on show is never shown again. */
  markTipRead() {
    const { tip } = this;
    if (tip) this.saved.set("learnt", [...this.saved.get("learnt"), tip.id]);
  }

  /** An event handler that makes this change and then draws the page. @param {() => void} change */
  thenDraw(change) {
    return () => {
      change();
      this.draw();
    };
  }

  /** @param {Panel} panel */
  toggle(panel) {
    this.open(this.panel === panel ? null : panel);
  }

  /** @param {Panel | null} panel */
  open(panel) {
    if (panel === "tables") this.session.send({ type: "list_tables" });
    if (panel === "host") this.host?.forgetReply();
    // With this entry in the history, a phone's Back closes the panel and does not leave the page.
    if (panel && !history.state) history.pushState("panel", "");
    if (!this.panel) this.#opener = document.activeElement;
    this.panel = panel;
    this.#fetchParty();
    this.draw();
    // On a phone, focusing the chat's field would cover the chat with the keyboard.
    const typing = panel === "chat" && matchMedia("(pointer: fine)").matches;
    if (panel) byId(typing ? "say" : panel)?.focus();
    else if (this.#opener?.matches("nav button")) /** @type {HTMLElement} */ (this.#opener).focus();
    else byId("prompt")?.focus();
  }

  draw() {
    const { turn, table, name } = this.session;
    const { question, due, key: questionKey } = turn;
    if (questionKey && question?.least !== undefined && !this.stake) {
      const last = this.saved.get("betAt") === this.#tableAndRules ? this.saved.get("bet") : 0;
      this.#stake = new Stake(questionKey, question, last);
    }
    if (questionKey !== this.#shown) this.unconfirmedMove = null;
    if (due || !this.session.seat) this.reacting = false;
    if (!table && this.panel !== "host") this.panel = null;
    if (table && !table.view.tournament?.stage && this.champion) this.saved.set("champion", "");
    if (this.panel === "chat") table?.chat.markRead();
    this.#fetchLessons();
    this.#fetchResults();
    keepAwake(Boolean(table?.hasPlace(name)));
    noteButtons();

    // When a focused button goes, the focus moves to the prompt so that a screen reader keeps its
    // place. Doing that before the drawing spares the browser a layout of the half-drawn page.
    const focused = document.activeElement;
    const keepPlace = () => byId("prompt")?.focus({ preventScroll: true });
    if (questionKey !== this.#shown && focused?.closest(".answers")) keepPlace();
    this.#shown = questionKey;
    render(byId("app"), playerPage(this));
    if (!focused?.isConnected) keepPlace();
    const title = due ? `${due.prompt} · Upcard` : "Upcard";
    if (document.title !== title) document.title = title;

    if (table) this.#drawIn(TICK_MS);
  }

  get #tableAndRules() {
    const view = this.session.table?.view;
    return JSON.stringify([view?.name, view?.rules]) + (view?.tournament?.race ? "race" : "");
  }

  /** @param {string | number} choice */
  #isRisky(choice) {
    const { turn, seat, table } = this.session;
    const { total = 0, soft } = seat?.hands?.[turn.question?.hand ?? 0] ?? {};
    const draws = choice === "hit" || choice === "double";
    return table?.game === "blackjack" && draws && total >= RISKY_TOTAL && !soft;
  }

  /** The lessons change with the rules, and which are due changes with our question and result. */
  #fetchLessons() {
    const { online, seat, table } = this.session;
    const isSettled = seat?.hands?.every(({ outcome }) => outcome);
    const moment = this.saved.get("tips") &&
      seat && [(seat.question ?? seat.ahead)?.id, isSettled, table?.race && table.view.phase];
    const wanted = online ? this.#tableAndRules + moment : "";
    if (wanted && wanted !== this.#lessonsFor) this.session.send({ type: "get_lessons" });
    this.#lessonsFor = wanted;
  }

  /** A contest's whole result is fetched once, as it does not change. */
  #fetchResults() {
    const { online, table } = this.session;
    const isOver = Boolean(
      online && (table?.view.phase === "podium" || table?.view.tournament?.champion),
    );
    if (isOver && !this.#hasResults) this.session.send({ type: "get_party" });
    this.#hasResults = isOver;
  }

  #fetchParty() {
    const isShown = PARTY_PANELS.includes(this.panel ?? "");
    if (this.session.online && isShown) this.session.send({ type: "get_party" });
    if (this.panel === "host") this.host?.refresh();
  }

  /** The host's link ends in `#host=CODE`. Nobody else's browser fetches the controls. */
  async #loadHost() {
    const code = new URLSearchParams(location.hash.slice(1)).get("host") ?? "";
    if (!code && (this.host || !this.saved.get("hostPass"))) return;
    history.replaceState(null, "", location.pathname);
    const { Remote } = await import("./host/remote.js");
    this.host ??= new Remote(this);
    this.host.connect(code);
    if (code) this.open("host");
  }

  /** @param {number} delay */
  #drawIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.draw(), delay);
  }
}

new App().start();
