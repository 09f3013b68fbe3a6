// Processes that die in the middle of a call. Only those below the soak's own daemon are ever signalled.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunning, processTree } from '../../benchmarks/processes.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { damageOf, SAVERS } from './saved-files.js';

/** @typedef {import('./round.js').Round} Round */

const EXIT_TIMEOUT_MS = 10_000;

/** @param {import('../daemon.js').Daemon} daemon */
export const processesBelow = (daemon) => processTree([daemon.pid]).filter((pid) => pid !== daemon.pid);

/**
 * Those of the processes that do not end by themselves. They are then ended, to keep the machine clean.
 * @param {number[]} pids
 */
export async function orphansAmong(pids) {
  await waitUntil('they end', () => !pids.some(isRunning), EXIT_TIMEOUT_MS).catch(() => {});
  const orphans = pids.filter(isRunning);
  const names = orphans.map((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').slice(0, 80));
  orphans.forEach(kill);
  return names;
}

/** @param {number} pid */
function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** @type {(round: Round, pids: number[]) => Promise<void>} */
async function demandNoOrphans(round, pids) {
  const orphans = await orphansAmong(pids);
  round.demand(orphans.length === 0, `orphaned: ${orphans.join('; ')}`);
}

/**
 * The processes of the round's browser that have this type.
 * @type {(round: Round, processType: 'browser' | 'renderer') => Promise<number[]>}
 */
async function browserProcesses({ client, daemon }, processType) {
  /** @type {{processInfo: {id: number, type: string}[]}} */
  const { processInfo } = (await client.call('cdp', { method: 'SystemInfo.getProcessInfo' })).result;
  const ours = processesBelow(daemon);
  const pids = processInfo.filter(({ id, type }) => type === processType && ours.includes(id)).map(({ id }) => id);
  if (pids.length === 0) throw new Error(`the daemon has no ${processType} process`);
  return pids;
}

/** @param {Round} round */
export async function killChrome(round) {
  const element = await round.openShop();
  const [[browser], all] = [await browserProcesses(round, 'browser'), processesBelow(round.daemon)];
  const outcome = await round.orderAndStrike(element, () => kill(browser));
  await demandNoOrphans(round, all);
  await round.proveRecovery();
  await round.judgeOrder(outcome);
}

/** @param {Round} round */
export async function killRenderer(round) {
  const element = await round.openShop();
  const renderers = await browserProcesses(round, 'renderer');
  const outcome = await round.orderAndStrike(element, () => renderers.forEach(kill));
  await waitUntil('the renderers have ended', () => !renderers.some(isRunning));
  const look = await round.risk('snapshot');
  round.demand(look.kind !== 'ok', 'a snapshot of a dead renderer succeeded');
  await round.client.call('session_close');
  // Chrome may hand the new tab its spare renderer before it knows that to be dead. The answer must then say so.
  const first = await round.risk('navigate', { url: round.site.url, snapshot: false });
  round.demand(['ok', 'tab_gone'].includes(first.kind), `the next navigation failed: ${first.text}`);
  await round.proveRecovery();
  await round.judgeOrder(outcome);
}

/** To the daemon, a killed client is a socket that closes. @param {Round} round */
export async function killClient(round) {
  const element = await round.openShop();
  const doomed = await round.daemon.connect(round.client.session);
  const outcome = await round.orderAndStrike(element, () => doomed.close(), doomed);
  // On the same page: a guard or a turn that the lost call kept would stop this.
  const next = await round.risk('hover', { element: 'Cancel' });
  round.demand(next.kind === 'ok', `the next action answered ${next.kind}: ${next.text}`);
  await round.judgeOrder(outcome);
}

/** Kills it during a click, while another client saves a file over and over. @param {Round} round */
export async function killDaemon(round) {
  const { daemon, random } = round;
  const element = await round.openShop();
  const saver = random.pick(SAVERS);
  const path = join(daemon.home, saver.file);
  const writer = await daemon.connect(round.client.session);
  await saver.save(writer, path);
  const saving = (async () => {
    while (daemon.isRunning && !writer.socket.destroyed) await saver.save(writer, path);
  })();
  await sleep(random.between(0, 50));
  const all = processesBelow(daemon);
  const outcome = await round.orderAndStrike(element, () => daemon.kill());
  await saving;
  await demandNoOrphans(round, all);
  const damage = existsSync(path) ? damageOf(saver, path) : 'it is gone';
  round.demand(!damage, `${saver.file} is damaged: ${damage}`);
  await daemon.start();
  round.client = await daemon.connect(round.client.session);
  await round.proveRecovery();
  await round.judgeOrder(outcome);
}
