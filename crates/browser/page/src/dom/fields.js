// Classifies form fields and editors.

import { findClosest } from './tree.js';

/**
 * @param {Element} el
 * @returns {el is Field}
 */
export function isValueField(el) {
  const nonTextTypes = ['checkbox', 'radio', 'file', 'button', 'submit', 'reset', 'image', 'hidden'];
  return el instanceof HTMLTextAreaElement || (el instanceof HTMLInputElement && !nonTextTypes.includes(el.type));
}

/** @param {Element} el */
export function isEditingHost(el) {
  const editable = /** @type {HTMLElement} */ (el).contentEditable;
  return editable === 'true' || editable === 'plaintext-only';
}

/** @param {Element} el */
export const isRichEditor = (el) => el instanceof HTMLElement && el.isContentEditable && !isValueField(el);

/**
 * An input that pages often hide or make transparent, to draw a custom control.
 * @param {Element} el
 * @returns {el is HTMLInputElement}
 */
export function isRestylableInput(el) {
  return el.localName === 'input' && /^(checkbox|radio|file)$/.test(/** @type {HTMLInputElement} */ (el).type);
}

/**
 * The drop-down select that contains `el`, if `el` is an option.
 * @param {Element} el
 */
export function getDropdownSelect(el) {
  const select = el instanceof HTMLOptionElement ? el.closest('select') : null;
  return select && !select.multiple && select.size <= 1 ? select : undefined;
}

/** @param {Element} el */
export const getEditingHost = (el) => (isRichEditor(el) ? findClosest(el, isEditingHost) : null);
