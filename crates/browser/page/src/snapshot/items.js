// The flat list of items that a walk of the page produces.

import { CONTROL_SELECTOR } from '../dom/markup.js';
import { matchesSelector } from '../dom/native.js';
import { getElementInfo } from '../elements/element-info.js';
import { hasArea } from '../layout/geometry.js';

/** @import { ElementKind } from '../elements/clickability.js' */

/**
 * @typedef {object} Walk
 * @property {SnapshotItem[]} items
 * @property {number} offscreenLimit How many more elements may be listed off screen.
 * @property {number} [offscreenTextLimit] How many more characters may be read off screen.
 * @property {Set<Element>} required Elements to visit even if they are off screen.
 * @property {boolean} isExhaustive Also list the options of selects, and controls that only a keyboard can reach.
 * @property {boolean} [includesAboveViewport] Also list the elements above the viewport.
 * @property {boolean} [hasPendingSpace] An inline box boundary precedes the next text.
 */

export const CLOSE = 0;
export const BREAK = 1;
export const CELL = 2;
export const OPEN_ROW = 3;
export const TEXT_ON_SCREEN = 1;
export const TEXT_IS_MESSAGE = 2;
export const TEXT_IS_EXACT = 4;
/** The off-screen text budget, per element of `offscreenLimit`. */
const CHARACTERS_PER_ELEMENT = 80;
const SEPARATOR = /^\s*[|/»›·•]\s*$/;
const CLOSING_PUNCTUATION = /^[,.;:!?)](\s|$)/;

/** @type {(walk: Walk, marker: number) => void} */
export function addMarker({ items }, marker) {
  if (marker !== BREAK || items.at(-1) !== BREAK) items.push(marker);
}

/** @type {(walk: Walk, text: string, flags: number) => void} */
export function addText(walk, text, flags) {
  const last = walk.items.at(-1);
  if (Array.isArray(last) && last[0].length < 2000) {
    last[0] += walk.hasPendingSpace && !CLOSING_PUNCTUATION.test(text) ? ` ${text}` : text;
    last[1] |= flags;
  } else if (text.trim()) {
    walk.items.push([text, flags]);
  } else {
    return;
  }
  walk.hasPendingSpace = false;
  if (!(flags & TEXT_ON_SCREEN)) chargeTextBudget(walk, text.length);
}

/** @type {(walk: Walk, characters: number) => void} */
export function chargeTextBudget(walk, characters) {
  walk.offscreenTextLimit = (walk.offscreenTextLimit ?? walk.offscreenLimit * CHARACTERS_PER_ELEMENT) - characters;
  if (walk.offscreenTextLimit <= 0) walk.offscreenLimit = 0;
}

/** @type {(walk: Walk, el: Element, kind: ElementKind, proxy?: Element, box?: DOMRect) => ElementInfo} */
export function addElement(walk, el, kind, proxy = el, box) {
  const info = getElementInfo(el, kind, proxy, box && hasArea(box) ? box : undefined);
  walk.items.push(info);
  if (!info.onScreen) walk.offscreenLimit--;
  return info;
}

/** @type {(walk: Walk, el: Element) => false} */
export function skipSubtree(walk, el) {
  const descendantCount = el.firstElementChild
    ? Element.prototype.querySelectorAll.call(el, CONTROL_SELECTOR).length
    : 0;
  const controlCount = descendantCount + (matchesSelector(el, CONTROL_SELECTOR) ? 1 : 0);
  const last = walk.items.at(-1);
  if (typeof last === 'number' && last < 0) walk.items[walk.items.length - 1] = last - controlCount;
  else walk.items.push(-1 - controlCount);
  return false;
}

/**
 * A bar or an arrow after a link, as in a menu or a breadcrumb, is decoration.
 * @type {(item: SnapshotItem, before?: SnapshotItem) => boolean}
 */
export function isSeparator(item, before) {
  if (!Array.isArray(item) || item[1] & TEXT_IS_EXACT || !SEPARATOR.test(item[0])) return false;
  return typeof before === 'object' && 'role' in before && !before.opens && before.clickable === true;
}
