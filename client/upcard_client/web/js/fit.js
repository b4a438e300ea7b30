// Shrinks text that is too long for its place. How long a text is depends on the device's fonts,
// so it is measured as laid out. The stylesheet gives each place its height in `--lines`.

const SHRINK = 0.94;
const MAX_STEPS = 15;

/** Each element's surroundings when it was last fitted. @type {WeakMap<Element, string>} */
const fitted = new WeakMap();

/** Call this after each drawing. @param {string} selector the elements that may have `--lines` */
export function fitText(selector) {
  for (const element of document.querySelectorAll(selector)) {
    if (fitted.get(element) === surroundingsOf(element)) continue;
    shrinkToFit(/** @type {HTMLElement} */ (element));
    fitted.set(element, surroundingsOf(element));
  }
}

/** @param {Element} element */
function surroundingsOf({ parentElement: parent }) {
  return `${parent?.clientWidth} ${parent?.textContent}`;
}

/** A very long text ends up small and wrapped, in the same height. @param {HTMLElement} element */
function shrinkToFit(element) {
  element.style.fontSize = "";
  const style = getComputedStyle(element);
  const size = parseFloat(style.fontSize);
  const room = parseFloat(style.getPropertyValue("--lines")) * parseFloat(style.lineHeight);
  for (let step = 1; step <= MAX_STEPS && element.offsetHeight > room + 1; step++) {
    element.style.fontSize = `${size * SHRINK ** step}px`;
  }
}
