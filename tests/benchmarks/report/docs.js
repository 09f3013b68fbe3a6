/** @import {Result, Table} from '../types.js' */
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { projectRoot } from '../../fixtures/paths.js';
import { UNTIMED } from '../methods/index.js';
import { drawChart } from './chart.js';
import { figuresLayout } from './figures-layout.js';
import { parseRows, renderTable } from './table.js';

const PAGE = join(projectRoot, 'docs', 'performance.md');
const CHART = join(projectRoot, 'docs', 'images', 'speed.svg');

/**
 * Replaces the rows that were run, keeps the others, and draws the chart from what the page then says.
 * @param {{table: Table, results: Result[]}[]} measured
 * @param {string} [setup] Given only if it describes every row.
 */
export async function writeDocs(measured, setup) {
  let page = await readFile(PAGE, 'utf8');
  for (const { table, results } of measured) {
    const rows = [...parseRows(section(page, table.name).content), ...results.map(table.layout.cells)];
    const newest = new Map(rows.map((cells) => [cells[0], cells]));
    const kept = table.rows.map(({ name }) => newest.get(name)).filter((cells) => cells !== undefined);
    page = section(page, table.name).replace(renderTable(table.layout, kept));
  }
  if (setup) page = section(page, 'setup').replace(setup);
  const untimed = Object.entries(UNTIMED).map(
    ([method, reason]) => `- \`browser_${method}\` is not timed: it ${reason}.`,
  );
  page = section(page, 'untimed').replace(untimed.join('\n'));
  await writeFile(PAGE, page);

  await mkdir(dirname(CHART), { recursive: true });
  await writeFile(CHART, drawChart(figuresLayout.header, parseRows(section(page, 'figures').content)));
}

/**
 * What stands between `<!-- bench:NAME -->` and `<!-- /bench:NAME -->`.
 * @param {string} page
 * @param {string} name
 */
function section(page, name) {
  const [opening, closing] = [`<!-- bench:${name} -->`, `<!-- /bench:${name} -->`];
  const start = page.indexOf(opening) + opening.length;
  const end = page.indexOf(closing, start);
  if (!page.includes(opening) || end < 0) throw new Error(`${PAGE} needs ${opening} and then ${closing}`);
  return {
    content: page.slice(start, end),
    replace: (/** @type {string} */ content) => `${page.slice(0, start)}\n\n${content}\n\n${page.slice(end)}`,
  };
}
