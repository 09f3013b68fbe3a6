// Text that CSS generates or transforms.

import { computeOncePerPass } from '../dom/pass-cache.js';
import { findRulesSetting, hasOnlyDocumentStyles, isInvisibleStyle } from '../dom/styles.js';

/** After this many lookups in one pass, reading the style sheets is cheaper. */
const MAX_PSEUDO_STYLE_LOOKUPS = 300;
const PSEUDO_ELEMENT_PATTERN = /::?(?:before|after)\b/g;
/**
 * In a computed `content`: a string, a function such as url() or counter(), a quote keyword, or the alt text's slash.
 */
export const CSS_CONTENT_TOKEN = /"((?:[^"\\]|\\.)*)"|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|[\w-]+|\//gs;

/**
 * @param {string} text
 * @param {string} transform
 */
export function applyTextTransform(text, transform) {
  switch (transform) {
    case 'uppercase':
      return text.toUpperCase();
    case 'lowercase':
      return text.toLowerCase();
    case 'capitalize':
      return text.replace(/(?<![\p{L}\p{M}\p{N}'’_])\p{L}/gu, (letter) => letter.toUpperCase());
    default:
      return text;
  }
}

const getLookupCounter = computeOncePerPass(() => ({ count: 0 }));

/** @param {Element} el */
export function mayGenerateText(el) {
  if (++getLookupCounter().count <= MAX_PSEUDO_STYLE_LOOKUPS) return true;
  return getPseudoElementOwners()?.has(el) !== false || !hasOnlyDocumentStyles(el);
}

/** The elements to which the document's style sheets may give a ::before or ::after; null if unknown. */
const getPseudoElementOwners = computeOncePerPass(() => {
  const { rules, isComplete } = findRulesSetting('content');
  return isComplete ? new Set(findPseudoElementOwners([...rules, { selector: 'q' }])) : null;
});

/** @param {{selector: string}[]} rules */
export function findPseudoElementOwners(rules) {
  const owners = rules.map(({ selector }) => selector.replace(PSEUDO_ELEMENT_PATTERN, ':is(*)'));
  return document.querySelectorAll(`:is(${[...new Set(owners)].join(',')})`);
}

/**
 * The text of a ::before or ::after, or its alt text if it has one.
 * @param {Element} el
 * @param {'::before' | '::after'} pseudo
 */
export function getGeneratedText(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const { content } = style;
  if (content === 'none' || content === 'normal' || content === '' || style.display === 'none') return '';
  if (isInvisibleStyle(style) && !isInvisibleStyle(getComputedStyle(el))) return '';
  let text = '';
  let isAlt = false;
  for (const [token, string] of content.matchAll(CSS_CONTENT_TOKEN)) {
    if (string !== undefined) text += unescapeCssString(string);
    else if (token === 'open-quote') text += '“';
    else if (token === 'close-quote') text += '”';
    else if (token === '/') [text, isAlt] = ['', true];
  }
  if (!text) return style.display.startsWith('inline') ? '' : ' ';
  if (isAlt) return ` ${text} `;
  text = applyTextTransform(text, style.textTransform);
  return style.display === 'inline' ? text : ` ${text} `;
}

/** @param {string} text */
export function unescapeCssString(text) {
  return text.replace(
    /\\(?:([\da-f]{1,6}) ?|(.))/gis,
    (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)),
  );
}
