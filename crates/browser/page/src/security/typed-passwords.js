// Reports passwords that a user types, so that Rust can redact them.

import { sendSignal } from '../bridge/signal.js';
import { isSecret } from './secret-fields.js';

/**
 * The password field that trusted input is about to change. A page's own `execCommand` fires no `beforeinput`.
 * @type {HTMLInputElement | undefined}
 */
let editedPasswordField;

let typedPassword = '';

/** @param {Event} event */
function trackPasswordInput(event) {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLInputElement) || !isSecret(target) || !event.isTrusted) return;
  if (event.type === 'input' && target === editedPasswordField) typedPassword = target.value;
  editedPasswordField = event.type === 'beforeinput' ? target : undefined;
}

/**
 * A password that a user types must be redacted from requests and logs too.
 * @param {Event} event
 */
function reportTypedPassword(event) {
  if (!typedPassword || !event.isTrusted || (event instanceof KeyboardEvent && event.key !== 'Enter')) return;
  sendSignal({ type: 'password', text: typedPassword });
  typedPassword = '';
}

export function installPasswordListeners() {
  for (const type of ['beforeinput', 'input']) addEventListener(type, trackPasswordInput, true);
  for (const type of ['change', 'focusout', 'keydown', 'pointerdown'])
    addEventListener(type, reportTypedPassword, true);
}
