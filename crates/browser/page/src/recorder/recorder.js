// Reports a user's actions to Rust while a session is recorded.

import { getFieldKind, resolveField } from '../actions/fields.js';
import { BUTTON_LIKE_ROLES, getRole } from '../aria/roles.js';
import { getChecked } from '../aria/states.js';
import { sendSignal } from '../bridge/signal.js';
import { getRawValue } from '../content/values.js';
import { getVisibleText } from '../content/visible-text.js';
import { isRestylableInput, isRichEditor, isValueField } from '../dom/fields.js';
import { getAttribute, matchesSelector } from '../dom/native.js';
import { startPass } from '../dom/pass-cache.js';
import { getTreeRootCount } from '../dom/roots.js';
import { getStyle } from '../dom/styles.js';
import { findClosest, getElementAt, getEventTarget, getFocusedElement, isWithin } from '../dom/tree.js';
import { getElementKind } from '../elements/clickability.js';
import { isScrollContainer } from '../layout/scroll-containers.js';
import { registerRoot, scanPage } from '../observers/scan.js';
import { getFingerprint } from '../selectors/fingerprint.js';
import { isTracking } from '../tracking/action-changes.js';

const MIN_DRAG_PIXELS = 8;
let isRecording = false;

/**
 * The field being edited, with its fingerprint from the start of the edit.
 * @type {{el: Element, element: Fingerprint, textBefore: string} | undefined}
 */
let pendingEdit;

/**
 * The visible text at the latest `pointerdown` or `keydown`, until a step takes it.
 * @type {string | undefined}
 */
let textBeforeInput;
/** @type {{el: Element, x: number, y: number, box: DOMRect, scrollOffset: number, selects: boolean} | undefined} */
let pointerPress;
/** The current gesture was signalled as a drag, so its `click` or `drop` is not a step. */
let isDragSignalled = false;

function captureVisibleText() {
  startPass();
  return getVisibleText();
}

function takeTextBefore() {
  const text = textBeforeInput ?? captureVisibleText();
  textBeforeInput = undefined;
  return text;
}

/** @type {(method: string, element: Fingerprint | undefined, params?: Record<string, unknown>, textBefore?: string) => void} */
const signalStep = (method, element, params, textBefore = takeTextBefore()) =>
  sendSignal({ type: 'step', method, element, params, textBefore });

/** @param {string} reason Names the action that no step can replay. */
function signalUnrecorded(reason) {
  flushEdit();
  signalStep('unrecorded', undefined, { reason });
}

function signalDrag() {
  isDragSignalled = true;
  signalUnrecorded('a drag by hand');
}

/** @param {Element} el */
const isTypedField = (el) => ['text', 'editor', 'picker'].includes(getFieldKind(el));

/** @type {(el: Element, event: PointerEvent) => boolean} */
function isOnScrollbar(el, { clientX, clientY, offsetX, offsetY }) {
  if (el === document.documentElement) {
    const { clientWidth, clientHeight } = document.scrollingElement ?? el;
    return clientX >= clientWidth || clientY >= clientHeight;
  }
  return (
    isScrollContainer(el, getStyle(el)) && (offsetX < 0 || offsetX >= el.clientWidth || offsetY >= el.clientHeight)
  );
}

/** @type {(press: NonNullable<typeof pointerPress>, release: PointerEvent) => boolean} */
function isPointerDrag({ el, x, y, box, scrollOffset, selects }, { clientX, clientY }) {
  if (Math.hypot(clientX - x, clientY - y) < MIN_DRAG_PIXELS) return false;
  if (!el.isConnected || /grab|move|resize/.test(getStyle(el).cursor)) return true;
  // An overlay scrollbar takes no space, so only its effect identifies it.
  if (el.scrollTop + el.scrollLeft !== scrollOffset || (selects && getSelection()?.type === 'Range')) return false;
  const current = el.getBoundingClientRect();
  const hasMoved = Math.hypot(current.x - box.x, current.y - box.y) >= MIN_DRAG_PIXELS;
  // A pointer that moves within one button still clicks it.
  const button = findClosest(
    el,
    (ancestor) => BUTTON_LIKE_ROLES.has(getRole(ancestor)) || ancestor instanceof HTMLLabelElement,
  );
  return hasMoved || !button || !isWithin(getElementAt({ x: clientX, y: clientY }), button);
}

/** @param {Element} el */
function captureFingerprint(el) {
  startPass();
  if (getTreeRootCount() === 0) scanPage();
  return getFingerprint(el, { durable: true });
}

function flushEdit() {
  if (!pendingEdit) return;
  const { el, element, textBefore } = pendingEdit;
  pendingEdit = undefined;
  const text = getRawValue(el) ?? '';
  signalStep('fill', element, { text: text.replaceAll('${', '$$${') }, textBefore);
}

