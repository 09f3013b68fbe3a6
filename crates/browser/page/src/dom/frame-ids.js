// The CDP frame id of each frame element.

import { selectAll } from './roots.js';

/** @type {WeakMap<Element, string>} */
const frameIds = new WeakMap();

/** @param {Element} el */
export function getFrameId(el) {
  return frameIds.get(el);
}

/** @param {Element} el */
export const hasFrameId = (el) => frameIds.has(el);

/** @type {(el: Element, frameId: string) => void} */
export function setFrameId(el, frameId) {
  frameIds.set(el, frameId);
}

/** @param {string} frameId */
export function findFrameElement(frameId) {
  return selectAll('iframe,frame').find((el) => getFrameId(el) === frameId);
}
