import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf } from '../../benchmarks/processes.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { openSocket } from '../client.js';

const REQUESTS = 20_000;
const MAX_GROWTH_MB = 30;

/**
 * A client that subscribes to everything, keeps asking, and never reads. Others must not notice.
 * @param {import('./round.js').Round} round
 */
export async function neverRead(round) {
  const { client, daemon } = round;
  const element = await round.openShop();
  const liveTasks = async () => (await client.call('status')).tasks;
  const [tasks, memory] = [await liveTasks(), memoryOf([daemon.pid], 'VmRSS')];
  const deaf = (await openSocket(daemon.socketPath)).pause();
  /** @type {(method: string, params?: object) => string} */
  const request = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }) + '\n';
  deaf.write(request('browser_subscribe', { allSessions: true }) + request('browser_session_list').repeat(REQUESTS));
  await sleep(round.random.between(0, 200));
  await client.evaluate('for (let n = 0; n < 1000; n++) console.log("event", n)');
  const outcome = await round.risk('click', { element });
  round.demand(outcome.kind === 'ok', `another client's click answered ${outcome.kind}: ${outcome.text}`);
  await round.judgeOrder(outcome);
  const growth = memoryOf([daemon.pid], 'VmRSS') - memory;
  round.demand(growth <= MAX_GROWTH_MB, `the daemon grew by ${Math.round(growth)} MB`);
  deaf.destroy();
  await waitUntil("the deaf client's tasks have ended", async () => (await liveTasks()) <= tasks, 5000);
}
