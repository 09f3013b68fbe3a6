// The known tree roots (the document and its shadow roots), and queries across them.

import { getTagName, matchesSelector, pushAll } from './native.js';
import { computeOncePerPass } from './pass-cache.js';
import { addWithAncestors, getChildElements } from './tree.js';

const SMALL_PAGE_ELEMENTS = 1500;
const HUGE_PAGE_ELEMENTS = 50_000;
/** @type {Set<Document | ShadowRoot>} */
const treeRoots = new Set();
let elementCount = 0;

/**
 * Returns false if `root` was already known.
 * @param {Document | ShadowRoot} root
 */
export function addTreeRoot(root) {
  if (treeRoots.has(root)) return false;
  treeRoots.add(root);
  return true;
}

export const getTreeRootCount = () => treeRoots.size;

export const listTreeRoots = () => [...treeRoots];

/** Also drops the roots that were disconnected. */
export function updateElementCount() {
  elementCount = document.getElementsByTagName('*').length;
  for (const root of treeRoots) {
    if (!root.isConnected) treeRoots.delete(root);
    else if (root !== document) elementCount += root.querySelectorAll('*').length;
  }
}

export const isSmallPage = () => elementCount <= SMALL_PAGE_ELEMENTS;

export const isHugePage = () => elementCount > HUGE_PAGE_ELEMENTS;

/**
 * Every element that matches, in the document and its known shadow roots.
 * @param {string} selector
 */
export function selectAll(selector) {
  /** @type {Element[]} */
  const all = [];
  for (const root of treeRoots) pushAll(all, root.querySelectorAll(selector));
  return all;
}

/**
 * The elements under which the flat tree differs from the markup.
 * @type {() => ReadonlySet<Element>}
 */
export const getShadowAncestors = computeOncePerPass(() => {
  /** @type {Set<Element>} */
  const ancestors = new Set();
  for (const root of treeRoots) {
    if (root instanceof ShadowRoot)
      for (const el of [root.host, ...root.querySelectorAll('slot')]) addWithAncestors(ancestors, el);
  }
  return ancestors;
});

/**
 * The elements inside the scopes, in document order.
 * @type {(scopes: Element[], withScopes: boolean, selector?: string) => Element[]}
 */
export function listElementsIn(scopes, withScopes, selector = '*') {
  /** @type {Element[]} */
  const all = [];
  /** @param {Element} el */
  const visit = (el) => {
    if (selector === '*' || matchesSelector(el, selector)) all.push(el);
    if (getShadowAncestors().has(el)) getChildElements(el).forEach(visit);
    else pushAll(all, Element.prototype.querySelectorAll.call(el, selector));
  };
  (withScopes ? scopes : scopes.flatMap(getChildElements)).forEach(visit);
  return all;
}

/**
 * The elements that satisfy `predicate`, in document order. Skips the subtree of one that does not.
 * @type {(roots: Element[], predicate: (el: Element) => boolean) => Element[]}
 */
export function collectWhile(roots, predicate) {
  /** @type {Element[]} */
  const elements = [];
  /** @param {Element} el */
  const visit = (el) => {
    if (!predicate(el)) return;
    elements.push(el);
    if (getShadowAncestors().has(el) || getTagName(el) === 'form') return getChildElements(el).forEach(visit);
    for (let child = el.firstElementChild; child; child = child.nextElementSibling) visit(child);
  };
  roots.forEach(visit);
  return elements;
}
