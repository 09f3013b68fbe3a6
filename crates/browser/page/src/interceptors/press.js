// Stops a trusted mouse or key press that would reach the wrong element, before the page receives it.

import { isControl } from '../aria/roles.js';
import { isDisabled } from '../aria/states.js';
import { queryHook } from '../bridge/hook-client.js';
import { sendSignal } from '../bridge/signal.js';
import { stopEvent } from '../dom/events.js';
import { isRichEditor, isValueField } from '../dom/fields.js';
import { isElement, matchesSelector } from '../dom/native.js';
import { startPass } from '../dom/pass-cache.js';
import { findClosest, getElementAt, getEventTarget, getFocusedElement, isWithin, listSubtree } from '../dom/tree.js';
import { hasPointerListener } from '../elements/clickability.js';
import { findContextContainer } from '../elements/context.js';
import { getHitQuality } from '../elements/hit-testing.js';
import { hasChangedIdentity, hasChangedRow, isReplacedBy, isRerenderedAs } from '../elements/identity.js';
import { getVisibleProxy } from '../layout/visibility.js';
import { getActionChanges, getActionId } from '../tracking/action-changes.js';
import { getLastBackgroundChangeTime } from '../tracking/background-changes.js';

/** @import { ElementIdentity } from '../elements/identity.js' */

/**
 * @typedef {object} PressInterceptor
 * @property {'armed' | 'hit' | 'released' | 'blocked'} state
 * @property {Element} [target] If absent, the press targets another frame, and is blocked in this one.
 * @property {ElementIdentity} [identity] The target's identity at the actionability check.
 * @property {boolean} [isHold] The button stays down, and the press may be anywhere inside the target.
 * @property {Element | null} [pressed] The target, or its descendant that received the press.
 * @property {boolean} [wasRemoved] A background change removed `pressed` during the press, so no click follows.
 * @property {boolean} [awaitsClick] The primary mouse button went down on the target, and no click has followed.
 * @property {boolean} [awaitsKey] The target has the focus, and the press is a key press.
 * @property {{box?: DOMRect, focused: Element | null, time: number}} [atPress]
 */

const ACTS_ON_CLICK = 'a[href],button,input,label,summary';
/** Elements with a default action on click. */
const ACTIVATED_BY_CLICK = 'a[href],input,label,summary,form button:not([type=button])';
/** Widgets that often act on the press, before the release. */
const ACTS_ON_PRESS = '[aria-haspopup],[aria-expanded],[role=combobox],[role=tab],[role=option],[role=menuitem]';
/** A press this soon after a document starts loading was meant for the previous document. */
const NEW_DOCUMENT_BLOCK_MS = 250;
/** @type {PressInterceptor | undefined} */
let pressInterceptor;
/** Chrome drops early input to a new top-level document, but not to a new document in a frame. */
let blockInputUntil =
  window !== top && document.readyState === 'loading' ? performance.now() + NEW_DOCUMENT_BLOCK_MS : -Infinity;

/** @param {Pick<PressInterceptor, 'target' | 'identity' | 'isHold' | 'awaitsKey'>} options */
export function armPressInterceptor(options) {
  pressInterceptor = { ...options, state: 'armed' };
}

export function disarmPressInterceptor() {
  pressInterceptor = undefined;
}

export const hasPressInterceptor = () => pressInterceptor !== undefined;

/**
 * Whether a virtualized list reused `target` for another row between the press and the release.
 * @type {(target: Element, hit: Element | null, interceptor: PressInterceptor) => boolean}
 */
function isRecycledDuringPress(target, hit, { identity, atPress }) {
  if (!identity?.context || !atPress) return false;
  // A change caused by the press is its effect, which a retry would repeat.
  const changedInBackground = (/** @type {Element} */ part) => getLastBackgroundChangeTime(part) >= atPress.time;
  if (!listSubtree(findContextContainer(target) ?? target).some(changedInBackground)) return false;
  return hasChangedRow(target, identity.context) && hasMissedClick(target, hit, atPress);
}

