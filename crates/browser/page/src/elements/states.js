// Collects the states that are reported for an element.

import {
  getChecked,
  getHref,
  getPlaceholder,
  getTestId,
  getValidationMessage,
  isDisabled,
  isReadOnly,
} from '../aria/states.js';
import { getMaskedValue } from '../content/values.js';
import { getAttribute, getTagName, matchesSelector, nativeGetAttributeNames } from '../dom/native.js';
import { computeOncePerPass } from '../dom/pass-cache.js';
import { getFocusedElement } from '../dom/tree.js';

const MAX_HREF_LENGTH = 2000;
const MAX_LISTED_OPTIONS = 8;
const REPORTED_INPUT_TYPES = new Set(
  'password email url tel date time datetime-local month week color file'.split(' '),
);

const ARIA_FLAGS = /** @type {const} */ ([
  ['aria-checked', 'checked', true],
  ['aria-expanded', 'expanded', true],
  ['aria-selected', 'selected', false],
  ['aria-pressed', 'pressed', false],
  ['aria-required', 'required', false],
]);

const getCachedFocusedElement = computeOncePerPass(getFocusedElement);

/** @type {(el: Element, role: string) => States} */
export function getStates(el, role) {
  /** @type {States} */
  const states = {};
  if (role === 'link') states.href = getHref(el)?.slice(0, MAX_HREF_LENGTH);
  if (role === 'heading')
    states.level = Math.min(9, Number.parseInt(getAttribute(el, 'aria-level') ?? getTagName(el)[1])) >>> 0 || 2;
  if (el === getCachedFocusedElement()) states.focused = true;
  const attributes = nativeGetAttributeNames.call(el);
  if (attributes.some((name) => name.startsWith('aria-') || name.startsWith('data-test'))) addAriaStates(states, el);
  if (role === 'link' || role === 'heading') return states;
  if (isDisabled(el)) states.disabled = true;
  if (role === 'dialog' || role === 'alertdialog')
    states.modal = matchesSelector(el, ':modal,[aria-modal=true]') || undefined;
  states.value = getMaskedValue(el);
  if (el instanceof HTMLOptionElement) states.selected = el.selected || undefined;
  if (el.localName === 'summary') states.expanded = /** @type {HTMLDetailsElement} */ (el.parentElement)?.open;
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement || el instanceof HTMLSelectElement) {
    addFieldStates(states, el);
  }
  return states;
}

/** @type {(states: States, el: Element) => void} */
function addAriaStates(states, el) {
  for (const [attribute, state, reportsFalse] of ARIA_FLAGS) {
    const value = getAttribute(el, attribute);
    if (value === 'true' || (reportsFalse && value)) states[state] = value === 'true';
    if (value === 'mixed') states.mixed = true;
  }
  if ((getAttribute(el, 'aria-current') ?? 'false') !== 'false') states.current = true;
  if (isDisabled(el)) states.disabled = true;
  if (isReadOnly(el)) states.readonly = true;
  states.invalid = getValidationMessage(el);
  states.placeholder = getPlaceholder(el);
  states.testid = getTestId(el);
}

/** @type {(states: States, field: Field | HTMLSelectElement) => void} */
function addFieldStates(states, field) {
  states.checked = getChecked(field);
  states.invalid = getValidationMessage(field);
  states.placeholder = getPlaceholder(field);
  if (field.required) states.required = true;
  if (isReadOnly(field)) states.readonly = true;
  if (REPORTED_INPUT_TYPES.has(field.type)) states.inputType = field.type;
  if (field instanceof HTMLInputElement && field.indeterminate) states.mixed = true;
  if (field instanceof HTMLSelectElement) {
    states.optionCount = field.length;
    states.options = Array.prototype.slice.call(field.options, 0, MAX_LISTED_OPTIONS).map((option) => option.label);
  }
}
