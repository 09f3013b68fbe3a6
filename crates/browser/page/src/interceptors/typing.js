// Stops typed text that would reach an element other than its field.

import { getRawValue } from '../content/values.js';
import { stopEvent } from '../dom/events.js';
import { isValueField } from '../dom/fields.js';
import { selectAll } from '../dom/roots.js';
import { getFocusedElement, hasSameTagAndClass, isWithin } from '../dom/tree.js';
import { isReplacedBy } from '../elements/identity.js';
import { copySecretStatus } from '../security/secret-fields.js';

/** @type {{fields: Element[], accepted: boolean, newActiveElement?: Element} | undefined} */
let typingInterceptor;

/** @param {Element} field */
export function armTypingInterceptor(field) {
  typingInterceptor = { fields: [field], accepted: false };
}

export function disarmTypingInterceptor() {
  typingInterceptor = undefined;
}

/** @type {() => {readonly fields: readonly Element[], readonly newActiveElement?: Element} | undefined} */
export const getTypingState = () => typingInterceptor;

/**
 * Whether the focus moved to the next segment of a segmented input, such as a one-time code or a date.
 * @type {(from: Element, to: Element) => boolean}
 */
function isNextSegment(from, to) {
  if (!(from instanceof HTMLInputElement && to instanceof HTMLInputElement) || !isValueField(to)) return false;
  const inputs = selectAll('input').filter((el) => el.checkVisibility());
  const areSimilarAndNarrow =
    hasSameTagAndClass(from, to) && from.offsetWidth === to.offsetWidth && to.offsetWidth < 100;
  const isFull =
    from.maxLength > 0 ? from.value.length >= from.maxLength : from.value.length <= 4 && areSimilarAndNarrow;
  return isFull && inputs[inputs.indexOf(from) + 1] === to;
}

/** @param {Event} event */
export function interceptTyping(event) {
  const interceptor = typingInterceptor;
  if (!interceptor || !event.isTrusted) return;
  if (event.type === 'input') return void (interceptor.accepted = true);
  if (interceptor.newActiveElement) return stopEvent(event);
  const field = /** @type {Element} */ (interceptor.fields.at(-1));
  const focused = getFocusedElement() ?? document.documentElement;
  if (isWithin(focused, field) || event.type === 'keyup') return;
  if (isReplacedBy(field, focused)) {
    interceptor.fields.splice(-1, 1, focused);
  } else if ((interceptor.accepted || getRawValue(field)) && isNextSegment(field, focused)) {
    interceptor.fields.push(focused);
    /** @type {Field} */ (focused).select();
  } else {
    interceptor.newActiveElement = focused;
    return stopEvent(event);
  }
  copySecretStatus(field, focused);
}
