// Input event types and cancellation.

/** @type {readonly string[]} */
export const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];

/** @type {readonly string[]} */
export const TYPING_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput', 'textInput', 'input'];

/** @param {Event} event */
export function stopEvent(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
