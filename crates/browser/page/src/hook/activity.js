// Tracks the pending work that the current action caused. All other work is background work.

import { NativeMessagePort, apply, getCurrentEvent, getTime, notifyAgent, then } from './natives.js';

const PERIODIC_MESSAGE_GAP_MS = 1500;
const PERIODIC_MESSAGE_COUNT = 5;
const RECURRING_EVENTS = ['animationiteration', 'timeupdate'];

const resolvedPromise = Promise.resolve();
/** @type {Map<unknown, string>} */
const pendingLabels = new Map();
/** @type {WeakMap<object, string>} */
const requestLabels = new WeakMap();
/** @type {WeakMap<object, {count: number, time: number}>} */
const senders = new WeakMap();
let isActionRunning = false;
let backgroundDepth = 0;
let eventCount = 0;
let isLastPostCausedByAction = false;

export const isTracking = () => isActionRunning;

/** @param {boolean} isEnabled */
export function setTracking(isEnabled) {
  isActionRunning = isEnabled;
  isLastPostCausedByAction = false;
  pendingLabels.clear();
}

/**
 * Whether a frame or a worker keeps sending messages outside any action.
 * @param {object} sender
 */
function isPeriodicSender(sender) {
  const history = senders.get(sender);
  const count = history && getTime() - history.time < PERIODIC_MESSAGE_GAP_MS ? history.count : 0;
  senders.set(sender, { count: isActionRunning ? count : count + 1, time: getTime() });
  return count >= PERIODIC_MESSAGE_COUNT;
}

export const isMarkedAsBackground = () => backgroundDepth > 0;

export function isBackgroundTask() {
  if (backgroundDepth > 0) return true;
  const event = getCurrentEvent();
  const source = event?.target;
  if (!source || pendingLabels.has(source)) return false;
  if (event.type !== 'message') return requestLabels.has(source) || RECURRING_EVENTS.includes(event.type);
  if (source instanceof NativeMessagePort) return !isLastPostCausedByAction;
  const isServerPush = source !== window && 'url' in source;
  return isServerPush || (event.source !== window && isPeriodicSender(event.source ?? source));
}

/** `isBackgroundTask` comes first because it counts messages outside actions too. */
export const isCausedByAction = () => !isBackgroundTask() && isActionRunning;

/** Marks the running task as background work, along with the promise reactions that follow it. */
export function markAsBackground() {
  let remainingReactions = isActionRunning ? 32 : 3;
  const countDown = () => {
    if (--remainingReactions > 0) apply(then, resolvedPromise, [countDown]);
    else backgroundDepth--;
  };
  backgroundDepth++;
  apply(then, resolvedPromise, [countDown]);
}

/** @param {unknown} key */
export const isPending = (key) => pendingLabels.has(key);

/** @type {(key: unknown, label: string) => void} */
export function beginWork(key, label) {
  pendingLabels.set(key, label);
  eventCount++;
}

/** @param {unknown} key */
export function endWork(key) {
  if (!pendingLabels.delete(key)) return;
  eventCount++;
  if (pendingLabels.size === 0) notifyAgent('idle');
}

export function recordPortMessage() {
  isLastPostCausedByAction = isCausedByAction();
  if (isLastPostCausedByAction) eventCount++;
}

/** @type {(request: XMLHttpRequest, label: string) => void} */
export function setRequestLabel(request, label) {
  requestLabels.set(request, label);
}

/** @param {XMLHttpRequest} request */
export const getRequestLabel = (request) => requestLabels.get(request);

export const getPendingWork = () => ({ pending: [...pendingLabels.values()], eventCount });
