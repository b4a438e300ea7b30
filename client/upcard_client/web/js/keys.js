// The terminal's keys, on a laptop.

/** @import { App } from "./player.js" */

/** @type {Record<string, string>} */
const OPTION_KEYS = { split: "p", surrender: "r" };

/** @type {Record<string, string>} */
export const REACTION_KEYS = { "+": "clap", "=": "laugh", "!": "wow", "#": "ouch", "*": "luck" };

/** @type {[key: string, purpose: string, action: (app: App) => void][]} */
export const SHORTCUTS = [
  ["t", "Chat", (app) => app.open("chat")],
  ["i", "Scores", (app) => app.toggle("scores")],
  ["l", "Tables", (app) => app.toggle("tables")],
  ["o", "Sit out, or come back", (app) => app.toggleSittingOut()],
  ["w", "Watch, or sit down", (app) => app.toggleWatching()],
  ["m", "Menu", (app) => app.toggle("menu")],
  ["?", "Help", (app) => app.toggle("help")],
  ["q", "Leave the table", (app) => app.leave()],
];

/** An option's key: its first letter, unless the terminal has another. @param {string} option */
export function keyFor(option) {
  return OPTION_KEYS[option] ?? option.charAt(0).toLowerCase();
}

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
export function onKey(app, event) {
  const target = /** @type {Element} */ (event.target);
  if (!app.session.table || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") {
    app.open(null);
    return;
  }
  if (target.matches("input") || !app.saved.get("shortcuts")) return;
  if (["Enter", " "].includes(event.key) && target.matches("button, a, summary")) return;
  if (editStake(app, event.key) || (!event.repeat && act(app, event))) {
    event.preventDefault();
    app.draw();
  }
}

/**
 * @param {App} app
 * @param {string} key
 */
function editStake({ stake, session }, key) {
  if (!stake || session.turn.chosen !== undefined) return false;
  if (/^[\d.,-]$/.test(key)) stake.type(key);
  else if (key === "Backspace") stake.erase();
  else if (key === "ArrowUp" || key === "ArrowRight") stake.step(1);
  else if (key === "ArrowDown" || key === "ArrowLeft") stake.step(-1);
  else return false;
  return true;
}

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
function act(app, event) {
  // On a Cyrillic or Greek layout, a key goes by its Latin letter.
  const foreign = /^\p{L}$/u.test(event.key) && !/[a-z]/i.test(event.key);
  const key = (foreign ? event.code.replace("Key", "") : event.key).toLowerCase();
  const button = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}" i]`);
  const shortcut = SHORTCUTS.find(([letter]) => letter === key);
  const reaction = REACTION_KEYS[key];
  if (button instanceof HTMLElement) button.click();
  else if (shortcut) shortcut[2](app);
  else if (reaction) app.react(reaction);
  else return false;
  return true;
}
