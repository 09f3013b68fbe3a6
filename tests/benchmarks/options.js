import { parseArgs } from 'node:util';
import { tables } from './tables.js';
import { participants, tools } from './tools/index.js';

const toolNames = tools.map(({ name }) => name);

export const USAGE = `usage: node tests/benchmarks/main.js [--only REGEX] [--runs N] [--tools a,b] [--write]
  --only   the rows whose name matches
  --runs   samples for each median, after one to warm up (default 7)
  --tools  some of ${toolNames.join(', ')}
  --write  put the rows that were run in docs/performance.md, and redraw docs/images/speed.svg
TABD_BIN names the tabd to measure, and TABD_CHROME the browser for every tool.`;

/**
 * Throws on wrong usage.
 * @param {string[]} args
 */
export function parseOptions(args) {
  const { values } = parseArgs({
    args,
    options: {
      only: { type: 'string' },
      runs: { type: 'string' },
      tools: { type: 'string' },
      write: { type: 'boolean' },
    },
  });

  const runs = Number(values.runs ?? 7);
  if (!Number.isInteger(runs) || runs < 1)
    throw new Error(`--runs takes a positive whole number, not "${values.runs}"`);

  const requested = values.tools?.split(',') ?? toolNames;
  const unknown = requested.find((name) => !toolNames.includes(name));
  if (unknown !== undefined) throw new Error(`there is no tool named "${unknown}"`);
  if (values.write && values.tools) throw new Error('--write replaces whole rows, so it cannot go with --tools');

  const pattern = new RegExp(values.only ?? '', 'i');
  const isChosen = (/** @type {import('./types.js').Row} */ row) =>
    pattern.test(row.name) && participants(row).some((name) => requested.includes(name));
  const chosen = tables
    .map((table) => ({ table, rows: table.rows.filter(isChosen) }))
    .filter(({ rows }) => rows.length > 0);
  if (chosen.length === 0) throw new Error(`no row for these tools matches ${pattern}`);

  return {
    runs,
    chosen,
    write: values.write ?? false,
    isWhole: !values.only,
    tools: tools.filter(({ name }) => requested.includes(name)),
  };
}
