// Handles the events that `queryHook` dispatches from the isolated world.

import {
  getPendingWork,
  isBackgroundTask,
  isMarkedAsBackground,
  isTracking,
  markAsBackground,
  setTracking,
} from './activity.js';
import { hasLayoutObservers } from './async-apis.js';
import { hasClickListener, hasKeyListener, hasOnlyPressListener, hasPointerListener } from './listeners.js';
import { addListener, apply, disconnect, eventBus, notifyAgent, observe } from './natives.js';
import { hasBackgroundFrames, resetTimerChain } from './timers.js';

const ALL_MUTATIONS = { subtree: true, childList: true, attributes: true, characterData: true };

// `window.event` is the event that caused a mutation only in this callback: during a query it is the query's event.
const mutationObserver = new MutationObserver(() => isBackgroundTask() && markAsBackground());

/**
 * A query is a cancelable event, and cancelling it means true.
 * @type {(name: string, predicate: (subject: Element) => boolean) => void}
 */
function handleQuery(name, predicate) {
  addListener(eventBus, CHANNEL + name, (event) => {
    if (predicate(event.submitter ?? event.relatedTarget)) event.preventDefault();
  });
}

/** @param {boolean} isEnabled */
function resetTracking(isEnabled) {
  setTracking(isEnabled);
  resetTimerChain();
  apply(isEnabled ? observe : disconnect, mutationObserver, [document, ALL_MUTATIONS]);
}

function sendActivity() {
  const { pending, eventCount } = getPendingWork();
  /** @type {Activity} */
  const activity = { pending, eventCount, observesFrames: hasLayoutObservers(), drawsFrames: hasBackgroundFrames() };
  notifyAgent('activity', activity);
}

export function installQueryHandlers() {
  handleQuery('isBackground', () => !isTracking() || isMarkedAsBackground());
  handleQuery('hasPointerListener', hasPointerListener);
  handleQuery('hasClickListener', hasClickListener);
  handleQuery('hasOnlyPressListener', hasOnlyPressListener);
  handleQuery('hasKeyListener', hasKeyListener);
  addListener(eventBus, CHANNEL + 'startTracking', () => resetTracking(true));
  addListener(eventBus, CHANNEL + 'stopTracking', () => resetTracking(false));
  addListener(eventBus, CHANNEL + 'getActivity', sendActivity);
}
