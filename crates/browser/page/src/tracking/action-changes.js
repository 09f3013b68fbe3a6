// Accumulates the changes to the document during the current action.

import { getRawValue } from '../content/values.js';
import { SKIPPED_TAGS } from '../dom/markup.js';
import { getAttribute, getTagName, isElement } from '../dom/native.js';
import { selectAll } from '../dom/roots.js';
import { joinTextNodes } from '../dom/text.js';
import { findClosest, getActiveDescendant } from '../dom/tree.js';

/** @typedef {PageMessage & {source: Element}} TrackedMessage */

/**
 * @typedef {object} ActionChanges
 * @property {Set<Element>} added
 * @property {Set<Element>} removed
 * @property {Map<Element, {before: string[], after: string[]}>} textChanges
 * @property {Map<Element, Map<string, string | null>>} stateChanges The first old value of each state attribute.
 * @property {Map<Element, string>} values Each field's state at the start of the action.
 * @property {Map<Element, string | undefined>} assignedValues Each field's value just after the action set it.
 * @property {Set<Element>} mutated
 * @property {Set<Element>} invalidFields Fields that failed the browser's validation.
 * @property {TrackedMessage[]} messages
 * @property {number} mutationCount The number of mutations that the action caused.
 * @property {number} toggleCount How often something was checked, unchecked, opened or closed.
 * @property {Set<Animation>} animations The animations that were running before the action.
 * @property {Element | null} focused
 * @property {string} url
 * @property {number} scrollY
 */

/** @typedef {ReadonlyFields<ActionChanges>} ReadonlyActionChanges */

const STATE_ATTRIBUTE =
  /^(aria-(checked|selected|expanded|pressed|disabled|invalid|current|label|valuenow|valuetext)|disabled|readonly|open|alt)$/;

const MAX_MESSAGES = 50;
/** @type {ActionChanges | undefined} */
let changes;
let actionId = 0;

/** @type {() => ReadonlyActionChanges | undefined} */
export const getActionChanges = () => changes;

export const isTracking = () => changes !== undefined;

/** The id of the latest action in this document; 0 before the first. */
export const getActionId = () => actionId;

/** @param {number} id */
export function setActionId(id) {
  actionId = id;
}

/** @param {Element} field */
export function serializeFieldState(field) {
  const { checked, value } = /** @type {HTMLInputElement} */ (field);
  return field instanceof HTMLSelectElement ? `${getRawValue(field)}` : `${checked} ${value}`;
}

export function openActionChanges() {
  changes = {
    added: new Set(),
    removed: new Set(),
    textChanges: new Map(),
    stateChanges: new Map(),
    values: new Map(selectAll('input,select,textarea').map((field) => [field, serializeFieldState(field)])),
    assignedValues: new Map(),
    mutated: new Set(),
    invalidFields: new Set(),
    messages: [],
    mutationCount: 0,
    toggleCount: 0,
    animations: new Set(document.getAnimations()),
    focused: getActiveDescendant(),
    url: location.href,
    scrollY,
  };
}

export function closeActionChanges() {
  changes = undefined;
}

/** @type {(record: MutationRecord, el: Element, change: TextChange | undefined, isBackground: boolean) => void} */
export function recordMutation({ attributeName, oldValue, addedNodes, removedNodes }, el, change, isBackground) {
  if (!changes || (attributeName && oldValue === getAttribute(el, attributeName))) return;
  if (!isBackground) changes.mutationCount++;
  if (!isBackground) changes.mutated.add(el);
  if (attributeName && STATE_ATTRIBUTE.test(attributeName)) {
    const oldValues = changes.stateChanges.get(el) ?? new Map();
    if (!oldValues.has(attributeName)) changes.stateChanges.set(el, oldValues.set(attributeName, oldValue));
  }
  const { before, after } = change ?? { before: joinTextNodes(removedNodes), after: joinTextNodes(addedNodes) };
  if (before.trim() || after.trim()) {
    const texts = changes.textChanges.get(el) ?? { before: [], after: [] };
    // Text that this action wrote and then replaced is not part of the original text.
    const index = texts.after.indexOf(before);
    if (index >= 0) texts.after.splice(index, 1);
    else texts.before.push(before);
    texts.after.push(after);
    changes.textChanges.set(el, texts);
  }
  for (const node of removedNodes) if (isElement(node) && !changes.added.delete(node)) changes.removed.add(node);
  for (const node of addedNodes) if (isElement(node)) changes.added.add(node);
}

/** @type {(changes: ReadonlyActionChanges, el: Element) => boolean} */
export const isInAddedSubtree = (changes, el) => findClosest(el, (ancestor) => changes.added.has(ancestor)) !== null;

/** @type {(appeared: Element[], disappeared: Element[]) => void} */
export function recordVisibilityChanges(appeared, disappeared) {
  if (!changes) return;
  for (const el of appeared) if (!changes.removed.delete(el)) changes.added.add(el);
  // Text directly inside a `details` has no element whose visibility changes.
  for (const [el, oldValues] of changes.stateChanges) {
    const isOpened = el instanceof HTMLDetailsElement && el.open && oldValues.get('open') === null;
    if (isOpened && joinTextNodes(el.childNodes).trim()) changes.added.add(el);
  }
  for (const el of disappeared)
    if (!isInAddedSubtree(changes, el) && !SKIPPED_TAGS.has(getTagName(el))) changes.removed.add(el);
}

/** @param {Element} field */
export function recordInvalidField(field) {
  changes?.invalidFields.add(field);
}

export function recordToggle() {
  if (changes) changes.toggleCount++;
}

/** @param {TrackedMessage} message */
export function recordMessage(message) {
  if (changes && changes.messages.length < MAX_MESSAGES) changes.messages.push(message);
}

/** @param {Element} field */
export function recordAssignedValue(field) {
  changes?.assignedValues.set(field, getRawValue(field));
}

/** Scrolling the target into view is not an effect of the action. */
export function resetScrollBaseline() {
  if (changes) changes.scrollY = scrollY;
}
