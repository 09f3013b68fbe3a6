// Moves and reads the focus.

import { getElementByKey } from '../dom/keys.js';
import { startPass } from '../dom/pass-cache.js';
import { getFocusedElement, isWithin } from '../dom/tree.js';
import { describeElement } from '../elements/element-info.js';
import { getIdentity, takeCheckedIdentity } from '../elements/identity.js';
import { armPressInterceptor } from '../interceptors/press.js';
import { isSecret } from '../security/secret-fields.js';
import { isTracking } from '../tracking/action-changes.js';
import { getFieldKind } from './fields.js';

/**
 * Returns a failure if `el` does not have the focus afterwards.
 * @param {Element} el
 * @returns {ActionabilityFailure | undefined}
 */
export function moveFocusTo(el) {
  const before = getFocusedElement();
  /** @type {HTMLElement} */ (el).focus?.({ preventScroll: true });
  const focused = getFocusedElement();
  if (isWithin(focused, el)) return undefined;
  startPass();
  return focused && focused !== before
    ? { reason: 'focusLost', by: describeElement(focused) }
    : { reason: 'unfocusable' };
}

/**
 * Focuses `el`, and arms the interceptor for the key press that may follow.
 * @param {Element} el
 */
function focusForKeyPress(el) {
  const identity = takeCheckedIdentity(el) ?? getIdentity(el);
  const failure = moveFocusTo(el);
  if (isTracking() && !failure) armPressInterceptor({ target: el, identity, awaitsKey: true });
  return failure;
}

/**
 * @param {CallRequest<'focusElement'>} request
 * @returns {Optional<ActionabilityFailure>}
 */
export function focusByKey({ key }) {
  const el = getElementByKey(key);
  return el ? focusForKeyPress(el) : { reason: 'detached' };
}

/** @returns {Optional<FocusedElement>} */
export function describeFocusedElement() {
  const el = getFocusedElement();
  return el && { info: describeElement(el), kind: getFieldKind(el), isSecret: isSecret(el) };
}
