// Notifies Rust of the next change to the document, so that it need not poll.

import { isControl } from '../aria/roles.js';
import { sendSignal } from '../bridge/signal.js';
import { isElement } from '../dom/native.js';
import { findClosest, getParent } from '../dom/tree.js';

const MAX_RECENT_ROOTS = 200;
let isArmed = false;
/**
 * The subtrees that changed while the signal was armed, which Rust searches first.
 * @type {Element[]}
 */
let recentRoots = [];
/** A change between Rust's last read and `armChangeSignal` must be signalled too. */
let hasPendingChange = false;

/** Signals Rust at the next change, or now if one is pending. */
export function armChangeSignal() {
  isArmed = true;
  recentRoots = [];
  if (hasPendingChange) signalChange();
  hasPendingChange = false;
}

export const isChangeSignalArmed = () => isArmed;

export function clearPendingChange() {
  hasPendingChange = false;
}

export function signalChange() {
  hasPendingChange = true;
  if (isArmed) sendSignal({ type: 'changed' });
  isArmed = false;
}

/** @param {Node} node */
export function addRecentRoot(node) {
  const el = isElement(node) ? node : getParent(node);
  if (el && recentRoots.length < MAX_RECENT_ROOTS) recentRoots.push(findClosest(el, isControl) ?? el);
}

export const listRecentRoots = () => recentRoots.filter((el) => el.isConnected);
