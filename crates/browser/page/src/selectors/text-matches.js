// Chooses among nested elements that match the same text.

import { getOwnName } from '../aria/names.js';
import { LIVE_ROLES, getRole, isControl } from '../aria/roles.js';
import { getCompactText } from '../content/compact-text.js';
import { getSingleLineText } from '../content/read.js';
import { ROW_SELECTOR } from '../dom/markup.js';
import { matchesSelector } from '../dom/native.js';
import { isSmallPage } from '../dom/roots.js';
import { addWithAncestors, findClosest, getParent } from '../dom/tree.js';
import { getElementKind } from '../elements/clickability.js';
import { getNameTier } from './terms.js';

/**
 * Text matches the innermost element that contains it, or the control that it labels.
 * @param {Element[]} candidates In document order.
 * @param {(el: Element) => boolean} isMatch
 */
export function findInnermostMatches(candidates, isMatch) {
  /** @type {Set<Element>} */
  const ancestors = new Set();
  /** @type {Set<Element>} */
  const matches = new Set();
  /** @param {Element} el */
  const hasOwnName = (el) => isControl(el) || (getOwnName(el) !== '' && !matchesSelector(el, `${ROW_SELECTOR},td,th`));
  for (const el of candidates.toReversed()) {
    if ((ancestors.has(el) && !hasOwnName(el)) || !isMatch(el)) continue;
    matches.add(el);
    addWithAncestors(ancestors, getParent(el));
  }
  /** @param {Element} el */
  const labelsAnotherMatch = (el) => {
    const owner = findClosest(
      el,
      (ancestor) => ancestor instanceof HTMLLabelElement || (ancestor !== el && matches.has(ancestor)),
    );
    return owner instanceof HTMLLabelElement
      ? owner.control !== null && matches.has(owner.control)
      : owner !== null && getOwnName(owner).includes(getSingleLineText(el));
  };
  return [...matches].reverse().filter((el) => isControl(el) || !labelsAnotherMatch(el));
}

/**
 * A match on plain text is promoted to the clickable element or live region that has the same text.
 * @param {Element} el
 */
export function promoteTextMatch(el) {
  if (getRole(el) && !['strong', 'emphasis', 'code', 'paragraph'].includes(getRole(el))) return el;
  const text = getCompactText(el);
  const container = findClosest(
    el,
    (ancestor) =>
      getCompactText(ancestor) !== text || getElementKind(ancestor).clickable || LIVE_ROLES.has(getRole(ancestor)),
  );
  return container && getCompactText(container) === text ? container : el;
}

/**
 * @type {(candidates: Element[], name: string, isMatch: (el: Element) => boolean) => {tier: number, found: Element[]}}
 */
export function findBestByName(candidates, name, isMatch) {
  const getTier = memoize((el) => getNameTier(el, name));
  const exactControls = candidates.filter((el) => isControl(el) && getTier(el) === 0 && isMatch(el));
  // Reading every element's text is slow, so a large page stops at an exactly named control.
  if (exactControls.length > 0 && !isSmallPage()) return { tier: 0, found: exactControls };
  const matches = findInnermostMatches(candidates, (el) => getTier(el) < Infinity && isMatch(el));
  const getRank = memoize((el) => Math.min(getTier(el), getTier(promoteTextMatch(el))));
  const tier = matches.reduce((best, el) => Math.min(best, getRank(el)), 9);
  return { tier, found: matches.filter((el) => getRank(el) === tier) };
}

/**
 * @param {(el: Element) => number} compute
 * @returns {(el: Element) => number}
 */
function memoize(compute) {
  const cache = new Map();
  return (el) => cache.get(el) ?? cache.set(el, compute(el)).get(el);
}
