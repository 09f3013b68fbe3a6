// Resolves and classifies the field that an action targets.

import { getRole, isControl } from '../aria/roles.js';
import { getChecked } from '../aria/states.js';
import { isEditingHost, isRestylableInput, isRichEditor, isValueField } from '../dom/fields.js';
import { matchesSelector } from '../dom/native.js';
import { listElementsIn } from '../dom/roots.js';
import { findClosest } from '../dom/tree.js';
import { getVisibleProxy } from '../layout/visibility.js';

const PICKER_INPUT_TYPES = new Set(['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range']);

/**
 * The element itself, its label's control, or the only field inside it.
 * @param {Element} el
 */
export function resolveField(el) {
  const control = el.closest('label')?.control;
  if (isRichEditor(el)) return findClosest(el, isEditingHost) ?? el;
  const isWrapper = !isControl(el) || ['combobox', 'textbox', 'searchbox'].includes(getRole(el));
  if (!isWrapper || matchesSelector(el, 'input,textarea,select')) return el;
  const hasValue = (/** @type {Element} */ candidate) =>
    isValueField(candidate) ||
    isEditingHost(candidate) ||
    isRestylableInput(candidate) ||
    candidate instanceof HTMLSelectElement;
  const inner = listElementsIn([el], false).filter((candidate) => hasValue(candidate) && getVisibleProxy(candidate));
  return control ?? (inner.length === 1 ? inner[0] : el);
}

/**
 * @param {Element} el
 * @returns {FieldKind}
 */
export function getFieldKind(el) {
  if (el instanceof HTMLInputElement && PICKER_INPUT_TYPES.has(el.type)) return 'picker';
  if (isValueField(el)) return 'text';
  if (isRichEditor(el)) return 'editor';
  if (el instanceof HTMLSelectElement) return 'select';
  if (el instanceof HTMLInputElement && el.type === 'file') return 'file';
  if (getChecked(el) !== undefined || el.hasAttribute('aria-pressed')) return 'toggle';
  if (getRole(el) === 'slider') return 'slider';
  return ['combobox', 'listbox'].includes(getRole(el)) || el.hasAttribute('aria-haspopup') ? 'list' : 'other';
}

/** @param {Element} el */
export function dispatchEditEvents(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}
