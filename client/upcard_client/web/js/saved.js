// What the browser remembers between visits. Where storage is forbidden, it lasts for the visit.

const DEFAULTS = {
  token: "",
  name: "",
  password: "",
  /** Where a reload goes back to. Null after leaving. */
  place: /** @type {{ table?: string, watch: boolean } | null} */ (null),
  /** The tab that last took the seat. */
  tab: "",
  bet: 0,
  learnt: /** @type {string[]} */ ([]),
  muted: /** @type {string[]} */ ([]),
  muteAll: false,
  tips: true,
  sound: false,
  vibration: false,
  fourColour: false,
  shortcuts: true,
};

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
      return JSON.parse(localStorage.getItem(this.#prefix + key) ?? "null") ?? DEFAULTS[key];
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
