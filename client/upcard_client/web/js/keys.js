// The terminal's keys, on a laptop.

/** @import { Player } from "./player.js" */

/** @type {Record<string, string>} */
const OPTION_KEYS = { split: "p", surrender: "r" };

/** @type {Record<string, string>} */
export const REACTION_KEYS = { "+": "clap", "=": "laugh", "!": "wow", "#": "ouch", "*": "luck" };

/** @type {[key: string, purpose: string, action: (player: Player) => void][]} */
export const SHORTCUTS = [
  ["c", "Ask the coach", (player) => player.askForHint()],
  ["u", "Take your bet back", (player) => player.takeBackBet()],
  ["t", "Chat", (player) => player.open("chat")],
  ["i", "Scores", (player) => player.toggle("scores")],
  ["l", "Tables", (player) => player.toggle("tables")],
  ["o", "Sit out, or come back", (player) => player.toggleSittingOut()],
  ["w", "Watch, or sit down", (player) => player.toggleWatching()],
  ["m", "Menu", (player) => player.toggle("menu")],
  ["?", "Help", (player) => player.toggle("help")],
  ["q", "Leave the table", (player) => player.leave()],
];

/** An option's key: its first letter, unless the terminal has another. @param {string} option */
export function keyFor(option) {
  return OPTION_KEYS[option] ?? option.charAt(0).toLowerCase();
}

/**
 * @param {Player} player
 * @param {KeyboardEvent} event
 */
export function onKey(player, event) {
  const target = /** @type {Element} */ (event.target);
  if (!player.session.table || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") {
    player.open(null);
    return;
  }
  if (target.matches("input[type=text]") || !player.saved.get("shortcuts")) return;
  if (["Enter", " "].includes(event.key) && target.matches("button, a, input")) return;
  if (editStake(player, event.key) || (!event.repeat && act(player, event))) {
    event.preventDefault();
    player.draw();
  }
}

/**
 * @param {Player} player
 * @param {string} key
 */
function editStake({ stake }, key) {
  if (!stake) return false;
  if (/^[\d.,-]$/.test(key)) stake.type(key);
  else if (key === "Backspace") stake.erase();
  else if (key === "ArrowUp" || key === "ArrowRight") stake.step(1);
  else if (key === "ArrowDown" || key === "ArrowLeft") stake.step(-1);
  else return false;
  return true;
}

/**
 * @param {Player} player
 * @param {KeyboardEvent} event
 */
function act(player, event) {
  // On a Cyrillic or Greek layout, a key goes by its Latin letter.
  const foreign = /^\p{L}$/u.test(event.key) && !/[a-z]/i.test(event.key);
  const key = (foreign ? event.code.replace("Key", "") : event.key).toLowerCase();
  const answers = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".answers button")]);
  const answer = answers.find((button) =>
    button.getAttribute("aria-keyshortcuts")?.toLowerCase().split(" ").includes(key),
  );
  const shortcut = SHORTCUTS.find(([letter]) => letter === key);
  const reaction = REACTION_KEYS[key];
  if (answer) answer.click();
  else if (shortcut) shortcut[2](player);
  else if (reaction) player.react(reaction);
  else return false;
  return true;
}
