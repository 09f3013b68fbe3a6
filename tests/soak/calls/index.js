// A long mixed load from many clients, after which nothing may have kept growing.
import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withDaemon } from '../daemon.js';
import { messageOf } from '../findings.js';
import { Random } from '../random.js';
import { withSite } from '../site.js';
import { gaugeDaemon, gaugePage } from './gauges.js';
import { FILL_LOGS, PAGE, SCRIPT, STEPS } from './mix.js';

const CALLS = 100_000;
const CLIENTS = 20;
const STAGES = 4;
/** The ids of removed elements are freed in batches, and this many redraws pass through several. */
const ID_FILLING_REDRAWS = 200;
const WEIGHTS = Object.fromEntries(Object.entries(STEPS).map(([name, [weight]]) => [name, weight]));

/** Each gauge's label, and by how much it may rise in the second half. */
const GAUGES = /** @type {const} */ ([
  ['memory', 'Daemon memory, MB', 1],
  ['descriptors', 'Daemon descriptors', 2],
  ['threads', 'Daemon threads', 2],
  ['tasks', 'Daemon tasks', 2],
  ['handles', 'Handles in one page', 10],
  ['heap', 'Heap of that page, MB', 0.5],
  // Each fill keeps one node, as a step to undo would.
  ['nodes', 'Its nodes', 100],
  ['listeners', 'Its listeners', 10],
]);

/**
 * One client of the load, on its own tab.
 * @param {import('../daemon.js').Daemon} daemon
 * @param {{url: string, seed: number, index: number}} setting
 */
async function startCaller(daemon, { url, seed, index }) {
  const session = `calls${index}`;
  const client = await daemon.connect(session);
  await client.call('navigate', { url });
  await client.call('execute_js', { expression: FILL_LOGS, timeoutMs: 60_000 });
  assert.ok((await client.call('network')).dropped > 0, 'the request log is full');
  for (let round = 0; round < ID_FILLING_REDRAWS; round++) {
    await client.call('execute_js', { expression: 'draw()' });
    await client.call('query', { query: 'role=button text=Edit' });
  }
  let made = 0;
  /** @type {import('./mix.js').Turn} */
  const turn = {
    call: (method, params) => (made++, client.call(method, params)),
    async assertFails(expected, method, params) {
      made++;
      const { kind, text } = await client.attempt(method, params);
      assert.equal(kind, expected, `${method} answered ${kind}, not ${expected}: ${text}`);
    },
    connect: () => ((made += 2), daemon.connect(session)),
    random: new Random(seed * CLIENTS + index),
    session,
    url,
    directory: daemon.home,
    keepsPage: index % 2 === 0,
  };
  return {
    client,
    made: () => made,
    /** @type {(total: number, complain: (description: string) => void) => Promise<void>} */
    async callUpTo(total, complain) {
      while (made < total) {
        const name = turn.random.weighted(WEIGHTS);
        await STEPS[name][1](turn).catch((error) => complain(`${session}, step ${name}: ${messageOf(error)}`));
      }
    },
  };
}

/** @type {(plan: import('../options.js').Plan, findings: import('../findings.js').Findings) => Promise<void>} */
export async function soak(plan, findings) {
  const complain = (/** @type {string} */ description) => findings.violation(plan, description);
  const perStage = Math.max(1, Math.ceil((CALLS * plan.scale) / CLIENTS / STAGES));
  /** @type {Record<string, number>[]} */
  const readings = [];
  await withSite(
    ({ pathname }) => (pathname === '/api' ? '{}' : PAGE),
    ({ url, otherUrl }) =>
      withDaemon(async (daemon) => {
        await writeFile(join(daemon.home, 'add.js'), SCRIPT);
        const callers = [];
        for (let index = 0; index < CLIENTS; index++) {
          // The gauged page is on a site of its own, so that no other tab shares its process.
          callers.push(await startCaller(daemon, { url: index === 0 ? otherUrl : url, seed: plan.seed, index }));
        }
        const [{ client }] = callers;
        for (let stage = 1; stage <= STAGES; stage++) {
          await Promise.all(callers.map((caller) => caller.callUpTo(stage * perStage, complain)));
          readings.push({ ...(await gaugeDaemon(daemon.pid, client)), ...(await gaugePage(client)) });
        }
        const made = callers.reduce((sum, caller) => sum + caller.made(), 0);
        findings.figure('Calls', `${made.toLocaleString('en')} from ${CLIENTS} clients; gauged after each quarter`);
        daemon.takeCrashes().forEach(complain);
      }),
  );
  for (const [name, label, slack] of GAUGES) {
    const values = readings.map((reading) => Math.round(reading[name] * 10) / 10);
    findings.figure(label, values.join(', '));
    const rise = values[STAGES - 1] - Math.max(...values.slice(0, STAGES / 2));
    if (rise > slack) complain(`${label}: rose by ${rise.toFixed(1)} in the second half, and ${slack} is allowed`);
  }
}
