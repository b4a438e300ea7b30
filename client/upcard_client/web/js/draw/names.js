// People's names, which a page translator must leave alone.

import { h } from "../dom.js";

/**
 * A last word or number is a part of its own, so that it still shows when the name is cut short.
 * @param {string} name
 */
export function nameOf(name) {
  const parts = name.match(/^(.+?)( \S+|\d+)$/)?.slice(1) ?? [name];
  return h("bdi.name", { translate: "no" }, ...parts.map((part) => h("span", {}, part)));
}

/**
 * A sentence in which each of these names is marked as one.
 * @param {string} text
 * @param {string[]} names
 * @returns {import("../dom.js").Child[]}
 */
export function withNames(text, names) {
  for (const name of [...names].sort((a, b) => b.length - a.length)) {
    const start = ` ${text.replace(/[.,:]( |$)/g, " $1")} `.indexOf(` ${name} `);
    if (start < 0) continue;
    const [before, after] = [text.slice(0, start), text.slice(start + name.length)];
    const marked = h("bdi", { key: name, translate: "no" }, name);
    return [...withNames(before, names), marked, ...withNames(after, names)];
  }
  return [text];
}

/** A disc with a name's first letter, in a colour made from the name. @param {string} name */
export function avatar(name) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 47 + (letter.codePointAt(0) ?? 0)) % 360, 7);
  const props = { "aria-hidden": "true", translate: "no", "--hue": hue };
  return h("span.avatar", props, letters[0]?.toUpperCase());
}
