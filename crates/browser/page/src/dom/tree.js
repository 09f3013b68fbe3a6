// The flat tree, across open and closed shadow roots.

import { sendSignal } from '../bridge/signal.js';
import { findElementsByIds, getAttribute, getTagName, isElement, matchesSelector, parentNodeGetter } from './native.js';
import { computeOncePerPass, onPassStart } from './pass-cache.js';

export const NODES_PER_HEARTBEAT = 2000;
/** @type {WeakMap<Node, ShadowRoot>} */
const closedRoots = new WeakMap();

let visitedNodeCount = 0;
onPassStart(() => (visitedNodeCount = 0));

/** @param {ShadowRoot} root */
export function registerClosedShadowRoot(root) {
  closedRoots.set(root.host, root);
}

/** @param {Element} el */
const hasClosedShadowRoot = (el) => closedRoots.has(el);

/** @param {Node} node */
export function getShadowRoot(node) {
  const open = /** @type {Element} */ (node).shadowRoot;
  return open && open instanceof ShadowRoot ? open : closedRoots.get(node);
}

/**
 * @param {Node} node
 * @returns {Node[]}
 */
export function getChildNodes(node) {
  // Every long traversal calls this. Without a heartbeat, Rust would report the page as hung.
  if (++visitedNodeCount % NODES_PER_HEARTBEAT === 0) sendSignal({ type: 'working' });
  const tag = getTagName(/** @type {Element} */ (node));
  const children = tag === 'slot' && node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (children.length > 0) return children;
  if (tag === 'form') return [...Reflect.get(Node.prototype, 'childNodes', node)];
  for (let child = (getShadowRoot(node) ?? node).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** @param {Node} node */
export function getChildElements(node) {
  return getChildNodes(node).filter(isElement);
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function getParent(node) {
  const parent = parentNodeGetter.call(node);
  if (!parent || !isElement(parent)) return parent instanceof ShadowRoot ? parent.host : null;
  const slots = getShadowRoot(parent)?.querySelectorAll('slot');
  if (!slots) return parent;
  return (
    /** @type {Element} */ (node).assignedSlot ??
    [...slots].find((slot) => slot.assignedNodes().includes(node)) ??
    parent
  );
}

/**
 * The nearest of `el` and its ancestors that satisfies `predicate`.
 * @param {Element | null} el
 * @param {(el: Element) => unknown} predicate
 */
export function findClosest(el, predicate) {
  while (el && !predicate(el)) el = getParent(el);
  return el;
}

/** @type {(el: Element | null, ancestor: Element) => boolean} */
export const isWithin = (el, ancestor) => findClosest(el, (current) => current === ancestor) !== null;

/**
 * @param {Element} el
 * @param {string} selector
 */
export function hasAncestorMatching(el, selector) {
  for (let ancestor = getParent(el); ancestor; ancestor = getParent(ancestor)) {
    if (matchesSelector(ancestor, selector)) return true;
  }
  return false;
}

/**
 * Stops at the first ancestor already in `set`, so nothing else may add to `set`.
 * @type {(set: Set<Element>, el: Element | null) => void}
 */
export function addWithAncestors(set, el) {
  for (; el && !set.has(el); el = getParent(el)) set.add(el);
}

/**
 * The elements that are not inside another of `elements`.
 * @param {Iterable<Element>} elements
 */
export function filterOutermost(elements) {
  const all = new Set(elements);
  return [...all].filter((el) => !findClosest(getParent(el), (ancestor) => all.has(ancestor)));
}

/**
 * The topmost element at a point of the viewport.
 * @param {Point} point
 */
export function getElementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = getShadowRoot(hit)?.elementFromPoint(x, y)) && inner !== hit && isWithin(inner, hit);)
    hit = inner;
  return hit;
}

/**
 * The event's target, also inside a closed shadow root.
 * @param {MouseEvent} event
 */
export function getEventTarget(event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return null;
  return hasClosedShadowRoot(target) ? getElementAt({ x: event.clientX, y: event.clientY }) : target;
}

export function getFocusedElement() {
  let focused = document.activeElement;
  for (let inner; focused && (inner = getShadowRoot(focused)?.activeElement);) focused = inner;
  return focused === document.body && !document.body?.isContentEditable ? null : focused;
}

/** The target of the focused element's aria-activedescendant, or else the focused element. */
export function getActiveDescendant() {
  const focused = getFocusedElement();
  const [option] = focused ? findElementsByIds(focused, getAttribute(focused, 'aria-activedescendant') ?? '') : [];
  return option ?? focused;
}

/** @param {Element} el */
export const listSubtree = (el) => [el, ...el.getElementsByTagName('*')];

const SMALL_TREE_ELEMENTS = 500;

/** @param {Element} el */
export const isSmallTree = (el) => !Element.prototype.getElementsByTagName.call(el, '*')[SMALL_TREE_ELEMENTS];

/** @type {(a: Element, b: Element) => number} */
export const compareDocumentOrder = (a, b) =>
  a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

export const getPageRoots = computeOncePerPass(() => ({ root: document.documentElement, body: document.body }));

/** @param {Element} el */
export function isPageRoot(el) {
  const { root, body } = getPageRoots();
  return el === root || el === body;
}

/** @type {(a: Element, b: Element) => boolean} */
export const hasSameTagAndClass = (a, b) => a.localName === b.localName && a.classList[0] === b.classList[0];
