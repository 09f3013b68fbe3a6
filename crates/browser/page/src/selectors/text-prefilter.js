// Excludes elements whose name and text cannot contain a string, which is much cheaper than computing either.

import { CSS_CONTENT_TOKEN, findPseudoElementOwners, unescapeCssString } from '../aria/generated-text.js';
import { isExcludedFromText } from '../content/compact-text.js';
import { getAttribute, getTextContent } from '../dom/native.js';
import { memoizePerPass } from '../dom/pass-cache.js';
import { getShadowAncestors, isSmallPage, selectAll } from '../dom/roots.js';
import { findRulesSetting, hasOnlyDocumentStyles } from '../dom/styles.js';
import { compactText } from '../dom/text.js';
import { getChildElements, getParent, isSmallTree } from '../dom/tree.js';

/** Elements that add to a name, or to the text, something that is not in their text nodes. */
const EXTRA_TEXT_SELECTOR =
  '[aria-label],[aria-labelledby],[aria-owns],[aria-placeholder],[aria-valuetext],[aria-valuenow],[label],[summary],' +
  'area,button,img,input,meter,output,progress,q,select,svg,textarea';

const NON_TEXT_CONTENT = /^(none$|normal$|\/$|url\(|counters?\()/;
/** Each letter is one bit of a mask. */
const MAX_LETTERS = 30;
const ALL_LETTERS = -1;

/**
 * The `letters` argument for `mayContainLetters`.
 * @param {string} text
 */
export const getSearchLetters = (text) => compactText(text).toUpperCase().slice(0, MAX_LETTERS);

/**
 * The bit mask of the `letters` that occur in `text`.
 * @type {(text: string, letters: string) => number}
 */
function getLetterMask(text, letters) {
  const upper = text.toUpperCase();
  let bits = 0;
  for (let index = 0; index < letters.length; index++) if (upper.includes(letters[index])) bits |= 1 << index;
  return bits;
}

/**
 * The bit mask of the `letters` that a value of the CSS `content` property may display.
 * @type {(content: string, letters: string) => number}
 */
function getContentLetterMask(content, letters) {
  let bits = 0;
  for (const [token, string] of content.matchAll(CSS_CONTENT_TOKEN)) {
    if (string !== undefined) bits |= getLetterMask(unescapeCssString(string), letters);
    else if (!NON_TEXT_CONTENT.test(token)) return ALL_LETTERS;
  }
  return bits;
}

/** Per element, the mask of letters that its name or text may have outside its `textContent`; null if unknown. */
const getExtraLetterMasks = memoizePerPass((/** @type {string} */ letters) => {
  if (isSmallPage()) return null;
  const { rules, isComplete } = findRulesSetting('content');
  if (!isComplete) return null;
  /** @type {Map<Element, number>} */
  const masks = new Map();
  /** @type {(el: Element | null, bits: number) => void} */
  const addMask = (el, bits) => {
    for (; el && bits & ~(masks.get(el) ?? 0); el = getParent(el)) masks.set(el, bits | (masks.get(el) ?? 0));
  };
  const labelled = selectAll('label').map((label) => /** @type {HTMLLabelElement} */ (label).control);
  for (const el of [...getShadowAncestors(), ...selectAll(EXTRA_TEXT_SELECTOR), ...labelled]) addMask(el, ALL_LETTERS);
  for (const el of selectAll('[title]')) addMask(el, getLetterMask(getAttribute(el, 'title') ?? '', letters));
  for (const [bits, group] of Map.groupBy(rules, ({ value }) => getContentLetterMask(value, letters)))
    if (bits !== 0) for (const el of findPseudoElementOwners(group)) addMask(el, bits);
  return masks;
});

/**
 * False only if no name or text in the subtree of `el` can contain `letters`. Hidden parts are omitted from both, so
 * this tests for a subsequence.
 * @type {(el: Element, letters: string) => boolean}
 */
export function mayContainLetters(el, letters) {
  const masks = getExtraLetterMasks(letters);
  const bits = masks ? (masks.get(el) ?? 0) : ALL_LETTERS;
  if (bits === ALL_LETTERS || !hasOnlyDocumentStyles(el)) return true;
  const text = getTextContent(el).toUpperCase();
  for (let index = 0, position = -1; index < letters.length; index++)
    if (!(bits & (1 << index)) && (position = text.indexOf(letters[index], position + 1)) < 0) return false;
  return true;
}

/**
 * A small subtree around the first occurrence of `text` in the markup.
 * @param {string} text
 */
export function findFirstSubtreeWith(text) {
  const containsText = (/** @type {Element} */ el) => getTextContent(el).includes(text) && !isExcludedFromText(el);
  /** @type {Element | undefined} */
  let subtree = document.documentElement;
  while (subtree && !isSmallTree(subtree)) subtree = getChildElements(subtree).find(containsText);
  return subtree;
}
