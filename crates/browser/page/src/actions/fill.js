// Prepares fields for typing, reads their values back, and sets pickers directly.

import { isReadOnly } from '../aria/states.js';
import { queryHook } from '../bridge/hook-client.js';
import { getRawValue } from '../content/values.js';
import { isValueField } from '../dom/fields.js';
import { getElementByKey } from '../dom/keys.js';
import { selectAll } from '../dom/roots.js';
import { getFocusedElement } from '../dom/tree.js';
import { describeElement } from '../elements/element-info.js';
import { hasChangedSinceCheck, isReplacedBy } from '../elements/identity.js';
import { armTypingInterceptor, getTypingState } from '../interceptors/typing.js';
import { isSecret, setHoldsNamedSecret } from '../security/secret-fields.js';
import { getActionChanges, recordAssignedValue } from '../tracking/action-changes.js';
import { dispatchEditEvents, getFieldKind } from './fields.js';
import { moveFocusTo } from './focus.js';
import { waitForIdle } from './settle.js';

const INPUT_FORMATS = /** @type {Record<string, string>} */ ({
  date: '2027-03-09',
  time: '14:30',
  'datetime-local': '2027-03-09T14:30',
  month: '2027-03',
  week: '2027-W10',
  color: '#ff8800',
  number: '12.5',
  range: '5',
});

/**
 * Returns an error message if `text` is invalid for the input. Checked first, so that the old value is not lost.
 * @type {(el: Element, text: string) => string | undefined}
 */
function validateInputValue(el, text) {
  if (!(el instanceof HTMLInputElement) || !(el.type in INPUT_FORMATS)) return undefined;
  const probe = Object.assign(document.createElement('input'), { type: el.type === 'range' ? 'number' : el.type });
  probe.value = text;
  const isAccepted =
    el.type === 'color'
      ? probe.value === text.toLowerCase()
      : probe.value !== '' || (text === '' && el.type !== 'range');
  if (!isAccepted) return `takes a ${el.type} written like ${INPUT_FORMATS[el.type]}`;
  const [min, max] = [Number(el.min || 0), Number(el.max || 100)];
  return el.type === 'range' && (Number(text) < min || Number(text) > max)
    ? `takes a number from ${min} to ${max}`
    : undefined;
}

/**
 * Focuses a field, sets its selection and arms the typing interceptor. A picker's value is set directly.
 * @param {CallRequest<'beginTyping'>} request Without `key`, the focused element.
 * @returns {TypingStart | Promise<TypingStart>}
 */
export function beginTyping({ key, text, replace, secret }) {
  let el = key ? getElementByKey(key) : getFocusedElement();
  if (!el || (key && hasChangedSinceCheck(el))) return { failure: { reason: 'detached' } };
  const kind = getFieldKind(el);
  // A line break would submit the form halfway through the text.
  if (el instanceof HTMLInputElement && /[\r\n]/.test(text))
    return { validationError: 'takes one line (submit presses Enter)' };
  const validationError = replace || kind === 'picker' ? validateInputValue(el, text) : undefined;
  if (validationError) return { validationError };
  const failure = moveFocusTo(el);
  const focused = getFocusedElement();
  if (focused && isReplacedBy(el, focused)) el = focused;
  else if (failure) return { failure };
  if (isReadOnly(el)) return { failure: { reason: 'readonly' } };
  if (secret || replace) setHoldsNamedSecret(el, secret);
  const before = getRawValue(el) ?? '';
  armTypingInterceptor(el);
  if (kind === 'picker') {
    /** @type {Field} */ (el).value = text;
    dispatchEditEvents(el);
  } else if (isValueField(el) && replace) {
    el.select();
  } else if (key && isValueField(el)) {
    el.select();
    getSelection()?.collapseToEnd();
    if (el.selectionStart !== null) el.setSelectionRange(before.length, before.length);
  }
  const capacity = isValueField(el) && el.maxLength > 0 ? el.maxLength : undefined;
  const isNarrow = el instanceof HTMLInputElement && el.offsetWidth < 100 && selectAll('input').length > 1;
  /** @type {TypingStart} */
  const result = {
    before,
    capacity,
    isNarrow,
    isSecret: isSecret(el),
    hasKeyListeners: queryHook('hasKeyListener', el),
  };
  // If there is no key listener, `insertText` is equivalent to typing: it fires the same trusted `input` event.
  const canInsertDirectly =
    kind === 'text' && text !== '' && !result.hasKeyListeners && !isNarrow && (capacity ?? Infinity) >= text.length;
  if (!canInsertDirectly || text.includes('\n') || !document.execCommand('insertText', false, text)) return result;
  return Promise.resolve().then(() => ({ ...result, inserted: readTypedValue() }));
}

/** Waits for a segmented input to move the focus from a full segment to the next. */
export async function waitForNextSegment() {
  const field = getTypingState()?.fields.at(-1);
  const isFull = field instanceof HTMLInputElement && field.maxLength > 0 && field.value.length >= field.maxLength;
  if (isFull && getFocusedElement() === field) await waitForIdle(100);
}

/**
 * The joined values of the field and of the later segments that received text.
 * @returns {TypedValue}
 */
export function readTypedValue() {
  const { fields = [], newActiveElement } = getTypingState() ?? {};
  const value = fields.map((field) => getRawValue(field) ?? '').join('');
  for (const field of fields) recordAssignedValue(field);
  return {
    value,
    boxCount: fields.length,
    isRemoved: !fields.every((field) => field.isConnected),
    newActiveElement: newActiveElement && describeElement(newActiveElement),
  };
}

/** The fields that this action set, and that the page has changed since. */
export function listRevertedFields() {
  return [...(getActionChanges()?.assignedValues ?? [])]
    .filter(([field, value]) => field.isConnected && getRawValue(field) !== value)
    .map(([field]) => describeElement(field));
}
