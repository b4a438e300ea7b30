// The conversation with the server: signing in, joining and reconnecting. It draws nothing.

import { Chat } from "./chat.js";
import { Link } from "./link.js";
import { randomToken } from "./saved.js";
import { Table } from "./table.js";
import { Turn } from "./turn.js";
import { newsOf, whySeatWasLost } from "./words.js";

/** @import * as wire from "./protocol.js" */
/** @import { Place, Saved } from "./saved.js" */

const NOTICE_MS = 3500;
const READING_MS_PER_LETTER = 60;
const MAX_NOTICES = 3;
/** Sent with each join: hold each result until we go on, and keep our seat through a restart. */
const JOIN_OPTIONS = { lingers: true, waits: true };

export class Session {
  /**
   * `door`: the form for a name is on show. `entering`: we have said hello. `claiming`: we have
   * asked the host for a name. `inside`: the server has welcomed us. `out`: it has said goodbye.
   * @type {"door" | "entering" | "claiming" | "inside" | "out"}
   */
  stage = "door";
  name = "";
  /** Whether the link is up and the table's state has arrived over it. */
  online = false;
  /** @type {wire.Greeting | null} */
  greeting = null;
  /** Why the server sent us back to the door. @type {wire.Refused | null} */
  refusal = null;
  /** @type {wire.Goodbye | null} */
  goodbye = null;
  /** @type {Table | null} */
  table = null;
  /** @type {wire.Tables | null} */
  lobby = null;
  /** All the copies of our table, as last sent. @type {wire.Party | null} */
  party = null;
  /** @type {wire.Lessons | null} */
  lessons = null;
  turn = new Turn(this);
  /** Called after every change, with the table's events if it was a state. */
  onchange = (/** @type {wire.TableEvent[]} */ _events) => {};

  /** The reply to our join, until the table's first state comes. @type {wire.Joined | null} */
  #joined = null;
  /** @type {wire.Chances | null} */
  #chances = null;
  /** @type {{ text: string, until: number }[]} */
  #notices = [];
  #tab = randomToken();
  #rejoining = false;
  /** Whether the password was typed just now, and not remembered from an earlier visit. */
  #typedPassword = false;
  /** Whether our latest line of chat may still be on its way. */
  #saying = false;
  /** Whether we have asked to give up our seat. */
  #standingUp = false;
  #link = new Link(this);
  #saved;
  #isTv;

  /**
   * @param {Saved} saved
   * @param {{ isTv?: boolean }} [options] a TV takes any free name, and never gives up
   */
  constructor(saved, { isTv = false } = {}) {
    this.#saved = saved;
    this.#isTv = isTv;
    this.name = saved.get("name");
    if (!saved.get("token")) saved.set("token", randomToken());
  }

  /** Why the last attempt to reach the server failed, if it did. */
  get failure() {
    return this.#link.failure;
  }

  get seat() {
    return this.table?.seatOf(this.name);
  }

  /** Each player's chance of going through, while a stage's last hand is played at our table. */
  get chances() {
    const { name, round, phase } = this.table?.view ?? {};
    const sent = this.#chances;
    return phase === "playing" && sent?.table === name && sent?.round === round
      ? sent?.chances
      : undefined;
  }

  /** How the evening ended, once the host has closed it. */
  get ending() {
    return this.goodbye?.ending ?? this.party?.ending;
  }

  get notices() {
    return this.#notices.filter(({ until }) => performance.now() < until).map(({ text }) => text);
  }

  /** Go back to where this browser was, or else find out what the door should ask for. */
  start() {
    const place = this.#saved.get("place");
    const claim = this.#saved.get("claim");
    const name = claim || this.name;
    if (place && name) this.enter({ name, place, claim: Boolean(claim) });
    else this.showDoor();
  }

  /**
   * @param {object} request
   * @param {string} request.name
   * @param {Place} [request.place] names a table only on a return
   * @param {string} [request.password]
   * @param {boolean} [request.claim] ask the host for a name that another device has
   */
  enter({ name, place = { watch: false }, password, claim }) {
    if (password !== undefined) this.#saved.set("password", password);
    this.#typedPassword = password !== undefined;
    this.#saved.set("place", place);
    this.#saved.set("claim", claim ? name : "");
    this.name = name;
    this.#takeNameFromOtherTabs();
    this.goodbye = null;
    this.refusal = null;
    this.stage = claim ? "claiming" : "entering";
    this.#link.open();
    this.onchange([]);
  }

