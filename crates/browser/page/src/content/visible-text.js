// The visible text. `hasText` and `getVisibleText` share the tokens and the writer, so they cannot disagree.

import { createNameTraversal, getExplicitName, getInputCaption, getOwnName, isNamedByContent } from '../aria/names.js';
import { getRole } from '../aria/roles.js';
import { sendSignal } from '../bridge/signal.js';
import { isRestylableInput } from '../dom/fields.js';
import { getElementByKey } from '../dom/keys.js';
import { TEXT_NODE, getAttribute, getTagName, isElement, matchesSelector } from '../dom/native.js';
import { memoizePerPass } from '../dom/pass-cache.js';
import { listElementsIn } from '../dom/roots.js';
import { getStyle, isOutOfFlow, isUndisplayed } from '../dom/styles.js';
import { compactText, normalizeWhitespace } from '../dom/text.js';
import { NODES_PER_HEARTBEAT, getChildNodes, getParent } from '../dom/tree.js';
import { isBoxPainted, isTextPainted, isUnpainted } from '../layout/painting.js';
import { getVisibleProxy } from '../layout/visibility.js';
import { isSecret } from '../security/secret-fields.js';
import { getCompactText } from './compact-text.js';
import { getFlow } from './nodes.js';
import { NON_CONTENT_TAGS } from './tags.js';
import { getMaskedValue } from './values.js';

/** @typedef {{node: Text | Element, text: string} | {node: Element, text: undefined, isEnd: boolean}} TextToken */

const TABLE_ROW_SELECTOR = 'tr,[role=row]';
/** Ordered so that the stronger of two separators has the greater index. */
const SEPARATORS = ['', ' ', '\n'];
const [NO_SEPARATOR, WORD_SEPARATOR, LINE_SEPARATOR] = SEPARATORS.keys();

/**
 * The text that a field shows in place of its children; undefined for any other element.
 * @type {(el: Element, tag: string) => string | undefined}
 */
function getFieldText(el, tag) {
  if (tag === 'select' && el instanceof HTMLSelectElement && (el.multiple || el.size > 1))
    return Array.from(el.options, (option) => (isUndisplayed(option) ? '' : option.label)).join('\n');
  if (tag === 'input' && el instanceof HTMLInputElement && ['button', 'submit', 'reset'].includes(el.type))
    return getInputCaption(el) ?? '';
  const isField = tag === 'input' || tag === 'textarea' || tag === 'select' || isSecret(el);
  return isField ? (getMaskedValue(el) ?? '') : undefined;
}

/**
 * The texts and element boundaries under `root`, in flat tree order. It reads no geometry.
 * @param {Element} root
 */
function collectTextTokens(root) {
  /** @type {TextToken[]} */
  const tokens = [];
  /** @param {Element} el */
  const visit = (el) => {
    const tag = getTagName(el);
    if (NON_CONTENT_TAGS.has(tag) || isUndisplayed(el)) return;
    tokens.push({ node: el, text: undefined, isEnd: false });
    const fieldText = getFieldText(el, tag);
    if (fieldText !== undefined) tokens.push({ node: el, text: fieldText });
    else
      for (const child of getChildNodes(el)) {
        if (isElement(child)) visit(child);
        else if (child.nodeType === TEXT_NODE)
          tokens.push({ node: /** @type {Text} */ (child), text: child.nodeValue ?? '' });
      }
    tokens.push({ node: el, text: undefined, isEnd: true });
  };
  visit(root);
  return tokens;
}

/**
 * Whether `el` is a row or inside one. A row that contains other rows is only layout.
 * @type {(el: Element | null) => boolean}
 */
const isInTableRow = memoizePerPass((/** @type {Element | null} */ el) => {
  if (!el) return false;
  return matchesSelector(el, TABLE_ROW_SELECTOR) ? !el.querySelector(TABLE_ROW_SELECTOR) : isInTableRow(getParent(el));
});

/** The index in `SEPARATORS` of what precedes and follows the content of `el`. */
const getBoundarySeparator = memoizePerPass((el) => {
  const tag = getTagName(el);
  const flow = tag === 'br' || tag === 'iframe' ? 'block' : getFlow(getStyle(el).display);
  if (flow === 'inline') return tag === 'img' && getAttribute(el, 'alt') ? WORD_SEPARATOR : NO_SEPARATOR;
  return flow === 'inlineBlock' || isInTableRow(getParent(el)) ? WORD_SEPARATOR : LINE_SEPARATOR;
});

