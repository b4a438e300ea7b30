// The page's one rule for taps: a button takes a tap only if it had already been under the finger
// for a moment when the finger came down. So neither the second half of a double tap, nor a tap
// that was on its way when the page changed, presses a button that the player never saw there.
// A key presses its button with `click()`, and so obeys the same rule.

const REACTION_MS = 400;
/** A button sinks by a little while it is pressed. */
const SLACK_PIXELS = 3;

/** Where the buttons have lately been. @type {{ until: number, boxes: Map<Element, DOMRect> }[]} */
let layouts = [];
/** When the finger or mouse button that is down came down. @type {number | null} */
let downAt = null;

/** Call this before each drawing. */
export function noteButtons() {
  const until = performance.now();
  const buttons = [...document.querySelectorAll("button")];
  const boxes = new Map(buttons.map((button) => [button, button.getBoundingClientRect()]));
  layouts = [...layoutsSince(downAt ?? until), { until, boxes }];
}

/** The layouts at which a tap that began at this time may have been aimed. @param {number} time */
function layoutsSince(time) {
  return layouts.filter(({ until }) => until > time - REACTION_MS);
}

/**
 * Whether a button with this box was under the click. For a key, it only had to be on show.
 * @param {DOMRect | undefined} box
 * @param {MouseEvent} click
 */
function wasUnder(box, { detail, clientX, clientY }) {
  if (!box?.width) return false;
  const across = Math.max(box.left - clientX, clientX - box.right);
  const down = Math.max(box.top - clientY, clientY - box.bottom);
  return detail === 0 || Math.max(across, down) <= SLACK_PIXELS;
}

/** @param {MouseEvent} click */
function dropIfTooSoon(click) {
  const button = /** @type {Element} */ (click.target).closest("button");
  const began = (click.detail > 0 && downAt) || click.timeStamp;
  downAt = null;
  if (button && !layoutsSince(began).every(({ boxes }) => wasUnder(boxes.get(button), click))) {
    click.preventDefault();
    click.stopPropagation();
    button.animate({ opacity: [0.3, 1] }, REACTION_MS); // so that a deliberate tap is made again
  }
}

window.addEventListener("click", dropIfTooSoon, { capture: true });
window.addEventListener("pointerdown", (event) => {
  downAt = event.timeStamp;
});
window.addEventListener("pointercancel", () => {
  downAt = null;
});
