// Injects one fault a round into a call, and checks what tabd said against what the server saw.
import { withDaemon } from '../daemon.js';
import { messageOf, Tally } from '../findings.js';
import { seedsOf } from '../options.js';
import { withSite } from '../site.js';
import { neverRead } from './deaf-client.js';
import { saveToFullDisk, smallDisk, traceToFullDisk } from './disk.js';
import { killChrome, killClient, killDaemon, killRenderer, orphansAmong, processesBelow } from './kills.js';
import { raceDialog, raceFrameSwap, raceNavigation } from './races.js';
import { Round } from './round.js';
import { Shop } from './shop.js';

const ROUNDS = 1000;
const SESSION = 'faults';

/** The seed picks from this by its remainder, so any 25 rounds in a row have every kind. Restarts are slow, so rare. */
const ROTA = [
  ...[killChrome, killDaemon, neverRead, traceToFullDisk],
  ...[killRenderer, saveToFullDisk].flatMap((inject) => [inject, inject]),
  ...[killClient, raceNavigation, raceDialog, raceFrameSwap].flatMap((inject) => [inject, inject, inject, inject]),
  raceFrameSwap,
];

/** @type {(plan: import('../options.js').Plan, findings: import('../findings.js').Findings) => Promise<void>} */
export async function soak(plan, findings) {
  const [kinds, responses, shop] = [new Tally(), new Tally(), new Shop()];
  let latest = -Infinity;

  /** @type {(daemon: import('../daemon.js').Daemon, site: import('../site.js').Site, disk: import('./disk.js').Disk) => Promise<void>} */
  async function injectAll(daemon, site, disk) {
    let client = await daemon.connect(SESSION);
    for (const seed of seedsOf(plan, ROUNDS)) {
      const inject = ROTA[seed % ROTA.length];
      const round = new Round(seed, { daemon, client, shop, site, disk });
      await inject(round).catch((error) => round.problems.push(messageOf(error)));
      const problems = [...round.problems, ...daemon.takeCrashes()];
      for (const problem of problems) findings.violation(seed, `${inject.name}: ${problem}`);
      kinds.add(inject.name);
      for (const { kind, lateMs } of round.outcomes) {
        responses.add(kind);
        latest = Math.max(latest, lateMs);
      }
      client = round.client;
      if (problems.length === 0) continue;
      // What went wrong in this round must not be blamed on the next.
      await daemon.start();
      client.close();
      client = await daemon.connect(SESSION);
      await client.attempt('session_close');
    }
  }

  await withSite(shop.contentAt, (site) =>
    withDaemon(async (daemon) => {
      const disk = await smallDisk(daemon);
      findings.figure('The full disk', disk.description);
      await injectAll(daemon, site, disk).finally(disk.remove);
      const last = processesBelow(daemon);
      await daemon.stop();
      for (const orphan of await orphansAmong(last))
        findings.violation(plan, `orphaned by the daemon's end: ${orphan}`);
    }),
  );
  // Only now, since a repeat could come after its round.
  for (const seed of seedsOf(plan, ROUNDS)) {
    const orders = shop.count(seed, 'order');
    if (orders > 1) findings.violation(seed, `${ROTA[seed % ROTA.length].name}: the action happened ${orders} times`);
  }
  findings.figure('Faults', `${kinds.total.toLocaleString('en')}: ${kinds}`);
  findings.figure('Answers under a fault', String(responses));
  findings.figure(
    'The latest answer',
    `${Math.abs(Math.round(latest))} ms ${latest > 0 ? 'after' : 'before'} its deadline`,
  );
}
