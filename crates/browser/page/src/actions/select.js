// Lists and selects options.

import { getRole } from '../aria/roles.js';
import { getElementByKey } from '../dom/keys.js';
import { findElementsByIds, getAttribute } from '../dom/native.js';
import { listElementsIn } from '../dom/roots.js';
import { compactText, normalizeWhitespace } from '../dom/text.js';
import { filterOutermost } from '../dom/tree.js';
import { describeElement } from '../elements/element-info.js';
import { hasChangedSinceCheck } from '../elements/identity.js';
import { CHECK_VISIBILITY, getVisibleProxy } from '../layout/visibility.js';
import { getActionChanges, recordAssignedValue } from '../tracking/action-changes.js';
import { listHiddenRoots } from '../tracking/visibility-changes.js';
import { dispatchEditEvents } from './fields.js';

/**
 * The options that best match `requested`: by label, else by value, else by label in any letter case, else by label
 * without whitespace.
 * @template {{ label: string, value: string | null }} T
 * @param {T[]} options
 * @param {string} requested
 * @returns {T[]}
 */
function findMatchingOptions(options, requested) {
  const normalized = normalizeWhitespace(requested);
  /** @type {((option: T) => boolean)[]} */
  const matchers = [
    ({ label }) => normalizeWhitespace(label) === normalized,
    ({ value }) => value === requested,
    ({ value }) => value === normalized,
    ({ label }) => normalizeWhitespace(label).toLowerCase() === normalized.toLowerCase(),
    ({ label }) => compactText(label) === compactText(requested),
  ];
  for (const matcher of matchers) {
    const matches = options.filter(matcher);
    if (matches.length > 0) return matches;
  }
  return [];
}

/**
 * Selects a native select's options by label or value.
 * @param {CallRequest<'selectOptions'>} request
 * @returns {OptionSelection}
 */
export function selectOptions({ key, options: requested }) {
  const select = getElementByKey(key);
  const isExpectedTarget = select instanceof HTMLSelectElement && !hasChangedSinceCheck(select);
  if (!isExpectedTarget) return { failure: { reason: 'detached' } };
  const options = [...select.options].filter((option) => !option.hidden);
  const labels = options.map((option) => option.label);
  if (requested.length !== 1 && !select.multiple) return { validationError: 'takes exactly one option' };
  const selected = [];
  for (const text of requested) {
    const matches = findMatchingOptions(options, text);
    if (matches.length === 0) return { missing: text, labels };
    if (new Set(matches.map(({ value }) => value)).size > 1)
      return { repeated: text, labels: matches.map(({ value }) => value) };
    if (matches[0].matches(':disabled')) return { disabled: text };
    selected.push(matches[0]);
  }
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = selected.includes(option);
  const selectedLabels = [...select.selectedOptions].map((option) => option.label);
  recordAssignedValue(select);
  dispatchEditEvents(select);
  return { isSet: true, labels: selectedLabels };
}

/**
 * The visible options of an ARIA listbox, or of the popup that a combobox or button controls. Marks those that
 * best match `requested`.
 * @param {CallRequest<'listOptions'>} request
 * @returns {OptionList}
 */
export function listOptions({ key, requested }) {
  const el = getElementByKey(key);
  if (!el) return { options: [], isMultiple: false };
  const ids = `${getAttribute(el, 'aria-controls') ?? ''} ${getAttribute(el, 'aria-owns') ?? ''}`;
  const owned = [el, ...findElementsByIds(el, ids.trim())];
  const isOption = (/** @type {Element} */ candidate) =>
    /^(option|menuitem|treeitem)/.test(getRole(candidate)) &&
    !(candidate instanceof HTMLOptionElement) &&
    getVisibleProxy(candidate);
  let options = listElementsIn(owned, false).filter(isOption);
  const changes = getActionChanges();
  // If no ARIA attribute links the popup to its button, use the one that this action displayed.
  if (options.length === 0 && changes) {
    const revealed = listHiddenRoots().filter((root) => root.checkVisibility(CHECK_VISIBILITY));
    options = listElementsIn(filterOutermost([...changes.added, ...revealed]), true).filter(isOption);
  }
  const candidates = options.map((option) => {
    const info = describeElement(option);
    return { info, label: info.name ?? '', value: getAttribute(option, 'data-value') ?? getAttribute(option, 'value') };
  });
  const matches = new Set(requested === null ? [] : findMatchingOptions(candidates, requested));
  return {
    options: candidates.map((candidate) => [candidate.info, matches.has(candidate)]),
    isMultiple: Boolean(options[0]?.closest('[aria-multiselectable=true]')),
  };
}
