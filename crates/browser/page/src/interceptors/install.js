// Registers the interceptors' listeners.

import { PRESS_EVENTS, TYPING_EVENTS } from '../dom/events.js';
import { interceptKeyPress, interceptPress } from './press.js';
import { interceptTyping } from './typing.js';

/** `document.open()` drops every listener, so this is repeated before each action. */
export function installInterceptors() {
  for (const type of PRESS_EVENTS) addEventListener(type, interceptPress, true);
  for (const type of TYPING_EVENTS) addEventListener(type, interceptTyping, true);
  for (const type of TYPING_EVENTS) addEventListener(type, interceptKeyPress, true);
}
