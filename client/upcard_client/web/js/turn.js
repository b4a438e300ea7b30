// Our part in the round: what the seat is asked, now or ahead, what we chose, and the coach's hint.

/** @import * as wire from "./protocol.js" */
/** @import { Session } from "./session.js" */
/** @typedef {string | number} Choice */

const THINKING = "The coach is thinking…";

export class Turn {
  /** Our latest answer, by its question's key. @type {{ key?: string, choice: Choice } | null} */
  #given = null;
  #hint = { key: "", lines: /** @type {string[]} */ ([]) };
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** Whether the question is for later. It keeps its id, and so its buttons, when the turn comes. */
  get isAhead() {
    return Boolean(this.#offer) && !this.#session.seat?.question;
  }

  /** What we may answer. In our turn an answer closes it; ahead, an answer can be changed. */
  get question() {
    const { goodbye, table } = this.#session;
    const closed = (this.#isAnswered && !this.isAhead) || goodbye || table?.view.paused;
    return closed ? undefined : this.#offer;
  }

  /** The question, if the table is waiting for us to answer it. */
  get due() {
    return this.isAhead ? undefined : this.question;
  }

  /** A unique key for the question. Its id is unique only at one table. */
  get key() {
    return this.question && this.#keyOf(this.question.id);
  }

  /** Our choice made ahead, or our sealed bet. It is a secret, so the table's state lacks it. */
  get chosen() {
    const isSealed = this.#session.seat?.decided && !this.#offer;
    return isSealed || (this.isAhead && this.#isAnswered) ? this.#given?.choice : undefined;
  }

  get hint() {
    return this.#hint.key === this.key ? this.#hint.lines : [];
  }

  /** If the link is down, the answer goes once it is back. @param {Choice} choice */
  answer(choice) {
    if (!this.question) return;
    this.#given = { key: this.key, choice };
    if (this.#session.online) this.#send();
  }

  /** Withdraw a choice made ahead, or a bet that has not been dealt to. */
  takeBack() {
    const ahead = this.#session.seat?.ahead;
    if (ahead && this.#session.online) this.#given = null;
    this.#session.send(
      ahead ? { type: "take_back_choice", question: ahead.id } : { type: "take_back_bet" },
    );
  }

  /** The first hint under some rules takes seconds, since the server works their chart out. */
  askForHint() {
    if (!this.question) return;
    this.#hint = { key: this.#keyOf(this.question.id), lines: [THINKING] };
    this.#session.send({ type: "get_hint", question: this.question.id });
  }

  /**
   * Call this with the first state after joining.
   * @param {Choice} [waiting] the choice that the server holds for us
   */
  resume(waiting) {
    if (this.#isAnswered) this.#send();
    else if (waiting === undefined) this.#given = null;
    else this.#given = { key: this.#offer && this.#keyOf(this.#offer.id), choice: waiting };
  }

  /** @param {wire.Hint} hint */
  hinted({ question, lines }) {
    this.#hint = { key: this.#keyOf(question), lines };
  }

  /** @param {wire.Refused} refusal */
  refused({ question }) {
    if (this.hint[0] === THINKING) this.#hint.lines = [];
    if (question !== undefined && this.#given?.key === this.#keyOf(question)) this.#given = null;
  }

  get #offer() {
    return this.#session.seat?.question ?? this.#session.seat?.ahead;
  }

  get #isAnswered() {
    return this.#offer !== undefined && this.#given?.key === this.#keyOf(this.#offer.id);
  }

  #send() {
    if (!this.#offer || !this.#given) return;
    this.#session.send({ type: "answer", question: this.#offer.id, choice: this.#given.choice });
  }

  /** @param {number} question */
  #keyOf(question) {
    return `${this.#session.greeting?.server_id} ${this.#session.table?.view.name} ${question}`;
  }
}
