// Computed styles and style rules.

import { getAttribute, getTagName, getTreeRoot, nativeCheckVisibility, nativeStyleOf } from './native.js';
import { onPassStart } from './pass-cache.js';
import { getTreeRootCount } from './roots.js';
import { getShadowRoot } from './tree.js';

/** @type {Element | undefined} */
let lastStyledElement;

/** @type {CSSStyleDeclaration} */
let lastStyle;
onPassStart(() => (lastStyledElement = undefined));

/**
 * `getComputedStyle`. Its result is live and expensive to create, so the last one is cached.
 * @param {Element} el
 */
export function getStyle(el) {
  if (el !== lastStyledElement) lastStyle = nativeStyleOf((lastStyledElement = el));
  return lastStyle;
}

/** The document's style rules. Cross-origin sheets are unreadable, and make `isComplete` false. */
export function listStyleRules() {
  /** @type {{selector: string, style: CSSStyleDeclaration}[]} */
  const rules = [];
  let isComplete = true;
  /** @type {(group: CSSStyleSheet | CSSGroupingRule, parentSelector: string) => void} */
  const collect = (group, parentSelector) => {
    try {
      for (const rule of group.cssRules) {
        const {
          selectorText = parentSelector,
          style,
          cssRules,
          styleSheet,
        } = /** @type {CSSStyleRule & CSSImportRule} */ (rule);
        if (style && selectorText) rules.push({ selector: selectorText, style });
        if (styleSheet || cssRules?.length) collect(styleSheet ?? /** @type {CSSGroupingRule} */ (rule), selectorText);
      }
    } catch {
      isComplete = false;
    }
  };
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) collect(sheet, '');
  return { rules, isComplete };
}

/**
 * The rules that set `property`. Nested and scoped rules are omitted, and make `isComplete` false.
 * @param {'content' | 'opacity'} property
 */
export function findRulesSetting(property) {
  const all = listStyleRules();
  const declarations = all.rules
    .map(({ selector, style }) => ({ selector, value: style[property] }))
    .filter(({ value }) => value);
  const rules = declarations.filter(({ selector }) => !/&|:scope/.test(selector));
  return { rules, isComplete: all.isComplete && rules.length === declarations.length };
}

/** @param {CSSStyleDeclaration} style */
export function isInvisibleStyle(style) {
  const { visibility } = style;
  return visibility === 'hidden' || visibility === 'collapse';
}

/** @param {Element} el */
export function isOutOfFlow(el) {
  return ['fixed', 'absolute'].includes(getStyle(el).position);
}

/** @param {Element} el */
export const isUndisplayed = (el) => !nativeCheckVisibility.call(el) && getStyle(el).display !== 'contents';

/** @type {ReadonlySet<string>} */
export const BLOCK_TAGS = new Set(
  `address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer
  form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol optgroup option p pre search section summary
  table tbody td tfoot th thead tr ul`.split(/\s+/),
);

/**
 * The display of an element that is outside the document, and so has no computed style.
 * @param {Element} el
 */
export function getDefaultDisplay(el) {
  if (getAttribute(el, 'hidden') !== null) return 'none';
  return BLOCK_TAGS.has(getTagName(el)) ? 'block' : 'inline';
}

/** @param {Element} el */
export function hasOnlyDocumentStyles(el) {
  if (!el.isConnected) return false;
  if (getTreeRootCount() === 1) return true;
  const parent = el.parentElement;
  return getTreeRoot(el) === document && !getShadowRoot(el) && !(parent && getShadowRoot(parent));
}
