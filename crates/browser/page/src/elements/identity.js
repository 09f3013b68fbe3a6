// The rules for whether an element is still the same one: a node can be reused for other data, or replaced by a copy.

import { getAccessibleName } from '../aria/names.js';
import { getRole, isControl } from '../aria/roles.js';
import { joinTextNodes } from '../dom/text.js';
import { listSubtree } from '../dom/tree.js';
import { hasLiveCounter } from '../tracking/background-changes.js';
import { MAX_CONTEXT_LENGTH, findContextContainer, getContext } from './context.js';

/** @typedef {{name: string, context: string}} ElementIdentity */

/**
 * Each element's identity at its actionability check, which is one call before it is focused.
 * @type {WeakMap<Element, ElementIdentity | undefined>}
 */
const checkedIdentities = new WeakMap();

/** @param {Element} el */
const getControlName = (el) => (isControl(el) ? getAccessibleName(el, getRole(el)) : '');

/** @type {(el: Element) => ElementIdentity} */
export const getIdentity = (el) => ({ name: getControlName(el), context: getContext(el) ?? '' });

/** @type {(el: Element, identity: ElementIdentity | undefined) => void} */
export function setCheckedIdentity(el, identity) {
  checkedIdentities.set(el, identity);
}

/** @param {Element} el */
export function takeCheckedIdentity(el) {
  const identity = checkedIdentities.get(el);
  checkedIdentities.delete(el);
  return identity;
}

/** @type {(text: string, old: string) => boolean} */
function containsWordsOf(text, old) {
  const words = new Set(text.split(/\s+/));
  // The last word of a long context may be truncated.
  const oldWords = old.split(' ').slice(0, old.length >= MAX_CONTEXT_LENGTH ? -1 : undefined);
  return oldWords.every((word) => words.has(word) || (!/\d/.test(word) && text.includes(word)));
}

/**
 * Whether `el` now represents other data, as a row of a virtualized list does after a scroll. The comparison is loose,
 * because hovering may add words to it and hide part of its row.
 * @type {(el: Element, old: ElementIdentity | undefined) => boolean}
 */
export function hasChangedIdentity(el, old) {
  if (!old) return false;
  const name = getControlName(el);
  return Boolean(name && !containsWordsOf(name, old.name) && !hasLiveCounter(el)) || hasChangedRow(el, old.context);
}

/** @type {(el: Element, old: string) => boolean} */
export function hasChangedRow(el, old) {
  const context = getContext(el) ?? '';
  if (containsWordsOf(context, old)) return false;
  const texts = listSubtree(findContextContainer(el) ?? el).map((part) => joinTextNodes(part.childNodes));
  return !containsWordsOf([context, ...texts].join(' '), old);
}

/** @param {Element} el */
export const hasChangedSinceCheck = (el) => hasChangedIdentity(el, takeCheckedIdentity(el));

/**
 * Whether `focused` replaces `field`: a framework may re-create a field during typing.
 * @type {(field: Element, focused: Element) => boolean}
 */
export function isReplacedBy(field, focused) {
  const isSame = (/** @type {string} */ name) => focused.getAttribute(name) === field.getAttribute(name);
  const isEquivalent =
    focused.localName === field.localName && ['name', 'id', 'aria-label', 'placeholder'].every(isSame);
  return !field.isConnected && isEquivalent;
}

/**
 * Whether `candidate` is a new rendering of a removed element.
 * @type {(removed: Element, candidate: Element) => boolean}
 */
export const isRerenderedAs = (removed, candidate) =>
  candidate.localName === removed.localName && candidate.textContent === removed.textContent;