  /** @param {wire.Refused | null} [refusal] */
  showDoor(refusal = null) {
    if (this.stage === "claiming") this.#link.send({ type: "leave" }); // It withdraws the request.
    this.#stop("door");
    this.goodbye = null;
    this.refusal = refusal;
    if (!this.#isTv) this.#saved.set("place", null);
    if (!this.greeting || this.failure) this.#link.open();
    this.onchange([]);
  }

  /** @param {wire.Command} command */
  send(command) {
    if (this.online) this.#link.send(command);
    else this.notify("Not sent: the table is out of reach just now.");
  }

  /**
   * @param {string} text
   * @param {() => void} done is called once the server has the line, and otherwise never
   */
  say(text, done) {
    const chat = this.table?.chat;
    if (!chat || (this.#saying && chat.outgoing?.text === text)) return;
    chat.outgoing = { text, done };
    this.#saying = this.online;
    this.send({ type: "say", text });
  }

  /**
   * Sit or watch, here or at another table.
   * @param {{ table?: string, seat?: number, watch?: boolean, follow?: boolean }} where
   */
  join(where) {
    this.#standingUp = Boolean(where.watch);
    this.#saved.set("seatLost", "");
    this.#saved.set("place", { watch: false, ...this.#saved.get("place"), follow: where.follow });
    this.send({ type: "join", ...JOIN_OPTIONS, ...where });
  }

  /** @param {string} preset */
  openTable(preset) {
    this.send({ type: "open_table", ...JOIN_OPTIONS, preset });
  }

  /** Show a line for a few seconds. @param {string} text */
  notify(text) {
    this.#addNotice(text);
    this.onchange([]);
  }

  dropped() {
    this.online = false;
    this.#saying = false;
    this.onchange([]);
  }

  /** @param {wire.Message} message */
  receive(message) {
    switch (message.type) {
      case "pong":
        return;
      case "greeting":
        this.#greeted(message);
        break;
      case "welcome":
        this.#welcomed(message.name);
        break;
      case "joined":
        this.#joined = message;
        break;
      case "state":
        this.#updated(message);
        break;
      case "tables":
        this.lobby = message;
        break;
      case "party":
        this.party = message;
        break;
      case "chances":
        this.#chances = message;
        break;
      case "lessons":
        this.lessons = message;
        break;
      case "hint":
        this.turn.hinted(message);
        break;
      case "notice":
        if (this.stage !== "claiming") this.#addNotice(message.text);
        break;
      case "refused":
        this.turn.refused(message);
        this.#refused(message);
        break;
      case "goodbye":
        this.#dismissed(message);
        break;
    }
    const events = message.type === "state" ? (message.events ?? []) : [];
    this.onchange(events.filter((event) => !this.table?.chat.silences(event)));
  }

  /** @param {string} text */
  #addNotice(text) {
    const until = performance.now() + NOTICE_MS + text.length * READING_MS_PER_LETTER;
    const others = this.#notices.filter((notice) => notice.text !== text);
    this.#notices = [...others, { text, until }].slice(-MAX_NOTICES);
  }

  #takeNameFromOtherTabs() {
    this.#saved.set("tabs", { ...this.#saved.get("tabs"), [this.name]: this.#tab });
  }

  /** @param {wire.Greeting} greeting */
  #greeted(greeting) {
    // A different server is at this address, so nothing that we know of the table holds.
    if (greeting.server_id !== this.greeting?.server_id) {
      this.table = null;
      this.party = null;
    }
    this.greeting = greeting;
    this.online = false;
    if (this.stage === "door") {
      this.#link.close();
    } else if (!this.#isTv && this.#saved.get("tabs")[this.name] !== this.#tab) {
      // Another tab took the name while our link was down. Saying hello would take it back unasked.
      this.#dismissed({ type: "goodbye", code: "replaced", message: "" });
    } else if (greeting.needs_password && !this.#saved.get("password")) {
      this.showDoor();
    } else {
      if (this.stage === "inside") this.stage = "entering";
      this.#link.send({
        type: "hello",
        name: this.#isTv ? "TV" : this.name,
        token: this.#saved.get("token"),
        password: this.#saved.get("password") || undefined,
        claim: this.stage === "claiming",
        ...(this.#isTv && { suffix: 0, spectator: true }),
      });
    }
  }

  /** @param {string} name */
  #welcomed(name) {
    this.name = name;
    this.#saved.set("name", name);
    this.#saved.set("claim", "");
    this.#typedPassword = false;
    this.#takeNameFromOtherTabs();
    if (this.stage === "inside") return; // This welcome is the reply to a rename.
    this.stage = "inside";
    const place = this.#saved.get("place");
    this.#rejoining = Boolean(place?.table);
    // `since` marks a return, which leaves a player who was sitting out as they were.
    const since = this.#rejoining && !this.#isTv ? 0 : undefined;
    this.#link.send({ type: "join", ...JOIN_OPTIONS, since, ...place });
  }

  /** @param {wire.State} state */
  #updated(state) {
    const { view, events = [] } = state;
    const before = this.table?.view;
    const moved = before?.name !== view.name;
    const table = this.table && !moved ? this.table : new Table(view, new Chat(this.#saved));
    const joined = this.#joined;
    this.#joined = null;
    if (joined) {
      table.results.clear(); // Rounds may have passed while we were away.
      table.chat.catchUp(joined.chat ?? []);
    }
    this.table = table;
    table.update(state);
    for (const event of events) {
      if (event.type === "renamed" && event.old === this.name) this.#welcomed(event.new);
      const text = newsOf(event, this.name);
      // The ceremony says who the champion is.
      if (text && !(table.race && text === view.tournament?.headline)) this.#addNotice(text);
    }
    const held = !moved && before.seats.find(({ name }) => name === this.name);
    if (held && !this.seat && !this.#standingUp) {
      this.#saved.set("seatLost", whySeatWasLost(held, before, !this.online));
    } else if (this.seat && !held) {
      this.#saved.set("seatLost", "");
    }
    if (!this.seat) this.#standingUp = false;
    this.online = true;
    this.goodbye = null;
    this.#rejoining = false;
    if (this.#isTv) return;
    if (joined) this.turn.resume(joined.chosen);
    if (before && moved && this.seat && !table.race)
      this.#addNotice(`You are now at ${view.name}.`);
    const watch = !table.hasPlace(this.name);
    const follow = watch && this.#saved.get("place")?.follow;
    this.#saved.set("place", { table: view.name, watch, follow });
  }

  /** @param {wire.Refused} refusal */
  #refused(refusal) {
    const outside = this.stage !== "inside";
    if (this.#rejoining && refusal.code === "not_found") {
      this.#rejoining = false;
      const watch = this.#saved.get("place")?.watch;
      this.#link.send({ type: "join", ...JOIN_OPTIONS, watch });
    } else if (outside && refusal.code === "bad_password") {
      const changed = "The table’s password has changed. Ask the host for the new one.";
      this.showDoor(this.#typedPassword ? refusal : { ...refusal, message: changed });
    } else if (!this.online && (refusal.code === "paused" || this.#isTv)) {
      this.#link.retry();
    } else if (!this.online) {
      this.showDoor(refusal);
    } else {
      this.#saying = false;
      // A late answer needs no notice, because the table already shows what happened.
      if (refusal.code !== "stale" && refusal.code !== "not_asked")
        this.#addNotice(refusal.message);
    }
  }

  /** @param {wire.Goodbye} goodbye */
  #dismissed(goodbye) {
    this.goodbye = goodbye;
    if (goodbye.returns || this.#isTv) {
      this.#link.retry();
      return;
    }
    if (goodbye.code === "left") {
      const { standings = [] } = this.table?.view ?? {};
      this.goodbye = { ...goodbye, ending: { standings, unit: this.table?.unit } };
    }
    // After a closing, a reload goes back to the table, which shows the ending again.
    if (goodbye.code !== "replaced" && goodbye.code !== "closed") this.#saved.set("place", null);
    this.#stop("out");
  }

  /** @param {"door" | "out"} stage */
  #stop(stage) {
    this.#link.close();
    this.stage = stage;
    this.online = false;
    this.table = null;
  }
}
