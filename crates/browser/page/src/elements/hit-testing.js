// Whether a click at a point reaches an element, and what covers the element if not.

import { getRole, isControl } from '../aria/roles.js';
import { isDisabled } from '../aria/states.js';
import { getCompactText } from '../content/compact-text.js';
import { isValueField } from '../dom/fields.js';
import { CONTROL_SELECTOR, DIALOG_SELECTOR } from '../dom/markup.js';
import { getAttribute, matchesSelector } from '../dom/native.js';
import { computeOncePerPass } from '../dom/pass-cache.js';
import { selectAll } from '../dom/roots.js';
import { findClosest, getElementAt, getParent, getShadowRoot, isPageRoot, isWithin } from '../dom/tree.js';
import { getVisibleRects } from '../layout/clipping.js';
import { getArea, getViewportEdges } from '../layout/geometry.js';
import { isVisible } from '../layout/visibility.js';
import { hasPointerListener } from './clickability.js';

/**
 * The positions to sample along each axis of a box, center first.
 * @type {readonly number[]}
 */
export const SAMPLE_FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];

/**
 * 2 if a click on `hit` reaches `el` directly; 1 if it passes through a descendant that has a listener or is an
 * equivalent control; 0 if it does not reach `el`.
 * @type {(el: Element, hit: Element | null) => number}
 */
export function getHitQuality(el, hit) {
  let quality = 2;
  for (let ancestor = hit; ancestor; ancestor = getParent(ancestor)) {
    if (ancestor === el) return quality;
    if (ancestor instanceof HTMLLabelElement && ancestor.control === el) return quality;
    if (
      isControl(ancestor) ||
      (ancestor instanceof HTMLLabelElement && ancestor.control) ||
      ancestor.localName === 'iframe'
    ) {
      // Text inside a control is clicked through that control.
      if (!isControl(el) && isWithin(el, ancestor)) return 1;
      if (!isWithin(ancestor, el) || !isPrimaryControlOf(ancestor, el)) return 0;
      quality = 1;
    } else if (quality === 2 && hasPointerListener(ancestor)) {
      quality = 1;
    }
  }
  return 0;
}

/**
 * Whether `inner` is equivalent to `wrapper`: its only control, with the same text.
 * @type {(inner: Element, wrapper: Element) => boolean}
 */
function isPrimaryControlOf(inner, wrapper) {
  if (wrapper instanceof HTMLLabelElement) return wrapper.control === inner;
  if (getRole(wrapper) === 'combobox' && isValueField(inner)) return true;
  const others = [...(getShadowRoot(wrapper) ?? wrapper).querySelectorAll(CONTROL_SELECTOR)].filter(
    (el) => el !== inner && isControl(el),
  );
  return !others.some((el) => el.checkVisibility()) && getCompactText(inner) === getCompactText(wrapper);
}

/**
 * The points to hit-test, in each of the element's client rectangles in the viewport.
 * @param {Element} proxy
 * @param {number} fractionCount How many of `SAMPLE_FRACTIONS` to use.
 * @returns {Generator<Point>}
 */
export function* generateSamplePoints(proxy, fractionCount) {
  const rects = getVisibleRects(proxy);
  for (const vertical of SAMPLE_FRACTIONS.slice(0, fractionCount)) {
    for (const horizontal of SAMPLE_FRACTIONS.slice(0, fractionCount)) {
      for (const { left, top, right, bottom } of rects) {
        // Whole pixels, because the mouse events that confirm the press are rounded.
        const [x, y] = [left + (right - left) * horizontal, top + (bottom - top) * vertical];
        yield { x: right - left > 3 ? Math.round(x) : x, y: bottom - top > 3 ? Math.round(y) : y };
      }
    }
  }
}

/** @type {(el: Element, proxy: Element, clickable: boolean) => boolean} */
export function isOccluded(el, proxy, clickable) {
  if (!clickable && getComputedStyle(proxy).pointerEvents === 'none') return false;
  for (const point of generateSamplePoints(proxy, isBehindModal(proxy) ? 1 : 3)) {
    const hit = getElementAt(point);
    if (isWithin(hit, proxy) || getHitQuality(el, hit) > 0 || isFieldDecoration(el, hit)) return false;
    if (hit && isWithin(proxy, hit) && (!clickable || isDisabled(el)) && !isInert(proxy)) return false;
    if (hit && coversEntirely(hit, proxy)) return true;
  }
  return true;
}

/** @type {(cover: Element, proxy: Element) => boolean} */
export function coversEntirely(cover, proxy) {
  const [coverBox, targetBox] = [cover.getBoundingClientRect(), proxy.getBoundingClientRect()];
  return (
    !isWithin(proxy, cover) &&
    coverBox.left <= targetBox.left &&
    coverBox.top <= targetBox.top &&
    coverBox.right >= targetBox.right &&
    coverBox.bottom >= targetBox.bottom
  );
}

/** @type {(cover: Element, proxy: Element) => boolean} */
export const isBackdropOver = (cover, proxy) =>
  coversEntirely(cover, proxy) && getArea(cover.getBoundingClientRect()) >= getArea(getViewportEdges()) * 0.9;

const getOpenModal = computeOncePerPass(() => selectAll('dialog:modal').at(-1) ?? null);

/** @param {Element} el */
function isBehindModal(el) {
  const modal = getOpenModal();
  return modal !== null && !isWithin(el, modal);
}

/** @param {Element} el */
export const isInert = (el) =>
  isBehindModal(el) || findClosest(el, (ancestor) => getAttribute(ancestor, 'inert') !== null) !== null;

/**
 * Whether `hit` is a field's own decoration: a floating label, a placeholder, an editor's view.
 * @type {(el: Element, hit: Element | null) => boolean}
 */
export function isFieldDecoration(el, hit) {
  if (!hit || !(isValueField(el) || el instanceof HTMLSelectElement) || isControl(hit) || isInert(el)) return false;
  let levels = 0;
  const wrapper = findClosest(el, (ancestor) => isWithin(hit, ancestor) || ++levels > 3);
  if (!wrapper || levels > 3 || isPageRoot(wrapper)) return false;
  const [coverBox, targetBox] = [hit.getBoundingClientRect(), el.getBoundingClientRect()];
  return (
    targetBox.width < 10 ||
    targetBox.height < 10 ||
    coverBox.width * coverBox.height <= targetBox.width * targetBox.height * 3
  );
}

/**
 * The element to report when `hit` covers `el`: the dialog or layer that contains `hit`.
 * @type {(el: Element, hit: Element) => Element}
 */
export function findCoveringLayer(el, hit) {
  const modal = isBehindModal(el) ? getOpenModal() : null;
  if (modal || isWithin(el, hit) || isWithin(hit, el))
    return modal ?? findClosest(hit, (ancestor) => isControl(ancestor) || isWithin(el, ancestor)) ?? hit;
  let layer = hit;
  for (
    let current = /** @type {Element | null} */ (hit);
    current && !isWithin(el, current);
    current = getParent(current)
  ) {
    if (matchesSelector(current, DIALOG_SELECTOR)) return current;
    if (getComputedStyle(current).position !== 'static' || isControl(current)) layer = current;
  }
  // For an empty backdrop, report the dialog in front of it.
  const front = layer.textContent?.trim()
    ? layer.querySelector(DIALOG_SELECTOR)
    : selectAll(DIALOG_SELECTOR).findLast(isVisible);
  return front && isVisible(front) && !isWithin(el, front) ? front : layer;
}