/** Returns a function that maps consecutive tokens to their visible text, with the separator before it. */
function createTextWriter() {
  let separator = NO_SEPARATOR;
  let tokenCount = 0;
  /**
   * An out-of-flow element with no visible text must not split the text around it.
   * @type {Map<Element, number>}
   */
  const separatorsBefore = new Map();
  /** @param {TextToken} token */
  return (token) => {
    if (++tokenCount % NODES_PER_HEARTBEAT === 0) sendSignal({ type: 'working' });
    if (token.text === undefined) {
      const { node, isEnd } = token;
      const boundary = getBoundarySeparator(node);
      if (!isEnd && boundary !== NO_SEPARATOR && isOutOfFlow(node)) separatorsBefore.set(node, separator);
      separator = (isEnd ? separatorsBefore.get(node) : undefined) ?? Math.max(separator, boundary);
      return '';
    }
    const { node, text } = token;
    const isField = isElement(node);
    const parent = isField ? node : getParent(node);
    const keepsLines =
      text.includes('\n') &&
      parent !== null &&
      (isField || getStyle(parent).whiteSpaceCollapse !== 'collapse') &&
      !isInTableRow(parent);
    /** @param {string} space */
    const toSeparator = (space) => (keepsLines && space.includes('\n') ? LINE_SEPARATOR : WORD_SEPARATOR);
    const trimmed = text.trim();
    if (!trimmed || !isTextPainted(node)) {
      if (text) separator = Math.max(separator, toSeparator(text));
      return '';
    }
    const start = text.length - text.trimStart().length;
    const trailing = text.slice(start + trimmed.length);
    if (start > 0 || isField) separator = Math.max(separator, toSeparator(text.slice(0, start)));
    const written = SEPARATORS[separator] + trimmed.replace(/\s+/g, (space) => SEPARATORS[toSeparator(space)]);
    separator = trailing || isField ? toSeparator(trailing) : NO_SEPARATOR;
    if (separatorsBefore.size > 0) separatorsBefore.clear();
    return written;
  };
}

/** @param {Element | null} root */
function getElementVisibleText(root) {
  return root ? collectTextTokens(root).map(createTextWriter()).join('').trimStart() : '';
}

/** All the text that `hasText` sees in this document, one line per block. */
export const getVisibleText = () => getElementVisibleText(document.documentElement);

/**
 * The tokens in which a match of `text` may start. Any token may be invisible, so a match may skip any.
 * @type {(tokens: TextToken[], text: string) => Set<TextToken>}
 */
function findMatchStarts(tokens, text) {
  const needle = text.replace(/\s+/g, '');
  /** The offsets in `needle` from which the later tokens can complete it. */
  const completable = new Set();
  const starts = new Set();
  for (let index = tokens.length - 1; index >= 0; index--) {
    const part = tokens[index].text?.replace(/\s+/g, '');
    if (!part) continue;
    let isStart = part.includes(needle);
    for (const offset of completable)
      isStart ||= part.at(-1) === needle[offset - 1] && part.endsWith(needle.slice(0, offset));
    if (isStart) starts.add(tokens[index]);
    for (let offset = 0; (offset = needle.indexOf(part[0], offset + 1)) > 0;) {
      const end = offset + part.length;
      if (
        end >= needle.length
          ? part.startsWith(needle.slice(offset))
          : completable.has(end) && needle.startsWith(part, offset)
      )
        completable.add(offset);
    }
  }
  return starts;
}

/**
 * Whether `getElementVisibleText(root)`, as one line, contains `needle`. Visibility is tested only where it may match.
 * @type {(root: Element, needle: string) => boolean}
 */
function containsVisibleText(root, needle) {
  const tokens = collectTextTokens(root);
  const starts = findMatchStarts(tokens, needle);
  if (starts.size === 0) return false;
  const write = createTextWriter();
  let partialMatch = '';
  for (const token of tokens) {
    if (!partialMatch && !starts.has(token)) continue;
    const written = write(token);
    if (!written) continue;
    const text = partialMatch + written.replaceAll('\n', ' ');
    if (text.includes(needle)) return true;
    let offset = Math.max(0, text.length - needle.length);
    while (!needle.startsWith(text.slice(offset))) offset++;
    partialMatch = text.slice(offset);
  }
  return false;
}

/**
 * Whether `el` is visible and its name contains `needle`, other than by invisible content.
 * @type {(el: Element, needle: string) => boolean}
 */
function hasVisibleName(el, needle) {
  const proxy = getOwnName(el).includes(needle) && getVisibleProxy(el);
  if (!proxy) return false;
  // These native controls are often transparent over a custom drawing, which is painted by their parent.
  const painted = isRestylableInput(proxy) || proxy instanceof HTMLSelectElement ? (getParent(proxy) ?? proxy) : proxy;
  if (painted === proxy ? !isBoxPainted(proxy) : isUnpainted(painted)) return false;
  /** @param {Element} candidate */
  const hasExplicitName = (candidate) =>
    normalizeWhitespace(getExplicitName(candidate, createNameTraversal(candidate)) ?? '').includes(needle);
  if (hasExplicitName(el) || !isNamedByContent(el, getRole(el))) return true;
  // A name from content has `text-transform` applied, and includes generated text and the names of icons.
  if (getCompactText(el).includes(compactText(needle)))
    return compactText(getElementVisibleText(el)).includes(compactText(needle));
  const icons = listElementsIn([el], false).filter(hasExplicitName);
  return icons.length === 0 || icons.some(isBoxPainted);
}

/** @param {CallRequest<'hasText'>} request With no `key`, the whole document. */
export function hasText({ key, text }) {
  const root = key ? getElementByKey(key) : document.documentElement;
  const needle = normalizeWhitespace(text);
  if (!root) return false;
  return !needle || containsVisibleText(root, needle) || (Boolean(key) && hasVisibleName(root, needle));
}
