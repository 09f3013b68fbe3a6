import { participants } from '../tools/index.js';
import { renderOutcome, renderRatio, renderVerdict, valueOf } from './table.js';

const TIMES_FASTER = 2;
const FLOOR_MARGIN = 1.25;

const TABD_COLUMNS = { CLI: 'tabd', MCP: 'tabd-mcp', socket: 'tabd-socket', script: 'tabd-script' };

/** Each peer is held against tabd reached in the same way. */
const COUNTERPARTS = { 'agent-browser': 'tabd', 'playwright-mcp': 'tabd-mcp', 'chrome-devtools-mcp': 'tabd-mcp' };

const OTHERS = [...Object.keys(COUNTERPARTS), 'bare-cdp'];
const FIGURES = [...Object.keys(TABD_COLUMNS), ...OTHERS, 'closest peer ÷ tabd', 'socket ÷ bare-cdp'];

/** @type {import('../types.js').Layout} */
export const methodsLayout = {
  header: ['ms', ...FIGURES, 'result'],
  alignment: ['---', ...FIGURES.map(() => '--:'), '---'],
  cells({ row, outcomes }) {
    /** @type {(tool: string, base: string) => number | undefined} */
    const ratioOf = (tool, base) => {
      const [value, baseValue] = [tool, base].map((name) => valueOf(outcomes.get(name)));
      return value === undefined || baseValue === undefined ? undefined : value / baseValue;
    };
    const tools = participants(row);
    const peers = Object.entries(COUNTERPARTS).filter(([peer]) => tools.includes(peer));
    // What MCP does not offer is held against the CLI, which is slower.
    const leads = peers.flatMap(([peer, ours]) => ratioOf(peer, tools.includes(ours) ? ours : 'tabd') ?? []);
    const lead = leads.length > 0 ? Math.min(...leads) : undefined;
    const overFloor = ratioOf('tabd-socket', 'bare-cdp');

    let verdict;
    if (Object.values(TABD_COLUMNS).some((tool) => outcomes.get(tool) instanceof Error)) verdict = '**failed**';
    else if (!OTHERS.some((tool) => tools.includes(tool))) verdict = 'no peer';
    else if (lead !== undefined && lead >= TIMES_FASTER) verdict = renderVerdict(true, leads.length < peers.length);
    else if (overFloor !== undefined && overFloor <= FLOOR_MARGIN) verdict = 'met, at the floor';
    else verdict = (lead ?? overFloor) === undefined ? '' : renderVerdict(false, false);

    return [
      row.name,
      ...[...Object.values(TABD_COLUMNS), ...OTHERS].map((tool) => renderOutcome(outcomes.get(tool))),
      renderRatio(lead),
      renderRatio(overFloor),
      verdict,
    ];
  },
};
