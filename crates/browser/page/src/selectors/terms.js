// Tests an element against one term of a query.

import { getOwnName } from '../aria/names.js';
import { BUTTON_LIKE_ROLES, getRole, isControl } from '../aria/roles.js';
import { getChecked, getHref, getPlaceholder, getTestId, isDisabled } from '../aria/states.js';
import { getCompactText } from '../content/compact-text.js';
import { getSingleLineText } from '../content/read.js';
import { getMaskedValue } from '../content/values.js';
import { getAttribute, matchesSelector } from '../dom/native.js';
import { compactText } from '../dom/text.js';
import { getElementKind } from '../elements/clickability.js';
import { getVisibleProxy } from '../layout/visibility.js';

const FIELD_READERS = /** @type {Record<string, (el: Element) => string | boolean | undefined>} */ ({
  value: getMaskedValue,
  checked: getChecked,
  href: getHref,
  placeholder: getPlaceholder,
  testid: getTestId,
  disabled: isDisabled,
  clickable: (el) => getElementKind(el).clickable,
  visible: (el) => getVisibleProxy(el) !== undefined,
});

/** A label's trailing colon or asterisk is not part of the field's name. */
const stripLabelSuffix = (/** @type {string} */ text) => text.replace(/[\s:*]{1,4}$/, '');

/** @type {(actual: string, operator: string, expected: string) => boolean} */
function matchesString(actual, operator, expected) {
  if (operator === '~') return actual.toLowerCase().includes(expected.toLowerCase());
  if (operator === '^=') return actual.startsWith(expected);
  return operator === '$=' ? actual.endsWith(expected) : actual === expected;
}

/** @type {(actuals: (string | undefined)[], term: Term) => boolean} */
function matchesAnyString(actuals, { operator, operand }) {
  const isMatch = (/** @type {string} */ expected) =>
    actuals.some((actual) => actual !== undefined && matchesString(actual, operator, expected));
  return operand.some(isMatch) !== (operator === '!=');
}

/**
 * The strings that a `text` term is compared with: the name and, except for a control, the visible text.
 * @param {Element} el
 * @param {string[]} expected
 */
function getMatchableTexts(el, expected) {
  const name = getOwnName(el);
  const texts = name ? [name, stripLabelSuffix(name)] : [];
  if (isControl(el)) return name ? texts : [''];
  const mayMatch = expected.some((text) => getCompactText(el).includes(compactText(text)));
  return mayMatch && (!name || getRole(el) !== 'heading') ? [...texts, getSingleLineText(el)] : texts;
}

/** @type {(el: Element, term: Term) => boolean} */
export function matchesTerm(el, term) {
  const { field, operator, operand } = term;
  if (field === 'css')
    return operand.some((/** @type {string} */ selector) => matchesSelector(el, selector)) === (operator === '=');
  if (field === 'text') return matchesAnyString(getMatchableTexts(el, operand), term);
  if (field === 'role') {
    const role = getRole(el);
    const mayBeClickable = !role && (operator === '!=' || el.localName === 'a' || operand.includes('generic'));
    const actual = mayBeClickable ? getElementKind(el).role : role;
    return matchesAnyString(actual === 'image' ? [actual, 'img'] : [actual], term);
  }
  if (field === 'href') return matchesAnyString([getHref(el), getAttribute(el, 'href') ?? undefined], term);
  if (field === 'value' && el instanceof HTMLSelectElement)
    return matchesAnyString([getMaskedValue(el), el.value], term);
  const actual = FIELD_READERS[field](el);
  if (typeof operand !== 'boolean') return matchesAnyString([/** @type {string | undefined} */ (actual)], term);
  return actual !== undefined && (actual === operand) === (operator === '=');
}

/**
 * How well `name` matches the element: 0 is best.
 * @type {(el: Element, name: string) => number}
 */
export function getNameTier(el, name) {
  const texts = getMatchableTexts(el, [name]);
  const placeholder = getPlaceholder(el);
  if (placeholder) texts.push(placeholder);
  const getBaseTier = () => (getElementKind(el).clickable ? 0 : 2);
  if (texts.includes(name)) return getBaseTier();
  const expected = compactText(name);
  if (texts.some((text) => compactText(text) === expected)) return getBaseTier() + 1;
  return texts.some((text) => matchesString(text, '~', name)) ? 4 + getBaseTier() : Infinity;
}

/** @param {string} selector */
export function isValidSelector(selector) {
  try {
    new DocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/** @param {Element} el */
export function acceptsValue(el) {
  return (
    isControl(el) &&
    (el instanceof HTMLInputElement || !BUTTON_LIKE_ROLES.has(getRole(el)) || el.hasAttribute('aria-haspopup'))
  );
}
