// What the browser remembers between visits. Where storage is forbidden, it lasts for the visit.

/** @typedef {{ table?: string, watch: boolean, follow?: boolean }} Place */

const DEFAULTS = {
  token: "",
  name: "",
  password: "",
  /** The table that a reload goes back to. It is null after leaving. */
  place: /** @type {Place | null} */ (null),
  /** The name that the host is being asked for. */
  claim: "",
  /** Why the table took our seat away, until we ask for another. */
  seatLost: "",
  /** For each name, the tab that last signed in under it. */
  tabs: /** @type {Record<string, string>} */ ({}),
  /** The last bet, and the table and rules at which it was placed. */
  bet: 0,
  betAt: "",
  /** Whom we picked to win the tournament that is running. */
  champion: "",
  /** What the host's link was traded for. It opens nothing once that server has stopped. */
  hostPass: /** @type {import("./protocol.js").HostPass & { server: string } | null} */ (null),
  learnt: /** @type {string[]} */ ([]),
  muted: /** @type {string[]} */ ([]),
  muteAll: false,
  tips: true,
  sound: false,
  vibration: false,
  fourColour: false,
  shortcuts: true,
};

/** Each tab has its own copy of these. A new tab starts from the latest of any. */
const PER_TAB = ["name", "place", "claim", "seatLost"];

/** @typedef {typeof DEFAULTS} Values */

export class Saved {
  #prefix;
  /** @type {Partial<Values>} */
  #unstored = {};

  /** @param {string} role keeps a player's values apart from a TV's */
  constructor(role) {
    this.#prefix = `upcard:${new URL(".", location.href).pathname}:${role}:`;
  }

  /**
   * @template {keyof Values} K
   * @param {K} key
   * @returns {Values[K]}
   */
  get(key) {
    if (key in this.#unstored) return /** @type {Values[K]} */ (this.#unstored[key]);
    try {
      const item = this.#prefix + key;
      const stored = sessionStorage.getItem(item) ?? localStorage.getItem(item);
      return JSON.parse(stored ?? "null") ?? DEFAULTS[key];
    } catch {
      return DEFAULTS[key];
    }
  }

  /**
   * @template {keyof Values} K
   * @param {K} key
   * @param {Values[K]} value
   */
  set(key, value) {
    try {
      if (PER_TAB.includes(key)) sessionStorage.setItem(this.#prefix + key, JSON.stringify(value));
      localStorage.setItem(this.#prefix + key, JSON.stringify(value));
      delete this.#unstored[key];
    } catch {
      this.#unstored[key] = value;
    }
  }
}

/** `randomUUID` would do, but a page on plain http does not have it. */
export function randomToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
