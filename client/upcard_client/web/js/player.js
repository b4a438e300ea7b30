// The player's page: what a tap or a key does, and when it is drawn.

import { Announcer } from "./announcer.js";
import { byId, render } from "./dom.js";
import { playerPage } from "./draw/page.js";
import { Guard } from "./guard.js";
import { onKey } from "./keys.js";
import { Saved } from "./saved.js";
import { Session } from "./session.js";
import { Sound } from "./sound.js";
import { Stake } from "./stake.js";
import { tipFor } from "./tips.js";

/** @typedef {"scores" | "chat" | "menu" | "players" | "tables" | "help"} Panel */

const TICK_MS = 1000;
const REPLY_MS = 120;

export class Player {
  saved = new Saved("player");
  session = new Session(this.saved);
  guard = new Guard();
  sound = new Sound(this.saved);
  /** @type {Panel | null} */
  panel = null;
  /** It outlasts a refusal, so that a mistyped bet can be mended. @type {Stake | null} */
  #stake = null;
  /** @type {Element | null} */
  #opener = null;
  #announcer = new Announcer(this.sound);
  /** The key of the question that was last drawn. @type {string | undefined} */
  #shown;
  #timer = 0;

  start() {
    this.session.onchange = (events) => {
      this.draw();
      this.#announcer.announce(this.session, events);
    };
    window.addEventListener("keydown", (event) => onKey(this, event));
    window.addEventListener("popstate", () => this.open(null));
    this.session.start();
  }

  get stake() {
    return this.#stake?.key === this.session.questionKey ? this.#stake : null;
  }

  get tip() {
    return tipFor(this.session, this.saved);
  }

  get mayAskForHint() {
    const { greeting, question, table } = this.session;
    const coached = greeting?.gives_hints && table?.view.rules.coach !== false;
    return Boolean(coached && question && table?.view.phase === "playing");
  }

  /**
   * @param {string | number} choice
   * @param {UIEvent} event
   */
  answer(choice, event) {
    if (!this.session.question || !this.guard.allows(event)) return;
    if (this.stake?.inRange) {
      this.saved.set("bet", this.stake.value);
      this.sound.play("chip");
    }
    if (!this.session.hint.length) this.learn();
    this.session.answer(choice);
    // The next state is usually quicker than this, and drawing in between would only hold it up.
    this.#drawIn(REPLY_MS);
  }

  askForHint() {
    const question = this.session.question?.id;
    if (this.mayAskForHint) this.session.send({ type: "get_hint", question });
  }

  takeBackBet() {
    if (this.session.seat?.bet) this.session.send({ type: "take_back_bet" });
  }

  /** Chat, unless it is one of the terminal's commands. @param {string} text */
  say(text) {
    if (text === "/help") this.open("help");
    else if (/^\/[a-z]*( |$)/.test(text)) this.open("menu");
    else this.session.send({ type: "say", text });
  }

  /** @param {string} reaction */
  react(reaction) {
    this.session.send({ type: "react", reaction });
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
      this.session.tell("You have chips at stake. Finish this round first.");
    } else {
      go();
    }
    this.open(null);
  }

  /** Count the tip on show as read. */
  learn() {
    const { tip } = this;
    if (tip) this.saved.set("learnt", [...this.saved.get("learnt"), tip.topic]);
  }

  /** A handler that makes a change and shows it. @param {() => void} change */
  changing(change) {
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
    // A phone's Back then closes the panel, and not the game.
    if (panel && !history.state) history.pushState("panel", "");
    if (!this.panel) this.#opener = document.activeElement;
    this.panel = panel;
    this.draw();
    // On a phone, focusing the chat's field would cover the chat with the keyboard.
    const typing = panel === "chat" && matchMedia("(pointer: fine)").matches;
    if (panel) byId(typing ? "say" : panel)?.focus();
    else if (this.#opener?.matches("nav button")) /** @type {HTMLElement} */ (this.#opener).focus();
    else byId("prompt")?.focus();
  }

  draw() {
    const { question, questionKey, table } = this.session;
    this.guard.show(questionKey);
    if (questionKey && question?.least !== undefined && !this.stake) {
      this.#stake = new Stake(questionKey, question, this.saved.get("bet"));
    }
    if (!table) this.panel = null;
    if (this.panel === "chat") table?.chat.markRead();

    // An answered button goes, and a screen reader would lose its place. Moving the focus first is
    // cheaper: removing a focused element makes the browser lay out the half-drawn page.
    const focused = document.activeElement;
    const keepPlace = () => byId("prompt")?.focus({ preventScroll: true });
    if (questionKey !== this.#shown && focused?.closest(".answers")) keepPlace();
    this.#shown = questionKey;
    render(byId("app"), playerPage(this));
    if (!focused?.isConnected) keepPlace();
    const title = question ? `${question.prompt} · Upcard` : "Upcard";
    if (document.title !== title) document.title = title;

    if (table) this.#drawIn(this.guard.wait || TICK_MS);
  }

  /** @param {number} delay */
  #drawIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.draw(), delay);
  }
}

new Player().start();
