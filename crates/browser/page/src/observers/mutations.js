// Observes the document and its shadow roots, and passes each change to the trackers.

import { getRole } from '../aria/roles.js';
import { queryHook } from '../bridge/hook-client.js';
import { sendSignal } from '../bridge/signal.js';
import { getPlainText } from '../content/read.js';
import { DIALOG_SELECTOR, MESSAGE_CLASS, SKIPPED_TAGS } from '../dom/markup.js';
import { getAttribute, getTagName, isElement, matchesSelector } from '../dom/native.js';
import { normalizeWhitespace } from '../dom/text.js';
import { getParent } from '../dom/tree.js';
import { checkPressedNodeRemoval } from '../interceptors/press.js';
import { CHECK_VISIBILITY } from '../layout/visibility.js';
import { getOverlayHost } from '../overlay/highlights.js';
import {
  getActionChanges,
  isTracking,
  recordInvalidField,
  recordMessage,
  recordMutation,
} from '../tracking/action-changes.js';
import { trackRecurringChange } from '../tracking/background-changes.js';
import { addRecentRoot, isChangeSignalArmed, signalChange } from '../tracking/change-signal.js';
import { recordRestyle, recordScroll } from '../tracking/motion.js';
import { changesOnlyNumbers, getRerenderChange, getTextChange } from '../tracking/text-changes.js';
import { isHiddenRoot, markDirty, markRestyled, markToggled } from '../tracking/visibility-changes.js';

const LIVE_SELECTOR = '[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],output';

// The microtask lets the hook's own observer run before it is queried.
const mutationObserver = new MutationObserver((records) =>
  queueMicrotask(() => handleMutations(records, queryHook('isBackground'))),
);

/** @param {Document | ShadowRoot} root */
export function observeRoot(root) {
  mutationObserver.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
    attributeOldValue: true,
    characterDataOldValue: true,
  });
  for (const type of ['change', 'toggle', 'invalid']) root.addEventListener(type, handleStateEvent, true);
  root.addEventListener('scroll', recordScroll, { capture: true, passive: true });
}

export function flushMutations() {
  handleMutations(mutationObserver.takeRecords(), false);
}

/** @param {Event} event */
function handleStateEvent({ type, target }) {
  const isCheckable = target instanceof HTMLInputElement && ['checkbox', 'radio'].includes(target.type);
  if (target instanceof Element && (type === 'toggle' || isCheckable)) markToggled(target);
  if (type === 'invalid' && target instanceof Element) recordInvalidField(target);
  signalChange();
}

/** @type {(records: MutationRecord[], isBackground: boolean) => void} */
function handleMutations(records, isBackground) {
  /** @type {Set<Element>} */
  const messageSources = new Set();
  const changes = getActionChanges();
  const overlayHost = getOverlayHost();
  for (const record of records) {
    const { type, target, addedNodes, removedNodes, attributeName } = record;
    const el = target instanceof ShadowRoot ? target.host : isElement(target) ? target : getParent(target);
    if (!el || (overlayHost && [el, addedNodes[0], removedNodes[0]].includes(overlayHost))) continue;
    if (isBackground) checkPressedNodeRemoval(removedNodes);
    const change = getTextChange(record);
    // A loop that rewrites the same text must not count as a live counter.
    if (isBackground && change && change.before === change.after) continue;
    const isRecurring =
      trackRecurringChange(el, change ?? getRerenderChange(record, el), isBackground) && !changes?.mutated.has(el);
    if (isChangeSignalArmed())
      for (const changed of type === 'childList' && !change ? addedNodes : [el]) addRecentRoot(changed);
    if (attributeName === 'style') recordRestyle(el);
    if (type === 'attributes') markRestyled(el);
    for (const node of addedNodes) {
      if (isElement(node)) markDirty(matchesSelector(node, 'style,link') ? document.documentElement : node);
    }
    if (!isRecurring) recordMutation(record, el, change, isBackground);
    if (messageSources.size >= 10 || (isBackground && change && changesOnlyNumbers(change))) continue;
    if (change) messageSources.add(el);
    else if (type === 'childList') for (const node of addedNodes) messageSources.add(isElement(node) ? node : el);
    else if (matchesSelector(el, `${LIVE_SELECTOR},${DIALOG_SELECTOR}`) && isHiddenRoot(el)) messageSources.add(el);
  }
  if (messageSources.size > 0) captureMessages(messageSources);
  signalChange();
}

/**
 * Captures messages as they appear, because they may be removed before the next snapshot.
 * @param {Set<Element>} messageSources
 */
function captureMessages(messageSources) {
  for (const el of [...messageSources].slice(0, 10)) {
    if (!el.isConnected) continue;
    const live =
      el.closest(LIVE_SELECTOR) ??
      el.querySelector(LIVE_SELECTOR) ??
      (matchesSelector(el, DIALOG_SELECTOR) ? el : null);
    const source = live ?? (isTracking() || MESSAGE_CLASS.test(getAttribute(el, 'class') ?? '') ? el : undefined);
    if (!source || source.childElementCount > 20 || (source.textContent ?? '').length > 600) continue;
    if (!source.checkVisibility(CHECK_VISIBILITY) || SKIPPED_TAGS.has(getTagName(source))) continue;
    if (!live && source.closest('button,[contenteditable],textarea')) continue;
    const text = normalizeWhitespace(getPlainText(source)).slice(0, 300);
    const message = { role: live ? getRole(live) || 'status' : '', text };
    if (!text) continue;
    if (isTracking()) recordMessage({ ...message, source });
    else sendSignal({ type: 'message', message });
  }
}
