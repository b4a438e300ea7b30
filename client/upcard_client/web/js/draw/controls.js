// Fields, buttons and switches.

import { h } from "../dom.js";

/**
 * @param {string} label
 * @param {Record<string, unknown>} props
 */
export function field(label, props) {
  const plain = {
    type: "text",
    required: true,
    maxlength: 200,
    autocomplete: "off",
    spellcheck: "false",
  };
  return h("label.field", { key: label }, h("span", {}, label), h("input", { ...plain, ...props }));
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => void} onclick
 * @param {string} [look]
 * @param {string} [shortcut] the key that presses it
 */
export function button(label, onclick, look = "soft", shortcut) {
  const props = { key: label, type: "button", "aria-keyshortcuts": shortcut, onclick };
  return h(`button.${look}`, props, label);
}

/**
 * @param {string} label
 * @param {boolean} on
 * @param {() => void} onclick
 */
export function toggle(label, on, onclick) {
  return h(
    "button.switch",
    { key: label, role: "switch", "aria-checked": `${on}`, onclick },
    label,
  );
}