/** @type {Record<string, (el: Element, event: any) => void>} */
const STEP_RECORDERS = {
  pointerdown(el, event) {
    textBeforeInput = captureVisibleText();
    isDragSignalled = false;
    // A drag in a field selects its text or sets its value, which is recorded.
    const mayDrag =
      event.button === 0 && !isTypedField(el) && !matchesSelector(el, 'select,option') && !isOnScrollbar(el, event);
    const { clientX: x, clientY: y } = event;
    pointerPress = mayDrag
      ? { el, x, y, box: el.getBoundingClientRect(), scrollOffset: el.scrollTop + el.scrollLeft, selects: false }
      : undefined;
  },
  pointerup(_, event) {
    startPass();
    if (pointerPress && isPointerDrag(pointerPress, event)) signalDrag();
    pointerPress = undefined;
  },
  pointercancel() {
    pointerPress = undefined;
  },
  dragstart(el) {
    // Links and images are draggable by default, and dragging one has no effect without a `drop`.
    if (findClosest(el, (ancestor) => getAttribute(ancestor, 'draggable') === 'true')) signalDrag();
  },
  dragend() {
    isDragSignalled = false;
  },
  drop(el, { dataTransfer }) {
    const isSignalled = isDragSignalled;
    isDragSignalled = false;
    // A drop on a field is followed by its `input` event.
    if (isSignalled || getFieldKind(el) === 'file') return;
    if (dataTransfer?.files.length) signalUnrecorded('a file upload by hand');
    else if (!isTypedField(el)) signalUnrecorded('a drag by hand');
  },
  beforeinput(el) {
    if (pendingEdit?.el !== resolveField(el)) textBeforeInput = captureVisibleText();
  },
  input(el) {
    const field = resolveField(el);
    if (getFieldKind(field) === 'file') return signalUnrecorded('a file upload by hand');
    if (pendingEdit?.el === field || !isTypedField(field)) return;
    flushEdit();
    pendingEdit = { el: field, element: captureFingerprint(field), textBefore: takeTextBefore() };
  },
  focusout: flushEdit,
  change(el) {
    flushEdit();
    if (el instanceof HTMLSelectElement)
      signalStep('select', captureFingerprint(el), { options: [...el.selectedOptions].map(({ label }) => label) });
    else if (getFieldKind(el) === 'toggle')
      signalStep('check', captureFingerprint(el), getChecked(el) ? {} : { checked: false });
  },
  keydown(el, { key }) {
    isDragSignalled = false;
    // Reading the page at every keystroke would slow typing down.
    const mayStartStep = ['Enter', 'Escape'].includes(key) || (!pendingEdit && !isValueField(el) && !isRichEditor(el));
    textBeforeInput = mayStartStep ? captureVisibleText() : undefined;
    if (
      !['Enter', 'Escape'].includes(key) ||
      (key === 'Enter' && !(el instanceof HTMLInputElement && isValueField(el)))
    )
      return;
    flushEdit();
    signalStep('press_key', undefined, { key });
  },
  click(hit, event) {
    if (isDragSignalled) return;
    startPass();
    // A query identifies the canvas, but not the point on it.
    if (hit instanceof HTMLCanvasElement && !findClosest(hit, (ancestor) => BUTTON_LIKE_ROLES.has(getRole(ancestor))))
      return signalUnrecorded('a click on a canvas by hand');
    const el = findClosest(
      hit,
      (ancestor) => getElementKind(ancestor).clickable || ancestor instanceof HTMLLabelElement,
    );
    // Fields are recorded by their values, and Enter in a field has already pressed its form's button.
    const isImplied = event.detail === 0 && getFocusedElement() !== el;
    if (
      !el ||
      isImplied ||
      matchesSelector(el, 'label,select,option,textarea') ||
      isValueField(el) ||
      isRestylableInput(el) ||
      isRichEditor(el)
    )
      return;
    flushEdit();
    signalStep(
      'click',
      captureFingerprint(el),
      event.type === 'contextmenu' ? { button: 'right' } : event.detail === 2 ? { clicks: 2 } : {},
    );
  },
  contextmenu: (el, event) => STEP_RECORDERS.click(el, { type: event.type, detail: 1 }),
};

/** @param {Event} event */
function recordStep(event) {
  // During an action the input is tabd's, and Rust records the call that sent it.
  if (!isRecording || isTracking() || !event.isTrusted) return;
  const el = event instanceof MouseEvent ? getEventTarget(event) : event.composedPath()[0];
  if (el instanceof Element) STEP_RECORDERS[event.type](el, event);
}

function handleSelectionStart() {
  if (pointerPress) pointerPress.selects = true;
}

/** @param {CallRequest<'setRecording'>} request */
export function setRecording(request) {
  flushEdit();
  isRecording = request.isRecording;
  textBeforeInput = undefined;
  if (!isRecording) return;
  registerRoot(document);
  addEventListener('selectstart', handleSelectionStart, true);
  for (const type of Object.keys(STEP_RECORDERS)) addEventListener(type, recordStep, true);
}
