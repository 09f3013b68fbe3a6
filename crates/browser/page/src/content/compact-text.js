// An element's text in lower case and without whitespace, for fast comparisons.

import { isValueField } from '../dom/fields.js';
import { SKIPPED_TAGS } from '../dom/markup.js';
import { TEXT_NODE, getTagName, getTextContent, isElement } from '../dom/native.js';
import { memoizePerPass } from '../dom/pass-cache.js';
import { getShadowAncestors } from '../dom/roots.js';
import { isUndisplayed } from '../dom/styles.js';
import { compactText } from '../dom/text.js';
import { getChildNodes } from '../dom/tree.js';
import { getMaskedValue } from './values.js';

/** @param {Element} el */
export const isExcludedFromText = (el) => SKIPPED_TAGS.has(getTagName(el)) || isUndisplayed(el);

/**
 * The rendered text without spaces.
 * @type {(el: Element) => string}
 */
export const getCompactText = memoizePerPass((el) => {
  if (!el.firstElementChild && !getShadowAncestors().has(el)) return compactText(getTextContent(el));
  let text = '';
  for (const child of getChildNodes(el)) {
    if (child.nodeType === TEXT_NODE) text += compactText(/** @type {Text} */ (child).data);
    else if (isElement(child) && !isExcludedFromText(child)) text += getCompactPart(child);
  }
  return text;
});

/** @param {Element} el */
function getCompactPart(el) {
  const tag = getTagName(el);
  const isField = (tag === 'input' || tag === 'textarea') && isValueField(el);
  return isField ? compactText(getMaskedValue(el) ?? '') : getCompactText(el);
}
