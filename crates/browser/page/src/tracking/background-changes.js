// Tracks elements that change without an action, such as clocks and countdowns.

import { listSubtree } from '../dom/tree.js';
import { isTracking } from './action-changes.js';
import { changesOnlyNumbers, classifyNumberChange } from './text-changes.js';

/** Background changes of an element count as consecutive within this interval. */
const RECURRENCE_WINDOW_MS = 2500;
/**
 * Elements whose text is a clock or a countdown, with their initial text.
 * @type {WeakMap<Node, string>}
 */
const liveCounters = new WeakMap();
/**
 * Elements with any other changed number, which must be detected even beside a live counter.
 * @type {WeakSet<Node>}
 */
const changedNumbers = new WeakSet();
/**
 * The count of consecutive background changes of each element, and the time of the last.
 * @type {WeakMap<Node, {count: number, time: number}>}
 */
const backgroundChanges = new WeakMap();

/**
 * Records a change, and returns whether it is a recurring background change.
 * @type {(el: Element, change: TextChange | undefined, isBackground: boolean) => boolean}
 */
export function trackRecurringChange(el, change, isBackground) {
  const now = performance.now();
  const history = backgroundChanges.get(el);
  const previousCount = history && now - history.time < RECURRENCE_WINDOW_MS ? history.count : 0;
  // The records of one task count as one change, and a change during an action may be its effect.
  const isNewOccurrence = !isTracking() && !(history && now - history.time < 1);
  if (isBackground) backgroundChanges.set(el, { count: previousCount + Number(isNewOccurrence), time: now });
  const isNumeric = change && change.after.length <= 200 && changesOnlyNumbers(change);
  const kind = isNumeric ? classifyNumberChange(el, change, previousCount) : undefined;
  if (kind === 'jump') changedNumbers.add(el);
  if (change && (!isNumeric || kind === 'jump')) liveCounters.delete(el);
  if (kind === 'tick' && isBackground && !liveCounters.has(el)) liveCounters.set(el, change?.before ?? '');
  return isBackground && (kind === 'tick' || previousCount > (isNumeric ? 0 : 1));
}

/** @param {Node} node */
export const isLiveCounter = (node) => liveCounters.has(node);

/** @param {Node} node */
export const getInitialCounterText = (node) => liveCounters.get(node);

/** @param {Node} node */
export const getLastBackgroundChangeTime = (node) => backgroundChanges.get(node)?.time ?? -Infinity;

/**
 * Whether the subtree has a live counter, and no other number in it has changed.
 * @param {Element} el
 */
export function hasLiveCounter(el) {
  const parts = listSubtree(el);
  return parts.some((part) => liveCounters.has(part)) && !parts.some((part) => changedNumbers.has(part));
}

/**
 * Resets the baseline, because the element's current state is about to be reported.
 * @param {Element} el
 */
export function clearChangedNumbers(el) {
  for (const part of listSubtree(el)) changedNumbers.delete(part);
}
