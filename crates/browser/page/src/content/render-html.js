// Renders a content tree as HTML.

import { escapeHtml, formatAttribute } from './attributes.js';
import { isContentBox } from './nodes.js';
import { collapseWhitespace, renderText } from './render-text.js';
import { normalizeTable } from './tables.js';
import { HEADING_TAGS, PHRASING_TAGS, VOID_TAGS } from './tags.js';

/** @import { ContentBox, ContentNode } from './nodes.js' */

/**
 * @param {ContentNode[]} nodes
 * @param {boolean} oneLine Inside a link or a heading, which Markdown cannot break.
 * @returns {string}
 */
export function renderHtml(nodes, oneLine) {
  let html = '';
  for (const node of nodes) {
    if (typeof node === 'string') html += escapeHtml(collapseWhitespace(node));
    else if ('tag' in node) html += renderBox(node, oneLine);
    else if ('frameId' in node) html += renderFrame(node.frameId);
    else html += escapeHtml(node.verbatim).replaceAll('\n', oneLine ? ' ' : '<br>');
  }
  return html;
}

/** @param {string} frameId */
function renderFrame(frameId) {
  return `<tabd-frame${formatAttribute('id', frameId)}></tabd-frame>`;
}

/**
 * @param {ContentBox} box
 * @param {boolean} oneLine
 */
function renderBox(box, oneLine) {
  const { tag, attributes, flow } = box;
  if (VOID_TAGS.has(tag)) return oneLine && tag !== 'img' ? ' ' : `<${tag}${attributes}>`;
  if (tag === 'pre' && !oneLine) return renderPreformatted(box);

  if (tag === 'table' && !oneLine) box = normalizeTable(box);
  const content = renderHtml(box.children, oneLine || tag === 'a' || HEADING_TAGS.has(tag));
  const isPhrase = tag === 'a' || PHRASING_TAGS.has(tag);
  const html = tag && (isPhrase || !oneLine) ? `<${tag}${attributes}>${content}</${tag}>` : content;
  if (flow === 'inline' && !(tag === 'a' && box.containsBlocks)) return html;
  if (flow === 'inlineBlock' || oneLine) return ` ${html} `;
  if (tag && !isPhrase) return html;
  return isWrappedInBlocks(box) ? html : `<div>${html}</div>`;
}

/**
 * Whether a box with no tag already starts and ends with a block, so that a div around it would add nothing.
 * @param {ContentBox} box
 */
function isWrappedInBlocks({ tag, children }) {
  /** @param {ContentNode} node */
  const isContent = (node) => typeof node !== 'string' || node.trim() !== '';
  const ends = [children.find(isContent), children.findLast(isContent)];
  return tag === '' && ends.every((node) => node !== undefined && isContentBox(node) && node.flow === 'block');
}

/**
 * Only text is kept: a syntax highlighter's links and spans would corrupt a Markdown code block.
 * @param {ContentBox} box
 */
function renderPreformatted({ children, attributes }) {
  let frames = '';
  const text = renderText(children, (frameId) => {
    frames += renderFrame(frameId);
    return '';
  });
  return (text && `<pre><code${attributes}>${escapeHtml(text)}</code></pre>`) + frames;
}
