// What a daemon and a page hold at rest.
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf } from '../../benchmarks/processes.js';

/** @typedef {import('../client.js').Client} Client */

const SAMPLED_HANDLES = 150;
const LOOKS = 10;
const POLL_INTERVAL_MS = 250;

/** @type {(client: Client, method: string, params?: object) => Promise<any>} */
const cdp = async (client, method, params) => (await client.call('cdp', { method, params })).result;

/**
 * The least of a few looks, since the clean-up of the last calls may still be under way.
 * @type {(pid: number, client: Client) => Promise<Record<string, number>>}
 */
export async function gaugeDaemon(pid, client) {
  const looks = [];
  for (let look = 0; look < LOOKS; look++) {
    await sleep(POLL_INTERVAL_MS);
    const { tasks } = await client.call('status');
    if (!Number.isInteger(tasks)) throw new Error('browser_status gives no count of tasks');
    const entriesOf = (/** @type {string} */ directory) => readdirSync(`/proc/${pid}/${directory}`).length;
    looks.push({ memory: memoryOf([pid], 'VmRSS'), descriptors: entriesOf('fd'), threads: entriesOf('task'), tasks });
  }
  return looks.reduce((least, look) => ({
    memory: Math.min(least.memory, look.memory),
    descriptors: Math.min(least.descriptors, look.descriptors),
    threads: Math.min(least.threads, look.threads),
    tasks: Math.min(least.tasks, look.tasks),
  }));
}

/**
 * Chrome lists no handles, but it numbers those of a world in order. So this tries an even sample of the numbers that
 * have been given out, and scales up those that still work.
 * @type {(client: Client, contextId?: number) => Promise<number>}
 */
async function liveHandles(client, contextId) {
  const { objectId } = (await cdp(client, 'Runtime.evaluate', { expression: '({})', contextId })).result;
  const [, world, newest] = /^(.*\.)(\d+)$/.exec(objectId) ?? [];
  /** @param {number} number */
  async function isLive(number) {
    const params = { objectId: world + number, functionDeclaration: '() => 0' };
    return (await client.attempt('cdp', { method: 'Runtime.callFunctionOn', params })).kind === 'ok';
  }
  if (!(await isLive(Number(newest)))) throw new Error(`handles cannot be counted from the id ${objectId}`);
  await cdp(client, 'Runtime.releaseObject', { objectId });
  const stride = Math.ceil(Number(newest) / SAMPLED_HANDLES);
  let live = 0;
  for (let number = 1; number < Number(newest); number += stride) if (await isLive(number)) live += stride;
  return live;
}

/** @type {(client: Client) => Promise<Record<string, number>>} */
export async function gaugePage(client) {
  // Chrome itself keeps the objects of the last 1,000 console messages.
  await cdp(client, 'Runtime.discardConsoleEntries');
  const frameId = (await cdp(client, 'Page.getFrameTree')).frameTree.frame.id;
  const tabdWorld = await cdp(client, 'Page.createIsolatedWorld', { frameId, worldName: 'tabd' });
  const handles = (await liveHandles(client)) + (await liveHandles(client, tabdWorld.executionContextId));
  await cdp(client, 'HeapProfiler.collectGarbage');
  await cdp(client, 'HeapProfiler.collectGarbage');
  const { nodes, jsEventListeners } = await cdp(client, 'Memory.getDOMCounters');
  const heap = (await cdp(client, 'Runtime.getHeapUsage')).usedSize / 1e6;
  return { handles, heap, nodes, listeners: jsEventListeners };
}
