// Decides which elements are clickable, with or without a role.

import { BUTTON_LIKE_ROLES, CONTROL_ROLES, getRole } from '../aria/roles.js';
import { queryHook } from '../bridge/hook-client.js';
import { getCompactText } from '../content/compact-text.js';
import { CONTROL_SELECTOR, ROW_SELECTOR } from '../dom/markup.js';
import { getAttribute, matchesSelector } from '../dom/native.js';
import { memoizePerPass } from '../dom/pass-cache.js';
import { getShadowAncestors, listElementsIn } from '../dom/roots.js';
import { getStyle, isUndisplayed } from '../dom/styles.js';
import { filterOutermost, getParent, hasSameTagAndClass, isPageRoot } from '../dom/tree.js';
import { getBox, getViewport, hasArea } from '../layout/geometry.js';

/** @typedef {{role: string, clickable: boolean}} ElementKind */

const COLLECTION_SELECTOR = 'ul,ol,table,tbody,[role=list],[role=rowgroup]';

/** @type {(el: Element) => boolean} */
export const hasPointerListener = memoizePerPass((el) => queryHook('hasPointerListener', el));

/** @param {Element} el */
const hasPointerCursor = (el) => getStyle(el).cursor === 'pointer';

/** @param {Element} el */
function hasClickAffordance(el) {
  if (isPageRoot(el)) return false;
  if (hasPointerCursor(el)) {
    const parent = getParent(el);
    if (!parent || !hasPointerCursor(parent)) return true;
  }
  return hasPointerListener(el) || getAttribute(el, 'draggable') === 'true';
}

/**
 * Whether `el` handles clicks for similar children, each of which is then clickable.
 * @type {(el: Element) => boolean}
 */
const delegatesClicks = memoizePerPass((el) => {
  if (matchesSelector(el, COLLECTION_SELECTOR)) return hasClickAffordance(el) || hasDelegatingParent(el);
  const first = el.firstElementChild;
  const second = first?.nextElementSibling;
  const third = second?.nextElementSibling;
  if (!first || !second || !third || !hasSameTagAndClass(first, second) || !hasSameTagAndClass(second, third))
    return false;
  const hasSimilarContent = [second, third].every((other) => !other.firstElementChild === !first.firstElementChild);
  return hasSimilarContent && !matchesSelector(el, ROW_SELECTOR) && !hasPointerCursor(el) && hasClickAffordance(el);
});

/** @param {Element} el */
function hasDelegatingParent(el) {
  const parent = getParent(el);
  return parent !== null && delegatesClicks(parent);
}

/**
 * Whether an element that is not a control by its role is meant to be clicked.
 * @param {Element} el
 */
function isClickableWithoutRole(el) {
  const hasAffordance = hasClickAffordance(el);
  if (!hasAffordance && !hasDelegatingParent(el)) return !el.firstChild && isDragHandle(el);
  if (delegatesClicks(el)) return false;
  if (el instanceof HTMLLabelElement && el.control) return false;
  const { width, height } = getBox(el);
  if (width === 0 || height === 0) return false;
  if (hasAffordance && (hasPointerCursor(el) || matchesSelector(el, ROW_SELECTOR)))
    return !isControlWrapper(el, listControlsIn(el));
  // An application's root, or any wrapper, has listeners only for event delegation.
  const containsControls = el.querySelector(CONTROL_SELECTOR) !== null || listControlsIn(el).length > 0;
  if (containsControls || (!hasAffordance && isDivider(el))) return false;
  return width * height < (getViewport().right * getViewport().bottom) / 2 || !el.firstElementChild;
}

/**
 * An empty strip between the items of a menu or a toolbar.
 * @param {Element} el
 */
export function isDivider(el) {
  const { width, height } = getBox(el);
  return Math.min(width, height) < 12 && Math.max(width, height) > 40 && getCompactText(el) === '';
}

/**
 * An empty, focusable child of an element with a click affordance, such as a slider's thumb.
 * @param {Element} el
 */
function isDragHandle(el) {
  if (getAttribute(el, 'tabindex') !== '0' || getRole(el)) return false;
  return el.parentElement !== null && hasClickAffordance(el.parentElement) && hasArea(getBox(el));
}

/**
 * The elements inside that are controls by their markup, also through shadow roots and slots.
 * @param {Element} el
 */
export function listControlsIn(el) {
  if (!getShadowAncestors().has(el)) return [...Element.prototype.querySelectorAll.call(el, CONTROL_SELECTOR)];
  return listElementsIn([el], false).filter((inner) => matchesSelector(inner, CONTROL_SELECTOR));
}

/**
 * Whether `el` contains only buttons or links, so that listing it would duplicate them.
 * @type {(el: Element, controls: Element[]) => boolean}
 */
function isControlWrapper(el, controls) {
  const buttons = filterOutermost(
    controls.filter((inner) => BUTTON_LIKE_ROLES.has(getRole(inner)) && !isUndisplayed(inner)),
  );
  const text = buttons.map(getCompactText).join('');
  if (buttons.length === 0 || text !== getCompactText(el)) return false;
  /** @param {Element} element */
  const getBoxArea = (element) => getBox(element).width * getBox(element).height;
  return (
    (buttons.length === 1 && text !== '') ||
    buttons.reduce((sum, element) => sum + getBoxArea(element), 0) >= getBoxArea(el) / 2
  );
}

/**
 * The role to report, '' for an element that is neither meaningful nor clickable.
 * @param {Element} el
 * @returns {ElementKind}
 */
export function getElementKind(el) {
  const role = getRole(el);
  if (CONTROL_ROLES.has(role)) return { role, clickable: true };
  const clickable = isClickableWithoutRole(el);
  return { role: role || (clickable ? (el.localName === 'a' ? 'link' : 'generic') : ''), clickable };
}
