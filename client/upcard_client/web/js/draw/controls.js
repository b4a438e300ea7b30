// Fields, buttons, switches and the rows of a list.

import { h, submitting } from "../dom.js";
import { nameOf } from "./names.js";

/** @import { Child, Children } from "../dom.js" */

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
 * One field, with its button beside it.
 * @param {Child} input
 * @param {string} verb
 * @param {(fields: Record<string, string>) => void} send
 */
export function inlineForm(input, verb, send) {
  const props = { key: verb, onsubmit: submitting(send) };
  return h("form.inline", props, input, h("button.soft", {}, verb));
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
  const props = { key: label, role: "switch", "aria-checked": `${on}`, onclick };
  return h("button.switch", props, label);
}

/**
 * @param {string} name
 * @param {Children} about
 * @param {Child[]} actions
 */
export function row(name, about, ...actions) {
  return h("li", { key: name }, h("div", {}, nameOf(name), h("p.quiet", {}, about)), actions);
}

/** Words for a screen reader alone. @param {string} text */
export function spoken(text) {
  return h("span.visually-hidden", {}, text);
}

/**
 * A row's button, which tells a screen reader what it is for.
 * @param {string} verb
 * @param {string} what
 * @param {() => void} onclick
 */
export function action(verb, what, onclick) {
  return h("button.soft", { key: verb, "aria-label": `${verb} ${what}`, onclick }, verb);
}
