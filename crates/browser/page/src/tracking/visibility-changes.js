// Detects elements that were shown or hidden, which no mutation record reports.

import { matchesSelector } from '../dom/native.js';
import { getTreeRootCount, isSmallPage } from '../dom/roots.js';
import { isUndisplayed, listStyleRules } from '../dom/styles.js';
import { filterOutermost, getChildElements, getParent, getShadowRoot, isSmallTree } from '../dom/tree.js';
import { CHECK_VISIBILITY, CHECK_VISIBILITY_AND_OPACITY, hidesSubtree } from '../layout/visibility.js';
import { getActionChanges, recordToggle, recordVisibilityChanges } from './action-changes.js';

/** @import { ReadonlyActionChanges } from './action-changes.js' */

const MAX_DIRTY_ROOTS = 200;

/**
 * Where visibility may have changed since it was last scanned.
 * @type {Set<Element>}
 */
const dirtyRoots = new Set();

/**
 * The outermost hidden elements, as last seen.
 * @type {Set<Element>}
 */
const hiddenRoots = new Set();

let hasScannedVisibility = false;

/** @param {Element} el */
export function addHiddenRoot(el) {
  hiddenRoots.add(el);
}

/** @param {Element} el */
export const isHiddenRoot = (el) => hiddenRoots.has(el);

export const listHiddenRoots = () => [...hiddenRoots];

/** @param {Element} el */
export function markDirty(el) {
  dirtyRoots.add(dirtyRoots.size < MAX_DIRTY_ROOTS ? el : document.documentElement);
}

/**
 * Sibling selectors can restyle the siblings too. In a large parent, only the next sibling is scanned.
 * @param {Element} el
 */
export function markRestyled(el) {
  const parent = getParent(el);
  if (dirtyRoots.size > MAX_DIRTY_ROOTS || (parent && dirtyRoots.has(parent))) return;
  if (parent && isSmallTree(parent)) return markDirty(parent);
  markDirty(el);
  if (el.nextElementSibling && isSmallTree(el.nextElementSibling)) markDirty(el.nextElementSibling);
}

/**
 * `:checked` and `[open]` can show or hide anything in the element's parent, or anywhere through `:has()`.
 * @param {Element} el
 */
export function markToggled(el) {
  const affectsOthers = matchesSelector(el, '[type=radio],[required],details[name]');
  const shouldReadRules =
    getActionChanges()?.toggleCount === 0 && !isSmallPage() && getTreeRootCount() === 1 && !affectsOthers;
  recordToggle();
  const { rules = [], isComplete = false } = shouldReadRules ? listStyleRules() : {};
  const affectsAncestors = (/** @type {{selector: string}} */ { selector }) =>
    /:has\(.*(checked|indeterminate|valid|open|&)/.test(selector);
  markDirty((isComplete && !rules.some(affectsAncestors) && getParent(el)) || document.documentElement);
}

/**
 * Updates `hiddenRoots`, and returns the elements that appeared and disappeared.
 * @param {ReadonlySet<Element>} mutated Elements that were mutated, which get the thorough check.
 */
function scanVisibility(mutated) {
  const changes = getActionChanges();
  /** @type {Element[]} */
  const appeared = [];
  /** @type {Element[]} */
  const disappeared = [];
  /** @type {(el: Element, isThorough: boolean) => boolean} */
  const isHidden = (el, isThorough) => {
    if (!isThorough && el.checkVisibility(CHECK_VISIBILITY_AND_OPACITY)) return false;
    const style = getComputedStyle(el);
    return hidesSubtree(el, style) || style.visibility !== 'visible';
  };
  for (const el of hiddenRoots) {
    const isPlainlyHidden = !el.checkVisibility(CHECK_VISIBILITY) && !changes?.added.has(el);
    if (el.isConnected && (isPlainlyHidden || isHidden(el, true))) continue;
    if (el.isConnected) appeared.push(el);
    if (el.isConnected || !changes) hiddenRoots.delete(el);
  }
  /** @param {Element} el */
  const scan = (el) => {
    if (el instanceof HTMLSelectElement && !el.multiple && el.checkVisibility()) return;
    if (hiddenRoots.has(el) || isHidden(el, mutated.has(el))) {
      if (!hiddenRoots.has(el)) disappeared.push(el);
      hiddenRoots.add(el);
      if (!el.checkVisibility() || getComputedStyle(el).visibility === 'visible') return;
    }
    if (el instanceof HTMLSlotElement || el instanceof HTMLFormElement) return getChildElements(el).forEach(scan);
    for (let child = (getShadowRoot(el) ?? el).firstElementChild; child; child = child.nextElementSibling) scan(child);
  };
  const roots = isSmallPage() ? [document.documentElement] : filterOutermost([...dirtyRoots, ...appeared]);
  dirtyRoots.clear();
  for (const root of roots) {
    const parent = root && getParent(root);
    if (root?.isConnected && !(parent && isUndisplayed(parent))) scan(root);
  }
  return { appeared, went: disappeared };
}

/** Updates the hidden roots before an action. */
export function scanVisibilityBaseline() {
  if (!hasScannedVisibility) markDirty(document.documentElement);
  hasScannedVisibility = true;
  scanVisibility(new Set());
}

/**
 * Records the elements that were shown or hidden as added or removed.
 * @type {(changes: ReadonlyActionChanges, target?: Element) => void}
 */
export function scanActionVisibility(changes, target) {
  // `:hover` and `:focus` rules change what is near the target, with no mutation.
  let near = target ?? null;
  for (let level = 0; near && level < 3 && isSmallTree(near); level++, near = getParent(near)) markDirty(near);
  const { appeared, went: disappeared } = scanVisibility(changes.mutated);
  recordVisibilityChanges(appeared, disappeared);
}
