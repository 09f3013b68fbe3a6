// Scans the page for shadow roots and frames.

import { hasFrameId } from '../dom/frame-ids.js';
import { getTagName } from '../dom/native.js';
import { addProbeCandidate, checkHostCandidate } from '../dom/probe.js';
import { addTreeRoot, isSmallPage, updateElementCount } from '../dom/roots.js';
import { getShadowRoot } from '../dom/tree.js';
import { observePasswordReveals } from '../security/secret-fields.js';
import { getActionChanges } from '../tracking/action-changes.js';
import { armChangeSignal } from '../tracking/change-signal.js';
import { observeRoot } from './mutations.js';

const SHADOW_HOST_TAGS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);

/** @param {Document | ShadowRoot} root */
export function registerRoot(root) {
  if (!addTreeRoot(root)) return;
  observePasswordReveals(root);
  observeRoot(root);
}

/** @param {Element} el */
function scanElement(el) {
  const tag = getTagName(el);
  const isCustom = tag.includes('-');
  if (!isCustom && !SHADOW_HOST_TAGS.has(tag)) {
    if ((tag === 'iframe' || tag === 'frame') && !hasFrameId(el)) addProbeCandidate(el);
    return;
  }
  const root = getShadowRoot(el);
  if (root) {
    registerRoot(root);
    return scanTree(root);
  }
  checkHostCandidate(el, tag, isCustom);
}

/** @param {Node} root */
function scanTree(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let el; (el = walker.nextNode());) scanElement(/** @type {Element} */ (el));
}

export function scanPage() {
  registerRoot(document);
  updateElementCount();
  scanTree(document);
}

/** A large page is scanned only where the action added elements. */
export function scanAfterAction() {
  if (isSmallPage()) return scanPage();
  for (const el of getActionChanges()?.added ?? []) {
    scanElement(el);
    scanTree(el);
  }
}

export function signalOnChange() {
  registerRoot(document);
  armChangeSignal();
}