/**
 * Moving a node also removes it. Removals caused by the press are excluded, because a retry would repeat its effect.
 * @param {NodeList} removed Nodes that a background change removed.
 */
export function checkPressedNodeRemoval(removed) {
  const interceptor = pressInterceptor;
  if (interceptor?.state !== 'hit' || !interceptor.pressed) return;
  for (const node of removed) interceptor.wasRemoved ||= isElement(node) && isWithin(interceptor.pressed, node);
}

/**
 * Stops a press meant for the previous document, whose interceptor was destroyed with it.
 * @param {MouseEvent} event
 */
function interceptStalePress(event) {
  if (getActionId() !== 0 || event.timeStamp >= blockInputUntil) return;
  stopEvent(event);
  if (event.type !== 'pointerdown') return;
  sendSignal({ type: 'hitTarget', result: 'missed' });
  // Block the release too.
  blockInputUntil = Math.max(blockInputUntil, event.timeStamp + NEW_DOCUMENT_BLOCK_MS / 2);
}

/** @param {Event} event */
export function interceptPress(event) {
  const interceptor = pressInterceptor;
  if (!event.isTrusted || !(event instanceof MouseEvent) || interceptor?.awaitsKey) return;
  if (!interceptor) return interceptStalePress(event);
  const isRelease = event.type === 'pointerup' && interceptor.state !== 'armed' && !interceptor.isHold;
  if (interceptor.state !== 'blocked' && (event.type === 'pointerdown' || isRelease)) {
    startPass();
    const pointer = /** @type {PointerEvent} */ (event);
    const result = checkHitTarget(interceptor, pointer);
    if (result) sendSignal({ type: 'hitTarget', result });
    if (result === 'hit')
      interceptor.atPress = {
        box: interceptor.target?.getBoundingClientRect(),
        focused: getFocusedElement(),
        time: performance.now(),
      };
    if (result === 'hit')
      interceptor.target?.addEventListener('pointerup', interceptDetachedRelease, { capture: true, once: true });
    if (result === 'hit') interceptor.awaitsClick = pointer.button === 0 && pointer.pointerType === 'mouse';
    if (result) interceptor.state = result === 'hit' || result === 'released' ? result : 'blocked';
  }
  if (interceptor.state === 'blocked') return stopEvent(event);
  if (event.type !== 'click' || !interceptor.awaitsClick) return;
  interceptor.awaitsClick = false;
  sendSignal({ type: 'hitTarget', result: 'clicked' });
}

/** Signals a release that no click followed, as when the press re-rendered the pressed node. */
export function reportMissingClick() {
  const { state, target, awaitsClick, atPress } = pressInterceptor ?? {};
  if (state !== 'released' || !awaitsClick || !target?.isConnected || !hasMissedClick(target, target, atPress)) return;
  // A button with no click listener may have acted on the press, which a retry would repeat.
  const needsClick =
    !isDisabled(target) && (matchesSelector(target, ACTIVATED_BY_CLICK) || queryHook('hasClickListener', target));
  sendSignal({ type: 'hitTarget', result: needsClick ? 'targetMoved' : 'noClick' });
}

/**
 * A release on an element that was just removed does not propagate through the window.
 * @param {Event} event
 */
function interceptDetachedRelease(event) {
  const interceptor = pressInterceptor;
  if (
    interceptor?.state !== 'hit' ||
    !interceptor.target ||
    interceptor.isHold ||
    event.composedPath().includes(window)
  )
    return;
  const { isTrusted, button, clientX, clientY } = /** @type {PointerEvent} */ (event);
  startPass();
  if (
    !isTrusted ||
    button !== 0 ||
    !hasMissedClick(interceptor.target, getElementAt({ x: clientX, y: clientY }), interceptor.atPress)
  )
    return;
  interceptor.state = 'blocked';
  sendSignal({ type: 'hitTarget', result: 'targetMoved' });
  stopEvent(event);
}

