// Lets a user pick an element with a click, which the page does not receive.

import { isControl } from '../aria/roles.js';
import { sendSignal } from '../bridge/signal.js';
import { PRESS_EVENTS, stopEvent } from '../dom/events.js';
import { getKey } from '../dom/keys.js';
import { startPass } from '../dom/pass-cache.js';
import { findClosest, getEventTarget } from '../dom/tree.js';
import { hasPressInterceptor } from '../interceptors/press.js';
import { drawHighlights, removeHighlights } from '../overlay/highlights.js';
import { isTracking } from '../tracking/action-changes.js';

const PICK_COLOR = '#1a73e8';
const PICK_HIGHLIGHT_MS = 3_600_000;
const LABEL_CHARACTER_PIXELS = 7;
const DOUBLE_CLICK_MS = 1000;
const DOUBLE_CLICK_PIXELS = 5;
/** @type {string | null} */
let pickPrompt = null;
/** @type {Element | null} */
let pickCandidate = null;

/**
 * The press being intercepted. Its `click` event follows the `picked` signal.
 * @type {{el: Element | null} | undefined}
 */
let pickPress;

/** @type {MouseEvent | undefined} The release that picked the element. */
let pickRelease;
let isEscapeIntercepted = false;

/** @param {MouseEvent} event */
function getPickTarget(event) {
  startPass();
  const hit = getEventTarget(event);
  return findClosest(hit, isControl) ?? hit;
}

function drawPicker() {
  removeHighlights();
  if (pickPrompt === null) return;
  const label = `${pickPrompt} (Escape cancels)`;
  // A label wraps at the width of its box.
  const width = Math.min(label.length * LABEL_CHARACTER_PIXELS, innerWidth - 24);
  /** @type {HighlightBox[]} */
  const highlights = window === top ? [{ box: [4, 17, width, 0], label }] : [];
  const rect = pickCandidate?.getBoundingClientRect();
  if (rect) highlights.push({ box: [rect.x, rect.y, rect.width, rect.height], label: null });
  if (highlights.length > 0) drawHighlights({ highlights, color: PICK_COLOR, durationMs: PICK_HIGHLIGHT_MS });
}

/** @param {MouseEvent} event */
function handlePointerMove(event) {
  const el = event.type === 'pointerout' && !event.relatedTarget ? null : getPickTarget(event);
  if (el === pickCandidate) return;
  pickCandidate = el;
  drawPicker();
}

/** @param {MouseEvent} press */
function mayBeSecondClick({ timeStamp, x, y }) {
  if (!pickRelease || timeStamp - pickRelease.timeStamp > DOUBLE_CLICK_MS) return false;
  return Math.hypot(x - pickRelease.x, y - pickRelease.y) < DOUBLE_CLICK_PIXELS;
}

/** @param {Event} event */
function handlePickerPress(event) {
  if (!event.isTrusted || !(event instanceof MouseEvent)) return;
  // With an armed interceptor, the press is a client's action, not the user's.
  if (event.type === 'pointerdown') {
    if (hasPressInterceptor()) pickPress = undefined;
    else if (pickPrompt !== null) pickPress = { el: getPickTarget(event) };
    else pickPress = !isTracking() && mayBeSecondClick(event) ? { el: null } : undefined;
    pickRelease = undefined;
  }
  // Only `mousedown` has the click count, and it follows `pointerdown`.
  if (event.type === 'mousedown' && !pickPress?.el && event.detail < 2) pickPress = undefined;
  const isByKey = event.type === 'click' && event.detail === 0;
  if (!pickPress || isByKey) return;
  event.stopImmediatePropagation();
  // Cancelling `pointerdown` would suppress `mousedown`, whose default action moves the focus.
  if (event.type !== 'pointerdown') event.preventDefault();
  if (event.type !== 'pointerup' || !pickPress.el) return;
  pickRelease = event;
  sendSignal({ type: 'picked', key: getKey(pickPress.el) });
}

/** @param {Event} event */
function handleEscape(event) {
  if (!event.isTrusted || /** @type {KeyboardEvent} */ (event).key !== 'Escape') return;
  if (event.type === 'keydown') isEscapeIntercepted = pickPrompt !== null && !isTracking();
  if (!isEscapeIntercepted) return;
  stopEvent(event);
  if (event.type === 'keydown') sendSignal({ type: 'picked' });
}

/** @param {CallRequest<'setPicking'>} request A null `prompt` ends picking. */
export function setPickPrompt({ prompt }) {
  [pickPrompt, pickCandidate] = [prompt, null];
  installPickerListeners();
  for (const type of /** @type {const} */ (['pointermove', 'pointerout'])) {
    if (prompt === null) removeEventListener(type, handlePointerMove, true);
    else addEventListener(type, handlePointerMove, true);
  }
  if (document.documentElement) drawPicker();
}

/** Called at startup too, so that these listeners precede the page's. */
export function installPickerListeners() {
  for (const type of PRESS_EVENTS) addEventListener(type, handlePickerPress, true);
  for (const type of ['keydown', 'keyup']) addEventListener(type, handleEscape, true);
}
