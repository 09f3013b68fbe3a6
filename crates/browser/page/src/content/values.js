// Reads the value of a field or widget.

import { isEditingHost, isValueField } from '../dom/fields.js';
import { getAttribute } from '../dom/native.js';
import { getStyle } from '../dom/styles.js';
import { normalizeWhitespace } from '../dom/text.js';
import { SECRET_MASK, isSecret } from '../security/secret-fields.js';
import { getPlainText } from './read.js';

const MAX_VALUE_LENGTH = 100_000;

/**
 * The live value, unmasked.
 * @param {Element} el
 * @returns {string | undefined}
 */
export function getRawValue(el) {
  if (isValueField(el)) return el.value;
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(', ');
  if (el instanceof HTMLInputElement && el.files) return [...el.files].map((file) => file.name).join(', ');
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return String(el.value);
  // An editor ends with a placeholder line break that is not part of the text.
  if (isEditingHost(el)) return getPlainText(el).replace(/\n$/, '');
  const declared = getAttribute(el, 'aria-valuetext') ?? getAttribute(el, 'aria-valuenow');
  const showsValue = ['combobox', 'textbox', 'searchbox'].includes(getAttribute(el, 'role') ?? '');
  return (
    declared ??
    (showsValue && !el.querySelector('input,[role=listbox]') ? normalizeWhitespace(getPlainText(el)) : undefined)
  );
}

/** @param {Element} el */
export function getMaskedValue(el) {
  const value = getRawValue(el);
  const isDotted =
    isValueField(el) && /disc|circle|square/.test(getStyle(el).getPropertyValue('-webkit-text-security'));
  return (isSecret(el) || isDotted) && value ? SECRET_MASK : value?.slice(0, MAX_VALUE_LENGTH);
}
