// Tries each limit that the docs state at and past its edge, under a cap on the daemon's memory and on time.
import { memoryOf } from '../../benchmarks/processes.js';
import { within } from '../client.js';
import { withDaemon } from '../daemon.js';
import { messageOf } from '../findings.js';
import { withSite } from '../site.js';
import { PAGE_LIMITS } from './pages.js';
import { SESSION_LIMITS, SLOW_SESSION_LIMITS } from './sessions.js';
import { TASK_LIMITS } from './tasks.js';
import { SLOW_WIRE_LIMITS, WIRE_LIMITS } from './wire.js';

const MEMORY_CAP_MIB = 2048;
const TIME_CAP_S = 240;
/** Below this scale, the limits that take minutes or gigabytes to reach are left out. */
const SLOW_FROM_SCALE = 0.5;
const QUICK = { ...WIRE_LIMITS, ...PAGE_LIMITS, ...TASK_LIMITS, ...SESSION_LIMITS };
const SLOW = { ...SLOW_WIRE_LIMITS, ...SLOW_SESSION_LIMITS };

/**
 * The browser is launched first, since it would inherit the cap.
 * @param {import('../daemon.js').Daemon} daemon
 */
async function startCapped(daemon) {
  await daemon.start();
  const client = await daemon.connect('first');
  await client.evaluate('0');
  client.close();
  await daemon.limit('data', MEMORY_CAP_MIB * 2 ** 20);
}

/** @type {(plan: import('../options.js').Plan, findings: import('../findings.js').Findings) => Promise<void>} */
export async function soak(plan, findings) {
  const limits = Object.entries(plan.scale >= SLOW_FROM_SCALE ? { ...QUICK, ...SLOW } : QUICK);
  let [html, held, peak] = ['', 0, 0];

  /** @type {(daemon: import('../daemon.js').Daemon, url: string) => Promise<void>} */
  async function tryAll(daemon, url) {
    await startCapped(daemon);
    for (const [index, [name, check]] of limits.entries()) {
      if (!daemon.isRunning) await startCapped(daemon);
      const client = await daemon.connect(`limit${index}`);
      /** @param {string} content */
      function open(content) {
        html = `<!doctype html>${content}`;
        return client.call('navigate', { url, waitUntil: 'load', snapshot: false });
      }
      const tried = check({ daemon, client, url, open }).then(
        () => [],
        (error) => [messageOf(error)],
      );
      const failures = (await within(TIME_CAP_S * 1000, tried)) ?? [`it took over ${TIME_CAP_S} s`];
      await client.attempt('session_close');
      client.close();
      const problems = [...failures, ...daemon.takeCrashes()];
      for (const problem of problems) findings.violation(plan, `${name}: ${problem}`);
      if (problems.length === 0) held++;
      if (daemon.isRunning) peak = Math.max(peak, memoryOf([daemon.pid], 'VmHWM'));
    }
  }

  await withSite(
    ({ pathname, searchParams }) => (pathname === '/bytes' ? 'x'.repeat(Number(searchParams.get('size'))) : html),
    ({ url }) => withDaemon((daemon) => tryAll(daemon, url)),
  );
  findings.figure('Limits that held', `${held} of ${limits.length}`);
  if (plan.scale < SLOW_FROM_SCALE)
    findings.figure(`Left out below scale ${SLOW_FROM_SCALE}`, Object.keys(SLOW).join('; '));
  findings.figure('Caps', `${MEMORY_CAP_MIB} MiB of data for the daemon; ${TIME_CAP_S} s for a limit`);
  findings.figure("The daemon's peak memory", `${Math.round(peak)} MB`);
}
