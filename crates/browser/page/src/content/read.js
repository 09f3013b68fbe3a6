// Reads an element's visible content as HTML or text.

import { getElementByKey } from '../dom/keys.js';
import { memoizePerPass } from '../dom/pass-cache.js';
import { normalizeWhitespace } from '../dom/text.js';
import { renderHtml } from './render-html.js';
import { renderText } from './render-text.js';
import { buildContentTree, readWithLimit } from './tree-builder.js';

/**
 * The first `minBytes` characters or more of the content, hence at least as many bytes; if null, all of it.
 * @param {CallRequest<'readContent'>} request
 */
export function readContent({ key, html, minBytes }) {
  const root = key ? getElementByKey(key) : (document.body ?? document.documentElement);
  return readWithLimit(minBytes ?? Infinity, () => (root ? (html ? getCleanHtml(root) : getPlainText(root)) : ''));
}

/**
 * The visible content as HTML with nothing but structure, text, links and images.
 * Each frame is `<tabd-frame id="FRAMEID"></tabd-frame>`.
 * @param {Element} root
 * @returns {string}
 */
function getCleanHtml(root) {
  return renderHtml(buildContentTree(root), false).trim();
}

/**
 * The visible content as text. Each frame is its id between two U+0000, on a line of its own.
 * @param {Element} root
 * @returns {string}
 */
export function getPlainText(root) {
  return renderText(buildContentTree(root), (frameId) => `\0${frameId}\0`);
}

/** The visible text, on one line. */
export const getSingleLineText = memoizePerPass((el) =>
  normalizeWhitespace(getPlainText(el).replace(/\0[^\0]*\0/g, ' ')),
);
