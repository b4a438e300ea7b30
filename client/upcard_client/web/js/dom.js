// Drawing functions describe elements with `h`, and `render` makes the document match. An element
// that stays is kept, so it holds its focus, and its entrance is animated only once. Text only
// ever becomes text nodes.

/**
 * @typedef {{ tag: string, props: Record<string, unknown>, children: (VNode | string)[] }} VNode
 * @typedef {VNode | string | false | null | undefined} Child
 * @typedef {Child | Child[]} Children
 * @typedef {{ child: VNode | string, node: ChildNode }} Drawn
 */

const SVG = "http://www.w3.org/2000/svg";

/** What was last drawn in each element. @type {WeakMap<Element, Drawn[]>} */
const drawn = new WeakMap();

/**
 * Describe an element. Props are attributes, except for `key` (its identity among its siblings),
 * `on...` (handlers), `--...` (CSS variables) and `is` (classes to switch on).
 * @param {string} selector such as `button.primary`
 * @param {Record<string, unknown>} [props]
 * @param {Children[]} children
 * @returns {VNode}
 */
export function h(selector, { is = {}, ...props } = {}, ...children) {
  const [tag = "div", ...classes] = selector.split(".");
  for (const [name, on] of Object.entries(/** @type {object} */ (is))) if (on) classes.push(name);
  return {
    tag,
    props: { key: selector, class: classes.join(" ") || null, ...props },
    children: present(children),
  };
}

/**
 * Make an element's children match. A page translator swaps our text nodes for its own, so this
 * goes by what it drew last and not by the document, and leaves unchanged children as they are.
 * @param {Element} parent
 * @param {Children[]} children
 */
export function render(parent, ...children) {
  const before = drawn.get(parent) ?? [];
  const spare = [...before];
  const after = present(children).map((child) => {
    const at = spare.findIndex((old) => keyOf(old.child) === keyOf(child));
    const [old] = at < 0 ? [] : spare.splice(at, 1);
    const node = old?.node ?? create(child, parent);
    if (typeof child !== "string" && child !== old?.child) {
      update(/** @type {HTMLElement} */ (node), child, /** @type {VNode} */ (old?.child));
    }
    return { child, node };
  });
  drawn.set(parent, after);
  const nodes = after.map(({ node }) => node);
  const isInPlace = (/** @type {Node} */ node, /** @type {number} */ index) =>
    node === before[index]?.node && (node instanceof Text || parent.contains(node));
  if (nodes.length === before.length && nodes.every(isInPlace)) return;
  // Remove first: moving an element would restart its animation.
  for (const node of [...parent.childNodes]) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A form's submit handler, which is given the text of its fields.
 * @param {(fields: Record<string, string>) => void} action
 */
export function submitting(action) {
  return (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    action(Object.fromEntries([...new FormData(form)].map(([k, v]) => [k, String(v)])));
  };
}

/** @param {VNode | string} child */
function keyOf(child) {
  return typeof child === "string" ? `text ${child}` : `${child.tag} ${child.props.key}`;
}

/** @param {Children[]} children */
function present(children) {
  return /** @type {(VNode | string)[]} */ (children.flat().filter(Boolean));
}

/**
 * @param {VNode | string} child
 * @param {Element} parent
 */
function create(child, parent) {
  if (typeof child === "string") return document.createTextNode(child);
  return child.tag === "svg" || parent.namespaceURI === SVG
    ? document.createElementNS(SVG, child.tag)
    : document.createElement(child.tag);
}

/**
 * @param {HTMLElement} element
 * @param {VNode} vnode
 * @param {VNode} [before]
 */
function update(element, vnode, before) {
  for (const name of Object.keys({ ...before?.props, ...vnode.props })) {
    const value = vnode.props[name];
    if (name === "key" || value === before?.props[name]) continue;
    if (name.startsWith("on")) Reflect.set(element, name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
    else if (value === false || value === null || value === undefined)
      element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  render(element, vnode.children);
}
