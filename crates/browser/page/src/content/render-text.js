// Renders a content tree as plain text.

import { PARAGRAPH_TAGS } from './tags.js';

/** @import { ContentBox, ContentNode } from './nodes.js' */

/** @param {string} text */
export function collapseWhitespace(text) {
  return text.replace(/[ \t\n\r\f]{2,}|[\t\n\r\f]/g, ' ');
}

/**
 * @param {ContentNode[]} nodes
 * @param {(frameId: string) => string} renderFrame
 */
export function renderText(nodes, renderFrame) {
  let text = '';
  // Separators are deferred until the next word, so that they merge and none is left at either end.
  let pendingBreaks = 0;
  let pendingTabs = 0;
  let hasPendingSpace = false;
  let trailingBreaks = 0;
  let cellDepth = 0;
  let isRowStart = false;

  /** @param {string} chunk */
  function write(chunk) {
    if (!chunk) return;
    if (text && pendingBreaks > trailingBreaks) {
      text += '\n'.repeat(pendingBreaks - trailingBreaks);
      trailingBreaks = pendingBreaks;
    }
    if (pendingTabs) text += '\t'.repeat(pendingTabs);
    else if (hasPendingSpace && text && !pendingBreaks && !trailingBreaks && chunk !== '\n') text += ' ';
    text += chunk;
    trailingBreaks = chunk === '\n' ? trailingBreaks + 1 : Number(chunk.endsWith('\n'));
    pendingBreaks = pendingTabs = 0;
    hasPendingSpace = false;
  }

  /** @param {ContentBox} box */
  function addSeparator({ tag, flow }) {
    if (flow === 'inline') return;
    if (flow === 'inlineBlock' || cellDepth > 0) hasPendingSpace = true;
    else pendingBreaks = Math.max(pendingBreaks, PARAGRAPH_TAGS.has(tag) ? 2 : 1);
  }

  /** @param {ContentBox} box */
  function visitBox(box) {
    if (box.tag === 'br') {
      if (cellDepth > 0) hasPendingSpace = true;
      else write('\n');
    } else if ((box.tag === 'td' || box.tag === 'th') && cellDepth === 0) {
      if (!isRowStart) pendingTabs++;
      isRowStart = false;
      cellDepth++;
      box.children.forEach(visit);
      cellDepth--;
    } else {
      const isRow = box.tag === 'tr' && cellDepth === 0;
      isRowStart ||= isRow;
      addSeparator(box);
      box.children.forEach(visit);
      addSeparator(box);
      if (isRow) pendingTabs = 0;
    }
  }

  /** @param {string} raw */
  function writeCollapsed(raw) {
    const collapsed = collapseWhitespace(raw.replaceAll('\0', ''));
    const [hasLeadingSpace, hasTrailingSpace] = [collapsed.startsWith(' '), collapsed.endsWith(' ')];
    hasPendingSpace ||= hasLeadingSpace;
    write(collapsed.slice(Number(hasLeadingSpace), collapsed.length - Number(hasTrailingSpace)));
    hasPendingSpace ||= hasTrailingSpace;
  }

  /** @param {ContentNode} node */
  function visit(node) {
    if (typeof node === 'string') writeCollapsed(node);
    else if ('tag' in node) visitBox(node);
    else if ('frameId' in node) {
      pendingBreaks ||= 1;
      pendingTabs = 0;
      write(renderFrame(node.frameId));
      pendingBreaks = 1;
    } else if (cellDepth > 0) writeCollapsed(node.verbatim);
    else write(node.verbatim.replaceAll('\0', ''));
  }

  nodes.forEach(visit);
  return text;
}
