// The limits in docs/wire.md.
import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { memoryOf } from '../../benchmarks/processes.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { openSocket } from '../client.js';
import { listOf, refusesPast } from './edge.js';

const MIB = 1 << 20;

/** @type {(id: number | string, method?: string, params?: object) => string} */
const request = (id, method = 'browser_session_list', params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });

/**
 * The answers to some lines, in the order in which they came.
 * @type {(daemon: import('../daemon.js').Daemon, lines: string[]) => Promise<any[]>}
 */
async function answersTo(daemon, lines) {
  const socket = (await openSocket(daemon.socketPath)).end(lines.join('\n') + '\n');
  const responses = [];
  for await (const line of createInterface(socket)) responses.push(JSON.parse(line));
  return responses;
}

/** @type {import('./edge.js').Limits} */
export const WIRE_LIMITS = {
  async 'A request of 16 MiB'({ daemon }) {
    const lines = [
      request('at').padEnd(16 * MIB),
      request('past').padEnd(16 * MIB + 1),
      'x'.repeat(100 * MIB),
      request('next'),
    ];
    const kinds = (await answersTo(daemon, lines)).map(({ id, error }) => error?.data.kind ?? id);
    assert.deepEqual(kinds.sort(), ['at', 'next', 'too_large', 'too_large']);
  },

  async '1,000 requests in a JSON-RPC batch'({ daemon }) {
    const batchOf = (/** @type {number} */ size) => `[${listOf(size, (id) => request(id))}]`;
    assert.equal(
      (await answersTo(daemon, [batchOf(1000)]))[0].filter((/** @type {any} */ each) => each.result).length,
      1000,
    );
    assert.equal((await answersTo(daemon, [batchOf(1001)]))[0].error?.code, -32600);
  },

  '200 calls in browser_batch': ({ client }) =>
    refusesPast(client, 'batch', 200, (size) => ({ calls: listOf(size, () => ({ method: 'browser_session_list' })) })),

  async '256 calls in flight'({ daemon }) {
    /** Whether a quick call overtakes so many slow ones. @param {number} slow */
    async function overtakes(slow) {
      const waits = listOf(slow, (id) => request(id, 'browser_wait', { seconds: 2 }));
      const responses = await answersTo(daemon, [...waits, request('quick')]);
      assert.equal(responses.filter(({ result }) => result).length, slow + 1);
      return responses[0].id === 'quick';
    }
    assert.deepEqual(await Promise.all([overtakes(255), overtakes(256)]), [true, false]);
  },

  async '512 messages waiting for a client'({ daemon, client, open }) {
    await open('<p>Talk');
    const slow = await daemon.connect(client.session);
    let [received, lost] = [0, 0];
    slow.rpc.onNotification = ({ params }) => (params.event === 'lost' ? (lost += params.data.count) : received++);
    await slow.call('subscribe', { events: ['console'] });
    /** Logs while the subscriber does not read, and waits until each event is heard or counted. @param {number} size */
    async function logUnread(size) {
      [received, lost] = [0, 0];
      slow.socket.pause();
      await client.evaluate(`for (let n = 0; n < ${size}; n++) console.log(n + 'x'.repeat(1000))`);
      slow.socket.resume();
      await waitUntil('every event is accounted for', async () => {
        if (received + lost >= size) return true;
        // A loss is told with the next event that fits.
        if (received > 512 && lost === 0) await client.evaluate('console.log(Math.random())');
        return false;
      });
    }
    await logUnread(512);
    assert.equal(lost, 0);
    await logUnread(3000);
    assert.ok(lost > 0, 'all 3,000 events were kept');
    slow.close();
  },

  async 'Large answers waiting for a client'({ daemon, client, open }) {
    await open('<p>Large');
    const before = memoryOf([daemon.pid], 'VmRSS');
    const deaf = (await openSocket(daemon.socketPath)).pause();
    const params = { session: client.session, expression: `'x'.repeat(${MIB})` };
    // One at a time, so that only finished answers add up.
    for (let id = 0; id < 400 && daemon.isRunning; id++) {
      deaf.write(request(id, 'browser_execute_js', params) + '\n');
      await client.evaluate('0');
    }
    await sleep(500);
    const growth = memoryOf([daemon.pid], 'VmRSS') - before;
    deaf.destroy();
    assert.ok(
      growth < 256 * 1.05,
      `400 unread answers of 1 MiB hold ${Math.round(growth)} MB, more than a response may have`,
    );
  },

  'A deadline of an hour': ({ client }) =>
    refusesPast(client, 'session_list', 3_600_000, (timeoutMs) => ({ timeoutMs })),

  'A query of 4,096 bytes': ({ client }) =>
    refusesPast(client, 'query', 4096, (bytes) => ({ query: 'é'.repeat(2000) + 'a'.repeat(bytes - 4000) })),
};

/** @type {import('./edge.js').Limits} */
export const SLOW_WIRE_LIMITS = {
  async 'A response of 256 MiB'({ daemon, client }) {
    /** @param {number} mebibytes */
    async function answerOf(mebibytes) {
      const call = { method: 'browser_execute_js', params: { expression: `'x'.repeat(${2 * MIB})` } };
      const params = { session: client.session, calls: listOf(mebibytes / 2, () => call), timeoutMs: 200_000 };
      return (await answersTo(daemon, [request(1, 'browser_batch', params)]))[0];
    }
    assert.equal((await answerOf(252)).result?.results.length, 126);
    const { id, error } = await answerOf(258);
    assert.deepEqual(
      { id, kind: error?.data?.kind },
      { id: 1, kind: 'too_large' },
      `past the limit: ${JSON.stringify(error)}`,
    );
  },
};
