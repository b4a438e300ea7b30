// A websocket that reconnects by itself. A phone drops sockets without a close event, so a socket
// that does not answer a ping counts as closed, and a page that wakes sends a ping at once.

/** @import { Command, Message } from "./protocol.js" */

const QUIET_MS = 3000;
const REPLY_MS = 4000;
const REPLY_ON_WAKING_MS = 700;
const FIRST_RETRY_MS = 150;
const LONGEST_RETRY_MS = 2000;

export class Link {
  /**
   * Why the last socket failed: the server is `away`, or it serves pages but sockets are `blocked`.
   * @type {"away" | "blocked" | null}
   */
  failure = null;
  /** Whether the server has answered over HTTP since a socket last worked. It sent this page. */
  #answersHttp = true;
  /** @type {WebSocket | null} */
  #socket = null;
  #wanted = false;
  #failures = 0;
  #timer = 0;
  #listener;

  /** @param {{ receive(message: Message): void, dropped(): void }} listener */
  constructor(listener) {
    this.#listener = listener;
    const wake = () => this.#wake();
    for (const type of ["visibilitychange", "resume"]) document.addEventListener(type, wake);
    for (const type of ["pageshow", "online"]) window.addEventListener(type, wake);
  }

  /** Connect afresh, and stay connected until `close`. */
  open() {
    this.close();
    this.#wanted = true;
    const url = new URL(".", location.href).href.replace(/^http/, "ws");
    const socket = new WebSocket(url, "upcard.v2.json");
    this.#socket = socket;
    socket.onclose = () => this.retry();
    socket.onmessage = ({ data }) => {
      const message = /** @type {Message} */ (JSON.parse(data));
      if (message.type === "state") this.#failures = 0;
      this.failure = null;
      this.#answersHttp = false;
      this.#after(QUIET_MS, () => this.#ping(REPLY_MS));
      this.#listener.receive(message);
    };
    this.#after(REPLY_MS, () => this.retry());
  }

  close() {
    this.#wanted = false;
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onclose = null;
      this.#socket.onmessage = null;
      this.#socket.close();
      this.#socket = null;
    }
  }

  /** Give this socket up, and open another soon. */
  retry() {
    this.close();
    this.#wanted = true;
    const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    this.#after(delay, () => this.open());
    this.failure = this.#answersHttp ? "blocked" : "away";
    this.#tryHttp();
    this.#listener.dropped();
  }

  /** @param {Command} command */
  send(command) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(command));
  }

  async #tryHttp() {
    const reply = await fetch("healthz", { signal: AbortSignal.timeout(REPLY_MS) }).catch(() => {});
    this.#answersHttp = Boolean(this.failure && reply?.ok);
  }

  #wake() {
    if (!this.#wanted || document.hidden) return;
    this.#failures = 0;
    if (!this.#socket) this.open();
    else if (this.#socket.readyState !== WebSocket.CONNECTING) this.#ping(REPLY_ON_WAKING_MS);
  }

  /** @param {number} timeout */
  #ping(timeout) {
    this.send({ type: "ping" });
    this.#after(timeout, () => this.retry());
  }

  /**
   * @param {number} delay
   * @param {() => void} action
   */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }
}
