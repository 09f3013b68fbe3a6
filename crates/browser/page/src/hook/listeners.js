// Reports which elements have listeners. Only the page's own world can see them.

import { nativeGetEventListeners } from './natives.js';

const POINTER_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'contextmenu'];
const KEY_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput', 'textInput'];
// Literals, because the page may replace `Node`.
const DOCUMENT_NODE = 9;
const DOCUMENT_FRAGMENT_NODE = 11;

/** @type {(target: EventTarget, types: string[]) => boolean} */
function hasListener(target, types) {
  const listeners = nativeGetEventListeners?.(target);
  for (let i = 0; listeners && i < types.length; i++) if (listeners[types[i]]?.length) return true;
  return false;
}

/** @param {any} node */
const getEventParent = (node) =>
  node.assignedSlot ??
  (node.nodeType === DOCUMENT_FRAGMENT_NODE ? node.host : (node.parentElement ?? node.getRootNode()));

/** @param {Element} el */
export const hasPointerListener = (el) => hasListener(el, POINTER_EVENTS);

/** @param {Element} el */
export const hasClickListener = (el) => hasListener(el, ['click']);

/** @param {Element} el */
export const hasOnlyPressListener = (el) => hasListener(el, ['mousedown', 'pointerdown']) && !hasClickListener(el);

/**
 * Whether a key event on `el` reaches any listener. True if that cannot be determined.
 * @param {Element} el
 */
export function hasKeyListener(el) {
  for (let node = el; node; node = getEventParent(node)) {
    if (!nativeGetEventListeners || hasListener(node, KEY_EVENTS)) return true;
    if (node.nodeType === DOCUMENT_NODE) break;
  }
  return hasListener(window, KEY_EVENTS);
}
