// A disk that fills up under the daemon's files.
import { mkdir, readdir, readFile, rm, statfs, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { captureOutput, runCommand } from '../../fixtures/run.js';
import { damageOf, SAVERS } from './saved-files.js';

/**
 * @typedef {object} Disk
 * @property {string} directory
 * @property {string} description
 * @property {(bytes: number) => Promise<unknown>} leaveOnly
 * @property {() => Promise<unknown>} free
 * @property {() => Promise<unknown>} remove
 */

/**
 * It lies over the directory for traces, the one file that cannot be sent elsewhere.
 * @param {import('../daemon.js').Daemon} daemon
 * @returns {Promise<Disk>}
 */
export async function smallDisk(daemon) {
  const directory = join(daemon.home, 'traces');
  await mkdir(directory, { recursive: true });
  const mounted = await runCommand('mount', ['-t', 'tmpfs', '-o', 'size=1m', 'tmpfs', directory]).catch(
    () => undefined,
  );
  if (mounted?.code !== 0) {
    return {
      directory,
      description: 'a file-size limit on the daemon, since mounting is not allowed',
      leaveOnly: (bytes) => daemon.limit('fsize', bytes),
      free: () => daemon.limit('fsize', 'unlimited'),
      remove: async () => {},
    };
  }
  const ballast = join(directory, 'ballast');
  return {
    directory,
    description: 'a tmpfs of 1 MiB',
    async leaveOnly(bytes) {
      const { bavail, bsize } = await statfs(directory);
      await writeFile(ballast, Buffer.alloc(Math.max(0, bavail * bsize - bytes)));
    },
    free: () => rm(ballast, { force: true }),
    remove: () => captureOutput('umount', ['--lazy', directory]),
  };
}

/** @typedef {import('./round.js').Round} Round */

/** Runs `work` with little or no room left. @type {<Result>(round: Round, work: () => Promise<Result>) => Promise<Result>} */
async function whileFull({ disk, random }, work) {
  await disk.leaveOnly(random.pick([0, 0, 4096, 8192]));
  return work().finally(disk.free);
}

/** @param {Round} round */
async function emptyDisk({ disk }) {
  for (const name of await readdir(disk.directory)) await rm(join(disk.directory, name), { recursive: true });
}

/** A file is replaced whole, or stays as it was. @param {Round} round */
export async function saveToFullDisk(round) {
  await emptyDisk(round);
  await round.openShop();
  const saver = round.random.pick(SAVERS);
  const path = join(round.disk.directory, saver.file);
  await saver.save(round.client, path);
  const before = await readFile(path);
  const outcome = await whileFull(round, () => saver.save(round.client, path));
  round.outcomes.push(outcome);
  const damage = damageOf(saver, path);
  round.demand(!damage, `${saver.file} is damaged: ${damage}`);
  round.demand(['ok', 'io'].includes(outcome.kind), `saving ${saver.file} answered ${outcome.kind}: ${outcome.text}`);
  round.demand(outcome.kind === 'ok' || before.equals(await readFile(path)), `a failed save changed ${saver.file}`);
  const litter = (await readdir(round.disk.directory)).filter((name) => name !== saver.file);
  round.demand(litter.length === 0, `saving ${saver.file} left ${litter.join(', ')}`);
  // A recording that could not be saved may go on.
  await round.client.attempt('record_stop', { path });
}

/** Actions go on, and the trace has only whole lines, also those written once there is room again. @param {Round} round */
export async function traceToFullDisk(round) {
  await emptyDisk(round);
  const element = await round.openShop();
  const { path } = await round.client.call('trace_start');
  const outcome = await whileFull(round, async () => {
    await round.risk('execute_js', { expression: `'${'long '.repeat(2000)}'` });
    return round.risk('click', { element });
  });
  round.demand(outcome.kind === 'ok', `a click answered ${outcome.kind}: ${outcome.text}`);
  await round.judgeOrder(outcome);
  await round.client.call('hover', { element: 'Cancel' });
  await round.risk('trace_stop');
  const isWhole = (/** @type {string} */ content) =>
    content
      .trimEnd()
      .split('\n')
      .every((line) => JSON.parse(line));
  const damage = damageOf({ isWhole }, path);
  round.demand(!damage, `the trace is damaged: ${damage}`);
}
