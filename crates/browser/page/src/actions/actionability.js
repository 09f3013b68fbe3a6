// Checks that an element is actionable, and prepares the page for the action.

import { isControl } from '../aria/roles.js';
import { getChecked, isDisabled } from '../aria/states.js';
import { getDropdownSelect } from '../dom/fields.js';
import { getElementByKey, getKey } from '../dom/keys.js';
import { getAttribute, matchesSelector } from '../dom/native.js';
import { findClosest } from '../dom/tree.js';
import { describeCurrentState } from '../elements/element-info.js';
import { getIdentity } from '../elements/identity.js';
import { armPressInterceptor, disarmPressInterceptor } from '../interceptors/press.js';
import { disarmTypingInterceptor } from '../interceptors/typing.js';
import { resetScrollBaseline } from '../tracking/action-changes.js';
import { clearChangedNumbers } from '../tracking/background-changes.js';
import { findClickablePoint, findFieldPoint } from './clickable-point.js';
import { getFieldKind, resolveField } from './fields.js';
import { enterAction } from './lifecycle.js';

/**
 * Runs the checks that `check` names, scrolls the element into view, and starts change tracking.
 * @param {CallRequest<'checkActionability'>} request
 * @returns {Promise<Actionability>}
 */
export async function prepareAction({ key, actionId, check, scroll, missCount }) {
  const requested = getElementByKey(key);
  if (!requested) return { failure: { reason: 'detached' } };
  const el = check === 'field' || check === 'presence' ? resolveField(requested) : requested;
  const control = el.closest('label')?.control ?? findClosest(el, isControl) ?? el;
  const select = getDropdownSelect(el);
  /** @type {PointResult} */
  let pointResult = {};
  if (check !== 'hover' && check !== 'presence' && isDisabled(control))
    pointResult = { failure: { reason: 'disabled' } };
  else if (check === 'field' || check === 'focus') pointResult = await findFieldPoint(el, { scroll, missCount });
  else if (check !== 'presence')
    pointResult = await findClickablePoint(select ?? el, { loose: check !== 'press', scroll, missCount });
  enterAction(actionId);
  if (pointResult.scrolled) resetScrollBaseline();
  const isPress = pointResult.point && (check === 'press' || check === 'hold') && !select;
  if (isPress) armPressInterceptor({ target: el, identity: getIdentity(el), isHold: check === 'hold' });
  else disarmPressInterceptor();
  disarmTypingInterceptor();
  const field = {
    key: getKey(el),
    kind: getFieldKind(el),
    isOn: getChecked(el) ?? getAttribute(el, 'aria-pressed') === 'true',
    isMultiple: matchesSelector(el, '[multiple]'),
  };
  const current = describeCurrentState(requested);
  clearChangedNumbers(requested);
  return { ...pointResult, current, field, popupSelect: select && getKey(select) };
}
