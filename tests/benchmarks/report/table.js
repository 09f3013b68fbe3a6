/** @import {Figure, Layout, Result} from '../types.js' */

/**
 * @param {Layout} layout
 * @param {string[][]} rows
 */
export function renderTable({ header, alignment }, rows) {
  return [header, alignment, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/**
 * The rows of a table that `renderTable` wrote.
 * @param {string} markdown
 */
export function parseRows(markdown) {
  const lines = markdown.split('\n').filter((line) => line.startsWith('|'));
  return lines.slice(2).map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}

/** @param {Figure | Error | undefined} outcome */
export function renderOutcome(outcome) {
  if (!outcome) return '';
  if (outcome instanceof Error) return 'failed';
  return renderNumber(outcome.value) + (outcome.detail ? ` (${outcome.detail})` : '');
}

/** @param {number | undefined} ratio */
export const renderRatio = (ratio) => (ratio === undefined ? '' : `${renderNumber(ratio)}×`);

/** @param {Figure | Error | undefined} outcome */
export const valueOf = (outcome) => (outcome instanceof Error ? undefined : outcome?.value);

/**
 * @param {boolean | undefined} isMet
 * @param {boolean} isPartial A peer is missing, which might have been the best.
 */
export function renderVerdict(isMet, isPartial) {
  if (isMet === undefined) return '';
  if (!isMet) return '**missed**';
  return isPartial ? 'met, against some peers' : 'met';
}

/** @param {Result} result */
export function failureNotes({ row, outcomes }) {
  return [...outcomes].flatMap(([tool, outcome]) =>
    outcome instanceof Error
      ? [`- ${tool} failed "${row.name}": ${outcome.message.replace(/\s+/g, ' ').slice(0, 400)}`]
      : [],
  );
}

/** @param {number} value */
function renderNumber(value) {
  return value.toLocaleString('en', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}
