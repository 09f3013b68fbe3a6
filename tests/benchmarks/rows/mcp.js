/** @import {Row} from '../types.js' */
import { countTokens } from '../../fixtures/mcp.js';
import { mustShow, required } from '../checks.js';
import { atMost, timesBetter } from '../targets.js';
import { MCP_SERVERS } from '../tools/index.js';
import { timeClick } from './acting.js';

/** @param {import('../trial.js').Trial} trial */
const firstToolList = (trial) =>
  trial.withFreshDriver(async (driver) => mustShow(await required(driver.listTools)(), 'navigate'));

/**
 * @param {import('../pages.js').PageName} page
 * @returns {Row}
 */
function stepRow(page) {
  return {
    name: `MCP: click and learn what changed, ${page}`,
    unit: 'ms',
    tools: MCP_SERVERS,
    target: timesBetter(10),
    measure: (trial) => timeClick(trial, page),
  };
}

/** @type {Row[]} */
export const mcpRows = [
  {
    name: 'MCP: from spawn to the tool list',
    unit: 'ms',
    tools: MCP_SERVERS,
    target: { ...timesBetter(10), text: '10× better than playwright-mcp', against: 'playwright-mcp' },
    measure: (trial) => trial.median(async () => (await firstToolList(trial)).ms),
  },
  {
    name: 'MCP: tool list and instructions',
    unit: 'tokens',
    tools: MCP_SERVERS,
    target: atMost(2000, 'tokens'),
    measure: async (trial) => ({ value: await countTokens((await firstToolList(trial)).text) }),
  },
  stepRow('small'),
  stepRow('medium'),
  stepRow('large'),
];
