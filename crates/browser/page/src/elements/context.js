// The context that distinguishes elements of the same name: the enclosing row, card or dialog.

import { isValueField } from '../dom/fields.js';
import { CONTROL_SELECTOR, DIALOG_SELECTOR, HEADING_SELECTOR, ROW_SELECTOR } from '../dom/markup.js';
import { isElement, matchesSelector } from '../dom/native.js';
import { memoizePerPass } from '../dom/pass-cache.js';
import { normalizeWhitespace } from '../dom/text.js';
import { getChildNodes, getParent, getShadowRoot, hasSameTagAndClass, isPageRoot } from '../dom/tree.js';
import { CHECK_VISIBILITY_AND_OPACITY } from '../layout/visibility.js';
import { isSecret } from '../security/secret-fields.js';
import { getInitialCounterText, isLiveCounter } from '../tracking/background-changes.js';

export const MAX_CONTEXT_LENGTH = 200;

const NON_CONTEXT_SELECTOR =
  'script,style,button,select,textarea,[role=button],[role=menu],[role=tooltip],[role=timer],time';

/** @param {Element} el */
function isContextContainer(el) {
  if (matchesSelector(el, `${ROW_SELECTOR},${DIALOG_SELECTOR}`)) return true;
  if (matchesSelector(el, 'td,th,[role=cell],[role=gridcell],label') || isPageRoot(el)) return false;
  const isRepeated = (/** @type {Element | null} */ other) =>
    other && hasSameTagAndClass(el, other) && containsSameControl(el, other);
  return Boolean(isRepeated(el.previousElementSibling) || isRepeated(el.nextElementSibling));
}

/**
 * Similar siblings are rows of a list only if they repeat a control; otherwise they are layout.
 * @type {(a: Element, b: Element) => boolean}
 */
function containsSameControl(a, b) {
  const [controlA, controlB] = [a, b].map((el) => (getShadowRoot(el) ?? el).querySelector(CONTROL_SELECTOR));
  if (!controlA || !controlB)
    return !controlA && !controlB && a.childElementCount > 1 && a.childElementCount === b.childElementCount;
  return controlA.localName === controlB.localName && a.childElementCount === b.childElementCount;
}

/**
 * The start of the container's visible text, without its buttons.
 * @param {Element} container
 * @param {boolean} includesCounters Include live counters, with their initial text.
 */
function collectContainerText(container, includesCounters) {
  let text = '';
  let values = '';
  let budget = 300;
  /** @param {Element} el */
  const collect = (el) => {
    if (includesCounters && isLiveCounter(el)) text += ` ${normalizeWhitespace(getInitialCounterText(el) ?? '')}`;
    for (const child of getChildNodes(el)) {
      if (text.length > MAX_CONTEXT_LENGTH || --budget < 0) return;
      if (child instanceof Text) {
        if (!isLiveCounter(el) && child.data.trim()) text += ` ${normalizeWhitespace(child.data)}`;
      } else if (isElement(child) && isValueField(child)) {
        if (!isSecret(child)) values += ` ${child.value}`;
      } else if (isElement(child) && !matchesSelector(child, NON_CONTEXT_SELECTOR) && !isSecret(child)) {
        if (
          child instanceof HTMLSlotElement ||
          !child.isConnected ||
          child.checkVisibility(CHECK_VISIBILITY_AND_OPACITY)
        )
          collect(child);
      }
    }
  };
  collect(container);
  return {
    text: text.trim().slice(0, MAX_CONTEXT_LENGTH),
    values: normalizeWhitespace(values).slice(0, MAX_CONTEXT_LENGTH),
  };
}

const getContainerText = memoizePerPass((container) => collectContainerText(container, false));

/** @type {(el: Element) => Element | null} */
export const findContextContainer = memoizePerPass((el) => {
  const parent = getParent(el);
  if (!parent) return null;
  return isContextContainer(parent) && (getContainerText(parent).text || getContainerText(parent).values)
    ? parent
    : findContextContainer(parent);
});

/** @param {Element} el */
export function getContext(el) {
  const container = findContextContainer(el);
  if (!container) return undefined;
  const { text, values } = getContainerText(container);
  return text || (isValueField(el) ? undefined : values);
}

/**
 * The context as it may have been reported before a live counter was detected in it.
 * @param {Element} el
 */
export function getInitialContext(el) {
  const container = findContextContainer(el);
  return container ? collectContainerText(container, true).text : undefined;
}

/**
 * The text of the nearest heading before the element.
 * @type {(el: Element) => string}
 */
export const getPrecedingHeading = memoizePerPass((el) => {
  let siblingCount = 0;
  for (
    let sibling = el.previousElementSibling;
    sibling && siblingCount++ < 20;
    sibling = sibling.previousElementSibling
  ) {
    const heading = matchesSelector(sibling, HEADING_SELECTOR) ? sibling : sibling.firstElementChild;
    if (heading && matchesSelector(heading, HEADING_SELECTOR))
      return normalizeWhitespace(heading.textContent ?? '').slice(0, 80);
  }
  const parent = getParent(el);
  return parent ? getPrecedingHeading(parent) : '';
});
