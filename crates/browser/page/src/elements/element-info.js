// Builds the description of an element that Rust receives.

import { getAccessibleName, getContentName } from '../aria/names.js';
import { CONTROL_ROLES, isControl } from '../aria/roles.js';
import { getTestId } from '../aria/states.js';
import { getSingleLineText } from '../content/read.js';
import { isRestylableInput } from '../dom/fields.js';
import { getFrameId } from '../dom/frame-ids.js';
import { getElementByKey, getKey } from '../dom/keys.js';
import { getAttribute, matchesSelector } from '../dom/native.js';
import { getStyle } from '../dom/styles.js';
import { normalizeWhitespace } from '../dom/text.js';
import { findClosest, getElementAt } from '../dom/tree.js';
import { getClipInfo, isOnScreen } from '../layout/clipping.js';
import { getBox } from '../layout/geometry.js';
import { getVisibleProxy } from '../layout/visibility.js';
import { hasLiveCounter } from '../tracking/background-changes.js';
import { getElementKind, listControlsIn } from './clickability.js';
import { getContext, getInitialContext, getPrecedingHeading } from './context.js';
import { checkOcclusion } from './occlusion.js';
import { getStates } from './states.js';

/** @import { ElementKind } from './clickability.js' */

export const MAX_NAME_LENGTH = 500;

/**
 * Identifies an unnamed control by its attributes or its icon.
 * @param {Element} el
 */
function getMarkupHint(el) {
  const icon = el.querySelector('img[src],use,[class]');
  const source = getAttribute(el, 'src') ?? icon?.getAttribute('src') ?? icon?.getAttribute('href');
  const file = source && !source.startsWith('data:') ? source.split('/').pop() : undefined;
  const hints = [getTestId(el), getAttribute(el, 'id'), getAttribute(el, 'name'), file, getAttribute(el, 'class')];
  const svgHint = el instanceof SVGElement ? `${el.localName} ${getAttribute(el, 'fill') ?? ''}` : undefined;
  return (
    normalizeWhitespace(hints.find(Boolean) ?? icon?.getAttribute('class') ?? svgHint ?? '').slice(0, 60) || undefined
  );
}

/** @type {(el: Element, background: string) => boolean} */
function isPrimaryAction(el, background) {
  if (/(^|[\s_-])(primary|cta)($|[\s_-])/i.test(getAttribute(el, 'class') ?? '')) return true;
  const { form } = /** @type {HTMLButtonElement} */ (el);
  if (form && matchesSelector(el, ':default') && !isRestylableInput(el) && listControlsIn(form).length > 1) return true;
  const [red, green, blue, alpha = 1] = background.startsWith('rgb')
    ? (background.match(/[\d.]+/g) ?? []).map(Number)
    : [];
  return alpha > 0.8 && Math.max(red, green, blue) - Math.min(red, green, blue) > 90;
}

/** @type {(el: Element, role: string, clickable: boolean) => string} */
function getDisplayName(el, role, clickable) {
  const usesContent = role === 'link' || (clickable && !CONTROL_ROLES.has(role));
  return (getAccessibleName(el, role) || (usesContent ? getContentName(el) : '')).slice(0, MAX_NAME_LENGTH);
}

/**
 * @param {Element} el
 * @param {ElementKind} kind
 * @param {Element} proxy The result of `getVisibleProxy`.
 * @param {DOMRect} [box] The box of `proxy`.
 * @returns {ElementInfo}
 */
export function getElementInfo(el, { role, clickable }, proxy, box = getBox(proxy)) {
  const name = getDisplayName(el, role, clickable);
  const states = getStates(el, role);
  /** @type {ElementInfo} */
  const info = {
    key: getKey(el),
    role: role || 'generic',
    name,
    box: [Math.round(box.x), Math.round(box.y), Math.round(box.width), Math.round(box.height)],
    states,
  };
  const onScreen = isOnScreen(proxy, box);
  if (onScreen || (clickable && role !== 'link')) {
    const background = getStyle(proxy).backgroundColor;
    if (background !== 'rgba(0, 0, 0, 0)') info.background = background;
    if ((role === 'button' || role === 'link') && isPrimaryAction(el, background)) info.primary = true;
    info.zIndex = getClipInfo(proxy).zIndex || undefined;
  }
  if (onScreen) info.onScreen = true;
  if (onScreen) checkOcclusion(info, el, proxy, box, clickable);
  if (role === 'iframe') info.frame = getFrameId(el);
  if (!clickable) return info;
  info.clickable = true;
  if (!name) states.markup = getMarkupHint(el);
  // A link's URL already distinguishes it.
  const hasUrl = role === 'link' && !/^(#?$|javascript:)/.test(getAttribute(el, 'href') ?? '');
  if (onScreen || !hasUrl) info.context = getContext(el);
  if (role !== 'link') info.heading = getPrecedingHeading(el) || undefined;
  return info;
}

/**
 * Describes any element, even a hidden one. Its visible text is the fallback for its name.
 * @param {Element} el
 */
export function describeElement(el) {
  const proxy = getVisibleProxy(el);
  const kind = getElementKind(el);
  const info = getElementInfo(el, kind, proxy ?? el);
  if (!info.name && !CONTROL_ROLES.has(kind.role)) info.name = getSingleLineText(el).slice(0, MAX_NAME_LENGTH);
  info.context ??= getContext(el);
  info.states.testid = getTestId(el);
  if (!proxy) Object.assign(info, { hidden: true, onScreen: undefined, occluded: undefined });
  return info;
}

/**
 * For Rust to compare with what it last reported about the element.
 * @param {Element} el
 * @returns {CurrentElement}
 */
export const describeCurrentState = (el) => ({
  info: describeElement(el),
  hasLiveCounter: hasLiveCounter(el),
  earlierContext: getInitialContext(el),
});

/** @param {CallRequest<'describeElement'>} request */
export function describeByKey({ key }) {
  const el = getElementByKey(key);
  return el && describeCurrentState(el);
}

/** @param {CallRequest<'describeAtPoint'>} request */
export function describeElementAt({ point }) {
  const hit = getElementAt(point);
  return hit && describeElement(findClosest(hit, isControl) ?? hit);
}
