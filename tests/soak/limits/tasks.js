// The limits in docs/tasks.md.
import assert from 'node:assert/strict';
import { mkdir, readdir, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { refusesPast } from './edge.js';

/** @type {(bench: import('./edge.js').Bench, source: string, timeoutMs?: number) => Promise<import('../client.js').Outcome>} */
async function runScript({ daemon, client }, source, timeoutMs) {
  const path = join(daemon.home, 'limit.js');
  await writeFile(path, source);
  return client.attempt('run_script', { path, timeoutMs });
}

/** @param {import('./edge.js').Bench} bench */
async function writeTrace({ client }) {
  await client.call('trace_start');
  return (await client.call('trace_stop')).path;
}

/** @type {import('./edge.js').Limits} */
export const TASK_LIMITS = {
  async '256 MiB for a script'(bench) {
    const holding = (/** @type {number} */ mebibytes) =>
      runScript(bench, `return Array.from({ length: ${mebibytes} }, () => new ArrayBuffer(1 << 20)).length`);
    assert.equal((await holding(250)).result?.value, 250);
    assert.match((await holding(257)).text, /memory/);
  },

  async '10,000 timers under way'(bench) {
    const waiting = (/** @type {number} */ size) =>
      runScript(
        bench,
        `return (await Promise.all(Array.from({ length: ${size} }, () => new Promise((done) => setTimeout(done, 3000))))).length`,
      );
    assert.equal((await waiting(10_000)).result?.value, 10_000);
    const past = await waiting(10_001);
    assert.ok(
      past.kind !== 'ok' && /10,?000/.test(past.text),
      `past the limit, it answered ${past.kind}: ${past.text}`,
    );
  },

  async "A script's deadline"(bench) {
    const { kind, lateMs } = await runScript(bench, 'for (;;);', 300);
    assert.ok(kind === 'timeout' && lateMs < 1000, `a loop ended as ${kind}, ${Math.round(lateMs)} ms late`);
  },

  async '16 tasks at once'({ daemon, client }) {
    const path = join(daemon.home, 'pause.task.yaml');
    await writeFile(path, 'version: 1\nsteps:\n  - wait: 0\n');
    await refusesPast(client, 'run_task', 16, (jobs) => ({ paths: [path], jobs }));
  },

  async 'The newest 100 traces, within 256 MiB'(bench) {
    const directory = join(bench.daemon.home, 'traces');
    await mkdir(directory, { recursive: true });
    const paths = [];
    for (let made = 0; made < 101; made++) paths.push(await writeTrace(bench));
    const kept = async () => (await readdir(directory)).map((name) => join(directory, name));
    assert.deepEqual((await kept()).sort(), paths.slice(1).sort());
    // Sparse, so that they take no room.
    for (const path of paths.slice(-3)) await truncate(path, 100 << 20);
    const newest = await writeTrace(bench);
    assert.deepEqual((await kept()).sort(), [...paths.slice(-2), newest].sort());
  },
};
