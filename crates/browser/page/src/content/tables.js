// Normalizes the tables of a content tree.

import { createContentBox, isContentBox } from './nodes.js';

/** @import { ContentBox, ContentNode } from './nodes.js' */

const MAX_COLUMN_SPAN = 30;

/**
 * Converts to the form that Markdown requires: one header row, possibly empty, and no spans.
 * @param {ContentBox} table
 */
export function normalizeTable(table) {
  /** @type {(box: ContentBox, tags: string[]) => ContentBox[]} */
  const findParts = (box, tags) =>
    box.children
      .filter(isContentBox)
      .flatMap((child) => (tags.includes(child.tag) ? child : child.tag === 'table' ? [] : findParts(child, tags)));
  const rows = findParts(table, ['tr']).map((row) => findParts(row, ['td', 'th']));
  if (rows.length === 0) return table;
  const grid = expandSpans(rows);
  const hasHeaderRow = rows[0].every((cell) => cell.tag === 'th' || cell.children.length === 0);
  const head = hasHeaderRow || findParts(table, ['thead']).length > 0 ? (grid.shift() ?? []) : [];
  const length = grid.reduce((maximum, cells) => Math.max(maximum, cells.length), head.length);
  /** @type {(tag: string, cells: ContentNode[][]) => ContentBox} */
  const createRow = (tag, cells) => {
    const boxes = Array.from({ length }, (_, column) => createContentBox(tag, 'block', cells[column] ?? []));
    return createContentBox('tr', 'block', boxes);
  };
  const body = grid.map((cells) => createRow('td', cells));
  return createContentBox('table', 'block', [
    ...findParts(table, ['caption']),
    createContentBox('thead', 'block', [createRow('th', head)]),
    createContentBox('tbody', 'block', body),
  ]);
}

/**
 * The content of each grid slot. A cell that spans several has its content in the first.
 * @param {ContentBox[][]} rows
 */
function expandSpans(rows) {
  /** @type {ContentNode[][][]} */
  const grid = rows.map(() => []);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const { attributes, children } of cells) {
      const [columnSpan, rowSpan] = [/colspan="(\d+)/, /rowspan="(\d+)/].map(
        (span) => Number(attributes.match(span)?.[1]) || 1,
      );
      while (grid[top][left]) left++;
      for (const row of grid.slice(top, top + rowSpan)) {
        for (let column = 0; column < Math.min(columnSpan, MAX_COLUMN_SPAN); column++) row[left + column] = [];
      }
      grid[top][left] = children;
    }
  }
  return grid;
}
