// States and properties from HTML or ARIA attributes.

import { findElementsByIds, getAttribute, matchesSelector } from '../dom/native.js';
import { normalizeWhitespace } from '../dom/text.js';
import { isSecret } from '../security/secret-fields.js';

/** @param {Element} el */
export function isDisabled(el) {
  return matchesSelector(el, ':disabled') || Element.prototype.closest.call(el, '[aria-disabled=true]') !== null;
}

/** @param {Element} el */
export function isReadOnly(el) {
  return /** @type {Field} */ (el).readOnly === true || getAttribute(el, 'aria-readonly') === 'true';
}

/** @param {Element} el */
export function getChecked(el) {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) return el.checked;
  const declared = getAttribute(el, 'aria-checked');
  return declared === null ? undefined : declared === 'true';
}

/** @param {Element} el */
export function getTestId(el) {
  return (
    getAttribute(el, 'data-testid') ?? getAttribute(el, 'data-test-id') ?? getAttribute(el, 'data-test') ?? undefined
  );
}

/** @param {Element} el */
export function getHref(el) {
  return (
    (el instanceof HTMLAnchorElement || el instanceof HTMLAreaElement ? el.href : getAttribute(el, 'href')) || undefined
  );
}

/** @param {Element} el */
export function getPlaceholder(el) {
  return getAttribute(el, 'placeholder') ?? getAttribute(el, 'aria-placeholder') ?? undefined;
}

/**
 * Why the page or the browser marked a field as invalid.
 * @param {Element} el
 */
export function getValidationMessage(el) {
  if (matchesSelector(el, ':user-invalid')) return isSecret(el) ? '' : /** @type {Field} */ (el).validationMessage;
  if ((getAttribute(el, 'aria-invalid') ?? 'false') === 'false') return undefined;
  const messages = findElementsByIds(el, getAttribute(el, 'aria-errormessage') ?? '');
  return normalizeWhitespace(messages.map((message) => message.textContent).join(' '));
}
