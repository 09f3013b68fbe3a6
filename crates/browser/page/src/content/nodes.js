// The content tree: the visible content of an element, from which HTML and text are rendered.

/**
 * @typedef {object} ContentBox
 * @property {string} tag The tag to write, or '' for none.
 * @property {string} attributes Serialized, each with a leading space.
 * @property {'inline' | 'inlineBlock' | 'block'} flow `inlineBlock` is a separate word on the same line.
 * @property {ContentNode[]} children
 * @property {boolean} containsBlocks
 */

/**
 * A string's white space collapses.
 * @typedef {string | ContentBox | {verbatim: string} | {frameId: string}} ContentNode
 */

/**
 * @typedef {object} ContentContext
 * @property {'' | 'table' | 'tr' | 'list' | 'pre'} structure The enclosing structure, which restricts child tags.
 * @property {boolean} inRow The parent is a horizontal flex container.
 * @property {number} depth
 * @property {boolean} canTruncate Omitting the later content does not change how the earlier content is rendered.
 */

/**
 * @param {string} tag
 * @param {ContentBox['flow']} flow
 * @param {ContentNode[]} children
 * @returns {ContentBox}
 */
export function createContentBox(tag, flow, children, attributes = '') {
  const containsBlocks = children.some(
    (child) => isContentBox(child) && (child.flow === 'block' || child.containsBlocks),
  );
  return { tag, attributes, flow, children, containsBlocks };
}

/**
 * @param {ContentNode} node
 * @returns {node is ContentBox}
 */
export function isContentBox(node) {
  return typeof node !== 'string' && 'tag' in node;
}

/**
 * @param {string} display
 * @returns {ContentBox['flow']}
 */
export function getFlow(display) {
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return 'inline';
  return display.startsWith('inline') || display === 'table-cell' || display.endsWith('math') ? 'inlineBlock' : 'block';
}
