// Starts and stops change tracking for an action.

import { queryHook } from '../bridge/hook-client.js';
import { sendSignal } from '../bridge/signal.js';
import { getTreeRootCount } from '../dom/roots.js';
import { installInterceptors } from '../interceptors/install.js';
import { armPressInterceptor, disarmPressInterceptor } from '../interceptors/press.js';
import { disarmTypingInterceptor } from '../interceptors/typing.js';
import { flushMutations } from '../observers/mutations.js';
import { scanPage } from '../observers/scan.js';
import {
  closeActionChanges,
  getActionId,
  isTracking,
  openActionChanges,
  setActionId,
} from '../tracking/action-changes.js';
import { scanVisibilityBaseline } from '../tracking/visibility-changes.js';

/** If a call is dropped, its interceptors must expire, or they would block the user's clicks. */
const TRACKING_TIMEOUT_MS = 60_000;
let trackingTimer = 0;

function startTracking() {
  if (getTreeRootCount() === 0) scanPage();
  flushMutations();
  scanVisibilityBaseline();
  installInterceptors();
  window.navigation?.addEventListener('navigate', signalDownload);
  queryHook('startTracking');
  openActionChanges();
}

/**
 * A link that downloads starts no navigation that Rust could wait for.
 * @param {any} event
 */
function signalDownload(event) {
  if (isTracking() && event.downloadRequest !== null) sendSignal({ type: 'download' });
}

function stopTracking() {
  closeActionChanges();
  disarmPressInterceptor();
  disarmTypingInterceptor();
  queryHook('stopTracking');
}

/** @param {number} actionId A new id restarts tracking. */
export function enterAction(actionId) {
  if (actionId === getActionId() && isTracking()) return;
  stopTracking();
  setActionId(actionId);
  startTracking();
  clearTimeout(trackingTimer);
  trackingTimer = setTimeout(stopTracking, TRACKING_TIMEOUT_MS);
}

/** @param {CallRequest<'startTracking'>} request */
export function trackAction({ actionId, blocksPress }) {
  enterAction(actionId);
  if (blocksPress) armPressInterceptor({});
  else disarmPressInterceptor();
  disarmTypingInterceptor();
}

/** @param {CallRequest<'stopTracking'>} request */
export function endAction({ actionId }) {
  if (actionId === getActionId()) stopTracking();
}