/**
 * Classifies a press or a release. `targetMoved`: the target lost its click. `interrupted`: a later press of the same
 * action missed. `releasedElsewhere`: the press took effect, and the release would activate another control.
 * @param {PressInterceptor} interceptor
 * @param {PointerEvent} event
 * @returns {HitTargetResult | undefined}
 */
function checkHitTarget(interceptor, event) {
  const { target, state } = interceptor;
  if (!target) return 'missed';
  const hit = getEventTarget(event);
  const reaches =
    ((interceptor.isHold && isWithin(hit, target)) || getHitQuality(target, hit) > 0) && !isDisabled(target);
  if (state === 'armed') interceptor.pressed = hit;
  if (state === 'armed') return reaches && !hasChangedIdentity(target, interceptor.identity) ? 'hit' : 'missed';
  if (reaches && event.type !== 'pointerup') return undefined;
  if (reaches) {
    if (state !== 'hit' || event.button !== 0) return 'released';
    const isLost = interceptor.wasRemoved && hasMissedClick(target, hit, interceptor.atPress);
    return isLost || isRecycledDuringPress(target, hit, interceptor) ? 'targetMoved' : 'released';
  }
  // With pointer capture, the release may target any element.
  if (event.type === 'pointerup' && hit?.hasPointerCapture(event.pointerId)) return undefined;
  if (state === 'released') return 'interrupted';
  if (event.button === 0 && hasMissedClick(target, hit, interceptor.atPress)) return 'targetMoved';
  return findClosest(hit, isControl) ? 'releasedElsewhere' : undefined;
}

/**
 * Whether an element that received the press, but not the release, has not been activated.
 * @type {(target: Element, hit: Element | null, atPress: PressInterceptor['atPress']) => boolean}
 */
function hasMissedClick(target, hit, atPress) {
  const isEditable = isValueField(target) || isRichEditor(target);
  if (isEditable || matchesSelector(target, 'select,option') || queryHook('hasOnlyPressListener', target)) return false;
  if (!target.isConnected) {
    return (
      !matchesSelector(target, ACTS_ON_PRESS) &&
      findClosest(hit, (ancestor) => isRerenderedAs(target, ancestor)) !== null
    );
  }
  if (!getVisibleProxy(target)) return false;
  const waitsForClick = matchesSelector(target, ACTS_ON_CLICK) || hasPointerListener(target);
  if (waitsForClick && !matchesSelector(target, ACTS_ON_PRESS)) return true;
  // Any other element may have acted on the press, unless its state is unchanged and a blur explains its move.
  const { x, y } = target.getBoundingClientRect();
  const hasMoved = x !== atPress?.box?.x || y !== atPress.box.y;
  const hasBlurred = Boolean(atPress?.focused) && atPress?.focused !== getFocusedElement();
  const keepsNoState = matchesSelector(target, ACTS_ON_PRESS) && !matchesSelector(target, '[aria-expanded],[role=tab]');
  return hasMoved && hasBlurred && !keepsNoState && !getActionChanges()?.stateChanges.has(target);
}

/**
 * Stops a key press if its target was removed, moved or changed identity after it was focused. A target that only
 * delegates the focus, such as an editor's wrapper, is accepted.
 * @param {Event} event
 */
export function interceptKeyPress(event) {
  const interceptor = pressInterceptor;
  if (!interceptor?.awaitsKey || !interceptor.target || !event.isTrusted) return;
  if (interceptor.state === 'armed' && event.type === 'keydown') {
    startPass();
    const focused = getFocusedElement();
    const currentTarget = focused && isReplacedBy(interceptor.target, focused) ? focused : interceptor.target;
    const isExpectedTarget =
      focused !== null && currentTarget.isConnected && !hasChangedIdentity(currentTarget, interceptor.identity);
    interceptor.state = isExpectedTarget ? 'hit' : 'blocked';
    sendSignal({ type: 'hitTarget', result: isExpectedTarget ? 'hit' : 'missed' });
  }
  if (interceptor.state === 'blocked') stopEvent(event);
}
