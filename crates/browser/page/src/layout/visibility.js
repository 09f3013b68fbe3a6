// Whether an element is visible to a user.

import { getDropdownSelect, isRestylableInput } from '../dom/fields.js';
import { ROW_SELECTOR } from '../dom/markup.js';
import { matchesSelector } from '../dom/native.js';
import { computeOncePerPass, memoizePerPass } from '../dom/pass-cache.js';
import { findRulesSetting, getStyle, isOutOfFlow } from '../dom/styles.js';
import { findClosest, getFocusedElement, getPageRoots, getParent, isPageRoot } from '../dom/tree.js';
import { getViewport } from './geometry.js';
import { findScrollContainer, isScrolled } from './scroll-containers.js';
import { getLinearTransform } from './transforms.js';

export const CHECK_VISIBILITY = Object.freeze({ visibilityProperty: true });
export const CHECK_VISIBILITY_AND_OPACITY = Object.freeze({ visibilityProperty: true, opacityProperty: true });

/**
 * Whether the element hides its whole subtree. `visibility` does not, because a child may override it.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} [box]
 */
export function hidesSubtree(el, style, box) {
  if (!el.checkVisibility()) return style.display !== 'contents' || !hasRenderedParent(el);
  if (isPageRoot(el)) return false;
  if (style.opacity === '0' && !isTransparentButUsable(el, style)) return true;
  return isClippedOrOffPage(el, style, box ?? el.getBoundingClientRect());
}

/**
 * Whether a rendered element is fully clipped, or outside the scrollable area.
 * @type {(el: Element, style: CSSStyleDeclaration, box: DOMRect) => boolean}
 */
export function isClippedOrOffPage(el, style, box) {
  const { x, y, width, height } = box;
  if (isPageRoot(el)) return false;
  if ((width <= 1 || height <= 1) && clipsAllContent(el, style, box)) return true;
  const viewport = getViewport();
  const isBefore = x + width <= 0 || y + height <= 0;
  if (width === 0 || height === 0 || (!isBefore && x < viewport.right && y < viewport.bottom)) return false;
  const { position } = style;
  if (position === 'fixed') return /** @type {HTMLElement} */ (el).offsetParent === null;
  if (position !== 'absolute' || !isBefore) return false;
  // A right-to-left page scrolls to negative coordinates.
  const rtlOverflow =
    getStyle(getPageRoots().root).direction === 'rtl' ? getPageRoots().root.scrollWidth - viewport.right : 0;
  const isOffPage = x + width + scrollX + rtlOverflow <= 0 || y + height + scrollY <= 0;
  return isOffPage && !findClosest(el, isScrolled) && !isInFlippedScrollContainer(el);
}

/**
 * The content of a rotated or mirrored scroll container may extend past the page's origin.
 * @param {Element} el
 */
function isInFlippedScrollContainer(el) {
  const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (el);
  const scrollContainer = offsetLeft + offsetWidth > 0 && offsetTop + offsetHeight > 0 && findScrollContainer(el);
  if (!scrollContainer) return false;
  const { a, b, c, d } = getLinearTransform(scrollContainer);
  return Math.min(a, b, c, d) < 0;
}

/** @param {Element} el */
function hasRenderedParent(el) {
  const boxed = findClosest(el, (ancestor) => getComputedStyle(ancestor).display !== 'contents');
  return boxed !== null && boxed.checkVisibility();
}

/**
 * True for native controls over a custom drawing, controls that appear on hover, and elements that are fading in.
 * @type {(el: Element, style: CSSStyleDeclaration) => boolean}
 */
function isTransparentButUsable(el, style) {
  if (style.pointerEvents === 'none') return false;
  if (isRestylableInput(el) || el instanceof HTMLSelectElement || el === getFocusedElement()) return true;
  if (el.getAnimations().some((animation) => animation.playState === 'running')) return true;
  /** @param {string} selector */
  const containsMatch = (selector) => matchesSelector(el, selector) || el.querySelector(selector) !== null;
  if (el.parentElement?.closest(ROW_SELECTOR) && containsMatch('a[href],button')) return true;
  return containsMatch('button,[role=button]') && matchesSelector(el, getHoverRevealSelector());
}

/** A selector for the elements whose opacity changes on hover. */
const getHoverRevealSelector = computeOncePerPass(() => {
  const hovered = findRulesSetting('opacity')
    .rules.map(({ selector }) => selector)
    .filter((selector) => selector.includes(':hover'));
  // A bare `button:hover` is a general style, and reveals no specific element.
  const specific = hovered.filter((selector) => /[.#[]/.test(selector));
  return `:is(${specific.join(',').replaceAll(':hover', ':is(*)')})`;
});

/** @type {(el: Element, style: CSSStyleDeclaration, box: DOMRect) => boolean} */
function clipsAllContent(el, style, box) {
  const isClipped = style.clip !== 'auto' || style.clipPath !== 'none';
  const hidesOverflow =
    (box.width <= 1 && style.overflowX !== 'visible') || (box.height <= 1 && style.overflowY !== 'visible');
  if (isClipped || !hidesOverflow || style.display === 'inline') return isClipped;
  // Editors receive key events in a zero-size field.
  if (el === getFocusedElement() && !isRestylableInput(el)) return false;
  /** @param {HTMLElement} inner */
  const escapes = (inner) => inner.offsetHeight > 1 && !el.contains(inner.offsetParent) && isOutOfFlow(inner);
  return !Array.prototype.slice.call(el.getElementsByTagName('*'), 0, 50).some(escapes);
}

/** @type {(el: Element) => boolean} */
export const isInHiddenSubtree = memoizePerPass((el) => {
  const parent = getParent(el);
  return (parent !== null && isInHiddenSubtree(parent)) || hidesSubtree(el, getStyle(el));
});

/** @param {Element} el */
export function isVisible(el) {
  return !isInHiddenSubtree(el) && getStyle(el).visibility === 'visible';
}

/**
 * The visible element that represents a control: itself, its label or its select.
 * @param {Element} el
 * @returns {Element | undefined}
 */
export function getVisibleProxy(el) {
  if (isRestylableInput(el)) {
    const { width, height } = el.getBoundingClientRect();
    if (width > 2 && height > 2 && isVisible(el)) return el;
    return [...(el.labels ?? [])].find(isVisible);
  }
  const popup = getDropdownSelect(el);
  return isVisible(popup ?? el) ? (popup ?? el) : undefined;
}
