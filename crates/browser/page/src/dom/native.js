// DOM accessors that a page cannot shadow: a form exposes its fields as properties, by name.

export const { ELEMENT_NODE, TEXT_NODE } = Node;
/** Global lookups are slow, because each one checks the page's named elements. */
export const { Element: NativeElement, getComputedStyle: nativeStyleOf } = window;

/** A form field named `parentNode` would otherwise cause an infinite loop. */
export const parentNodeGetter = /** @type {() => Node | null} */ (
  Object.getOwnPropertyDescriptor(Node.prototype, 'parentNode')?.get
);

const textContentGetter = /** @type {() => string} */ (
  Object.getOwnPropertyDescriptor(Node.prototype, 'textContent')?.get
);

const { getAttribute: nativeGetAttribute, matches: nativeMatches } = Element.prototype;
export const nativeCheckVisibility = Element.prototype.checkVisibility;
export const nativeGetAttributeNames = Element.prototype.getAttributeNames;

/**
 * @param {Node} node
 * @returns {node is Element}
 */
export function isElement(node) {
  return node instanceof NativeElement;
}

/**
 * `textContent`, which a form's field of that name would shadow.
 * @param {Element} el
 */
export const getTextContent = (el) => textContentGetter.call(el);

/**
 * `localName`, which a form's field of that name would shadow.
 * @param {Element} el
 */
export function getTagName(el) {
  const tag = el.localName;
  return typeof tag === 'string' ? tag : 'form';
}

/**
 * `getAttribute`, which a form's field of that name would shadow.
 * @param {Element} el
 * @param {string} name
 */
export function getAttribute(el, name) {
  return nativeGetAttribute.call(el, name);
}

/**
 * `matches`, which a form's field of that name would shadow.
 * @param {Element} el
 * @param {string} selector
 */
export function matchesSelector(el, selector) {
  return nativeMatches.call(el, selector);
}

/** @param {Element} el */
export function getTreeRoot(el) {
  return /** @type {Document | ShadowRoot | Element} */ (Node.prototype.getRootNode.call(el));
}

/**
 * @param {Element} el
 * @param {string} ids Space-separated ids, resolved in the tree root of `el`.
 */
export function findElementsByIds(el, ids) {
  const root = getTreeRoot(el);
  /** @param {string} id */
  const find = (id) =>
    root instanceof Element
      ? Element.prototype.querySelector.call(root, `#${CSS.escape(id)}`)
      : root.getElementById(id);
  return (ids.match(/\S+/g) ?? []).flatMap((id) => find(id) ?? []);
}

/**
 * Several times faster than a list's iterator.
 * @type {(all: Element[], list: ArrayLike<Element>) => void}
 */
export function pushAll(all, list) {
  for (let index = 0, { length } = list; index < length; index++) all.push(list[index]);
}
