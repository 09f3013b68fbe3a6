import { agentBrowser } from './agent-browser.js';
import { bareCdp } from './bare-cdp.js';
import { chromeDevtoolsMcp } from './chrome-devtools-mcp.js';
import { playwrightMcp } from './playwright-mcp.js';
import { tabdMcp } from './tabd-mcp.js';
import { tabd, tabdScript, tabdSocket } from './tabd.js';

const rivals = [tabd, agentBrowser, playwrightMcp, chromeDevtoolsMcp];

export const tools = [tabd, tabdMcp, tabdSocket, tabdScript, agentBrowser, playwrightMcp, chromeDevtoolsMcp, bareCdp];

export const MCP_SERVERS = [tabdMcp, playwrightMcp, chromeDevtoolsMcp].map(({ name }) => name);

/**
 * The names of the tools that take part in a row.
 * @param {import('../types.js').Row} row
 */
export function participants(row) {
  return row.tools ?? rivals.map(({ name }) => name);
}
