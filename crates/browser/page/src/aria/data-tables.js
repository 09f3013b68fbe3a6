// Chrome's heuristic that distinguishes data tables from layout tables.

import { memoizePerPass } from '../dom/pass-cache.js';

/** Chrome treats a table with this many rows as data, regardless of its style. */
const DATA_TABLE_MIN_ROWS = 20;

export const isDataTable = memoizePerPass((el) => {
  const table = /** @type {HTMLTableElement} */ (el);
  return isMarkedUpAsData(table) || isStyledAsData(table);
});

/** @param {HTMLTableElement} table */
function isMarkedUpAsData(table) {
  if (table.hasAttribute('role') || table.isContentEditable || table.summary || table.rules) return true;
  if (table.caption || table.tHead || table.tFoot || table.querySelector(':scope > colgroup')) return true;
  if (table.rows.length >= DATA_TABLE_MIN_ROWS) return true;
  const cells = listTableCells(table);
  return cells.length > 1 && cells.some((cell) => cell.matches('th,[headers],[abbr],[axis],[scope]'));
}

/**
 * Whether the cells have borders or alternating backgrounds, which layout tables do not.
 * @param {HTMLTableElement} table
 */
function isStyledAsData(table) {
  const cells = listTableCells(table).map((cell) => getComputedStyle(cell));
  if (cells.length < 2) return false;
  if (cells.some((cell) => cell.emptyCells === 'hide')) return true;

  const threshold = Math.min(10, Math.floor(cells.length / 2));
  for (const side of ['top', 'bottom', 'left', 'right']) {
    const bordered = cells.filter((cell) => parseFloat(cell.getPropertyValue(`border-${side}-width`)) > 0);
    if (bordered.length >= threshold) return true;
  }

  const { backgroundColor, borderSpacing } = getComputedStyle(table);
  const hasSpacing = borderSpacing.split(' ').every((gap) => parseFloat(gap) > 0);
  const coloredCells = cells.filter((cell) => ![backgroundColor, 'rgba(0, 0, 0, 0)'].includes(cell.backgroundColor));
  if (hasSpacing && coloredCells.length >= threshold) return true;

  const rowColors = [...table.rows].slice(0, 5).map((row) => getComputedStyle(row).backgroundColor);
  return rowColors.length > 2 && rowColors.every((color, row) => (color === rowColors[0]) === (row % 2 === 0));
}

/** @param {HTMLTableElement} table */
function listTableCells(table) {
  return [...table.rows].flatMap((row) => [...row.cells]);
}
