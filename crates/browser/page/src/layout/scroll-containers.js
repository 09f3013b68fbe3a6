// Finds scroll containers.

import { findClosest, getParent, isPageRoot } from '../dom/tree.js';

/** @type {(el: Element, style: CSSStyleDeclaration) => boolean} */
export function isScrollContainer(el, style) {
  // One axis is much cheaper to read than both, and is `visible` only if neither scrolls.
  if (style.overflowY === 'visible' || isPageRoot(el) || !/auto|scroll/.test(style.overflow)) return false;
  return el.scrollHeight > el.clientHeight + 4 || el.scrollWidth > el.clientWidth + 4;
}

/** @param {Element} el */
export const findScrollContainer = (el) =>
  findClosest(getParent(el), (ancestor) => isScrollContainer(ancestor, getComputedStyle(ancestor)));

/** @param {Element} el */
export const isScrolled = (el) => !isPageRoot(el) && (el.scrollTop !== 0 || el.scrollLeft !== 0);
