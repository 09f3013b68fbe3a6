// Builds the content tree of an element.

import { getInputCaption } from '../aria/names.js';
import { getFrameId } from '../dom/frame-ids.js';
import { getTagName, matchesSelector } from '../dom/native.js';
import { getDefaultDisplay, isInvisibleStyle } from '../dom/styles.js';
import { getChildNodes } from '../dom/tree.js';
import { SECRET_MASK, isSecret } from '../security/secret-fields.js';
import { formatAttribute, formatAttributes, formatUrlAttribute } from './attributes.js';
import { createContentBox, getFlow, isContentBox } from './nodes.js';
import { INDIVISIBLE_TAGS, NON_CONTENT_TAGS, getChildStructure, getContentTag, normalizeContentBox } from './tags.js';

/** @import { ContentContext, ContentNode } from './nodes.js' */

/** No tags are written below this depth, so that a recursive parser of the output does not overflow its stack. */
const MAX_CONTENT_DEPTH = 256;
/** The number of characters still to read, and whether the tree was truncated. */
let lengthBudget = { remaining: Infinity, isTruncated: false };

/**
 * Runs `read`, whose tree ends at the first block boundary after `minLength` characters.
 * @type {(minLength: number, read: () => string) => PageContent}
 */
export function readWithLimit(minLength, read) {
  lengthBudget = { remaining: minLength, isTruncated: false };
  const content = read();
  const { isTruncated } = lengthBudget;
  lengthBudget = { remaining: Infinity, isTruncated: false };
  return { content, isTruncated };
}

/**
 * @param {Element} root
 * @returns {ContentNode[]}
 */
export function buildContentTree(root) {
  // An HTML parser drops rows that have no table around them.
  const isTablePart = matchesSelector(root, 'thead,tbody,tfoot,tr,[role=rowgroup],[role=row]');
  /** @type {ContentNode[]} */
  const nodes = [];
  appendElement(nodes, root, {
    structure: isTablePart ? 'table' : '',
    inRow: false,
    depth: 0,
    canTruncate: !isTablePart,
  });
  return isTablePart && nodes.length > 0 ? [createContentBox('table', 'block', nodes)] : nodes;
}

/**
 * @param {ContentNode[]} out
 * @param {Element} el
 * @param {ContentContext} context
 */
function appendElement(out, el, context) {
  const name = getTagName(el);
  if (NON_CONTENT_TAGS.has(name)) return;
  const style = getComputedStyle(el);
  const display = style.display || getDefaultDisplay(el);
  if (display === 'none') return;
  const flow =
    name === 'text' || (context.depth >= MAX_CONTENT_DEPTH && display !== 'inline') ? 'inlineBlock' : getFlow(display);
  if (flow !== 'inline' && style.contentVisibility === 'hidden') return;

  const replacement = getReplacedContent(el, name);
  if (replacement) {
    if (replacement.length === 0 || isInvisibleStyle(style)) return;
    out.push(createContentBox('', flow === 'block' && context.inRow ? 'inlineBlock' : flow, replacement));
    return;
  }

  const tag =
    context.depth < MAX_CONTENT_DEPTH && context.structure !== 'pre'
      ? getContentTag(el, name, style, flow, context)
      : '';
  const children = buildChildren(el, style, {
    structure: getChildStructure(tag, context),
    inRow: display === 'contents' ? context.inRow : display.endsWith('flex') && style.flexDirection.startsWith('row'),
    depth: context.depth + 1,
    canTruncate: context.canTruncate && !INDIVISIBLE_TAGS.has(tag),
  });
  const box = createContentBox(tag, flow, children, tag && formatAttributes(el, tag));
  normalizeContentBox(box, context);
  if (children.length === 0 && box.tag !== 'td' && box.tag !== 'th') box.tag = '';
  out.push(box);
}

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {ContentContext} context
 */
function buildChildren(el, style, context) {
  /** @type {ContentNode[]} */
  const nodes = [];
  /** @type {string | undefined} */
  let spacing;
  const children = getChildNodes(el);
  for (let i = 0; i < children.length; i++) {
    const child = /** @type {Element} */ (children[i]);
    if (child.nodeType !== Node.TEXT_NODE) {
      if (child.localName) appendElement(nodes, child, context);
      if (lengthBudget.isTruncated) break;
      const last = nodes.at(-1);
      lengthBudget.isTruncated =
        lengthBudget.remaining <= 0 &&
        context.canTruncate &&
        last !== undefined &&
        isContentBox(last) &&
        last.flow === 'block';
      if (lengthBudget.isTruncated) break;
      continue;
    }
    spacing ??= isInvisibleStyle(style) ? 'invisible' : style.whiteSpaceCollapse;
    const text = child.nodeValue ?? '';
    if (spacing !== 'invisible') lengthBudget.remaining -= text.trim().length;
    if (spacing === 'invisible') nodes.push(' ');
    else if (spacing === 'collapse' || spacing === '') nodes.push(text);
    else nodes.push({ verbatim: spacing === 'preserve-breaks' ? text.replace(/[ \t]+/g, ' ') : text });
  }
  return nodes;
}

/**
 * The nodes for an element that does not display its children; undefined for any other.
 * @param {Element} el
 * @param {string} name
 * @returns {ContentNode[] | undefined}
 */
function getReplacedContent(el, name) {
  switch (name) {
    case 'br':
      return [createContentBox('br', 'inline', [])];
    case 'hr':
      return [createContentBox('hr', 'block', [])];
    case 'frame':
    case 'iframe': {
      const frameId = getFrameId(el);
      return frameId === undefined ? [] : [{ frameId }];
    }
    case 'img': {
      const { alt, currentSrc, src } = /** @type {HTMLImageElement} */ (el);
      const source = formatUrlAttribute('src', currentSrc || src);
      if (!source) return alt ? [` ${alt} `] : [];
      return [createContentBox('img', 'inline', alt ? [` ${alt} `] : [], source + formatAttribute('alt', alt))];
    }
    case 'input':
    case 'select':
    case 'textarea': {
      const verbatim = formatFieldValue(/** @type {HTMLInputElement} */ (el));
      return verbatim ? [' ', { verbatim }, ' '] : [];
    }
    default:
      return undefined;
  }
}

/** @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field */
function formatFieldValue(field) {
  if (isSecret(field)) return field.value && SECRET_MASK;
  if ('selectedOptions' in field) return Array.from(field.selectedOptions, (option) => option.label).join(', ');
  if (!('checked' in field)) return field.value;
  switch (field.type) {
    case 'hidden':
      return '';
    case 'checkbox':
      return field.checked ? '[x]' : '[ ]';
    case 'radio':
      return field.checked ? '(x)' : '( )';
    case 'file':
      return Array.from(field.files ?? [], (file) => file.name).join(', ');
    default:
      return getInputCaption(field) ?? field.value;
  }
}
