import { spawn } from 'node:child_process';
import { RpcConnection } from '../fixtures/json-rpc.js';
import { stopProcess } from '../fixtures/server-process.js';
import { timed, withDeadline } from './deadline.js';

/**
 * Starts an MCP server and holds one stdio connection to it, as an agent's host does.
 * @param {string[]} commandLine
 * @param {string} directory
 * @param {NodeJS.ProcessEnv} [env]
 */
export async function startMcpServer([command, ...args], directory, env) {
  const start = performance.now();
  const server = spawn(command, args, {
    cwd: directory,
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const rpc = new RpcConnection(server.stdout, server.stdin);
  const greeting = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'tabd-bench', version: '1' },
  };
  const { instructions = '' } = await withDeadline('initialize', rpc.call('initialize', greeting)).catch(
    async (error) => {
      await stopProcess(server);
      throw error;
    },
  );
  rpc.notify('notifications/initialized');
  const startupMs = performance.now() - start;
  let isUsed = false;

  return {
    /** What the server's start adds to the next call: nothing, unless that is the first. */
    startup: () => ({ text: '', ms: isUsed ? 0 : startupMs, calls: 0 }),
    /** The text is all that the server puts in a model's context before any call. */
    async listTools() {
      const { result, ms } = await timed('tools/list', () => rpc.call('tools/list'));
      return { text: JSON.stringify(result.tools) + instructions, ms: startupMs + ms, tools: result.tools };
    },
    pid: /** @type {number} */ (server.pid),
    /**
     * @param {string} name
     * @param {object} [toolArguments]
     * @returns {Promise<import('./types.js').Answer>}
     */
    async callTool(name, toolArguments = {}) {
      isUsed = true;
      const { result, ms } = await timed(name, () => rpc.call('tools/call', { name, arguments: toolArguments }));
      const text = result.content.map((/** @type {{text?: string}} */ part) => part.text ?? '').join('\n');
      if (result.isError) throw new Error(`${name}: ${text}`);
      return { text, ms };
    },
    stop: () => stopProcess(server),
  };
}

/**
 * The cost and the output of calls made one after another.
 * @param {import('./types.js').Answer[]} responses
 */
export function combined(...responses) {
  return {
    text: responses.map(({ text }) => text).join('\n'),
    ms: responses.reduce((total, { ms }) => total + ms, 0),
    calls: responses.reduce((total, { calls = 1 }) => total + calls, 0),
  };
}

/**
 * A job's step, for a server that cannot fill and click in one call.
 * @param {import('./types.js').Driver} driver
 * @param {import('./types.js').JobStep} step
 */
export async function takeStepInParts(driver, step) {
  if ('url' in step) return driver.openAndSnapshot(step.url);
  const filled = step.fields.length > 0 ? [await driver.fillForm(step.fields)] : [];
  return combined(...filled, await driver.clickAndSnapshot(step.click));
}
