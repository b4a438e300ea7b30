// What we know of one table: its latest view, and what we remember from its events.

import { withSeparators } from "./words.js";

/** @import { Chat } from "./chat.js" */
/** @import { Answered, SeatView, State, TableEvent, TableView } from "./protocol.js" */

export class Table {
  /** @type {TableView} */
  view;
  /** Counts the deals seen, so that each round's cards are new elements. */
  deals = 0;
  /** Whether the shoe has been shuffled since the last round ended. */
  shuffled = false;
  /** The last move, until a card goes to somebody else. @type {Answered | null} */
  acted = null;
  chat;
  /** Each player's last result, in the server's words. @type {Map<string, string>} */
  results = new Map();
  /** The seconds that each open question had when we first saw it. @type {Map<number, number>} */
  #allowed = new Map();
  /** The server's clock at the last state, in seconds. */
  now = 0;
  #clockOffset = 0;

  /**
   * @param {TableView} view
   * @param {Chat} chat
   */
  constructor(view, chat) {
    this.view = view;
    this.chat = chat;
  }

  /** @param {State} state */
  update({ view, now, events = [] }) {
    this.view = view;
    this.now = now;
    this.#clockOffset = now - performance.now() / 1000;
    const allowed = new Map();
    for (const { question, deadline } of view.seats) {
      if (question?.prompt) question.prompt = withSeparators(question.prompt);
      if (!question || deadline === undefined) continue;
      allowed.set(question.id, Math.max(this.#allowed.get(question.id) ?? 1, deadline - now));
    }
    this.#allowed = allowed;
    for (const event of events) this.#note(event);
  }

  get game() {
    return this.view.rules.game ?? "blackjack";
  }

  get betting() {
    return this.view.rules.betting !== false;
  }

  /** What the scores count. */
  get unit() {
    return this.betting ? "chips" : "hands";
  }

  /** This table's part in a tournament's stage. */
  get race() {
    return this.view.tournament?.race;
  }

  get isFinal() {
    return this.view.tournament?.tables === 1;
  }

  /** Whether any cards on the felt are left over from the last round. */
  get betweenRounds() {
    return this.view.phase === "betting" || this.view.phase === "waiting";
  }

  /** The seat whose turn it is, if the table is waiting for just one. */
  get mover() {
    const asked = this.view.seats.filter((seat) => seat.question);
    return this.view.phase === "playing" && asked.length === 1 ? asked[0] : undefined;
  }

  /** The seat to look at: the mover, or one whose choice made ahead has just been played. */
  get activeSeat() {
    const { acted, view } = this;
    return this.mover ?? (acted && view.phase === "playing" ? this.seatOf(acted.name) : undefined);
  }

  /** The match's standings while there is one, and otherwise the evening's. */
  get standings() {
    const { match, standings = [] } = this.view;
    if (!match) return standings;
    return match.played ? match.standings : [];
  }

  /** Everyone who is seated or queueing. */
  get names() {
    return [...this.view.seats.map(({ name }) => name), ...(this.view.queue ?? [])];
  }

  /** @param {string} name */
  seatOf(name) {
    return this.view.seats.find((seat) => seat.name === name);
  }

  /** Whether they are queueing, or have a seat that they are not giving up. @param {string} name */
  hasPlace(name) {
    const seat = this.seatOf(name);
    return seat ? seat.status !== "leaving" : Boolean(this.view.queue?.includes(name));
  }

  /** The time left for a seat's question, in seconds and as a share. @param {SeatView} [seat] */
  clockOf(seat) {
    if (!seat?.question || seat.deadline === undefined || this.view.paused) return null;
    const left = Math.max(0, seat.deadline - this.#clockOffset - performance.now() / 1000);
    return { seconds: Math.ceil(left), share: left / (this.#allowed.get(seat.question.id) ?? 1) };
  }

  /** The clock of whoever the table will wait for longest. */
  get countdown() {
    const latest = Math.max(...this.view.seats.map((seat) => seat.deadline ?? -Infinity));
    return this.clockOf(this.view.seats.find((seat) => seat.deadline === latest));
  }

  /** @param {TableEvent} event */
  #note(event) {
    this.chat.note(event);
    if (event.type === "round_started") {
      this.deals++;
      this.acted = null;
    } else if (event.type === "answered") {
      this.acted = event.kind === "move" ? event : null;
    } else if (event.type === "dealt" || event.type === "hole_shown") {
      if (!("seat" in event) || event.seat !== this.acted?.seat) this.acted = null;
    } else if (event.type === "shuffled") {
      this.shuffled = true;
    } else if (event.type === "round_ended") {
      this.shuffled = false;
      const { record, results = [] } = event;
      const texts = results.map(withSeparators);
      this.results = new Map(record.seats.map(({ name }, index) => [name, texts[index] ?? ""]));
    }
  }
}
