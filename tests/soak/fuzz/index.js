// Feeds damaged input to each of tabd's parsers, through the real binary.
import { withDaemon } from '../daemon.js';
import { messageOf, Tally } from '../findings.js';
import { seedsOf } from '../options.js';
import { Random } from '../random.js';
import { fuzzEnvelopes } from './envelopes.js';
import { fuzzFraming } from './framing.js';
import { fuzzQueries } from './queries.js';
import { fuzzTaskFiles } from './task-files.js';

const ROUNDS = 100;
const MEMORY_CAP_BYTES = 1 << 30;
const SHOWN_BYTES = 200;
const TARGETS = {
  Queries: fuzzQueries,
  'Task files': fuzzTaskFiles,
  Lines: fuzzFraming,
  'CDP messages': fuzzEnvelopes,
};

/** @type {(plan: import('../options.js').Plan, findings: import('../findings.js').Findings) => Promise<void>} */
export async function soak(plan, findings) {
  for (const [name, fuzz] of Object.entries(TARGETS)) {
    const responses = new Tally();
    await withDaemon(async (daemon) => {
      for (const seed of seedsOf(plan, ROUNDS)) {
        await daemon.start();
        // A browser would inherit the cap, and only the queries need one.
        if (fuzz !== fuzzQueries) await daemon.limit('data', MEMORY_CAP_BYTES);
        const report = (/** @type {string} */ problem) => findings.violation(seed, `${name}: ${problem}`);
        await fuzz({
          random: new Random(seed),
          daemon,
          count: (response) => responses.add(response),
          complain(problem, input) {
            // Every input after a crash would fail too.
            if (!daemon.isRunning) throw new Error(`${problem}, at ${excerptOf(input)}`);
            report(`${problem}, at ${excerptOf(input)}`);
          },
        }).catch((error) => report(messageOf(error)));
        daemon.takeCrashes().forEach(report);
      }
    });
    findings.figure(name, `${responses.total.toLocaleString('en')}: ${responses}`);
  }
}

/** @param {Buffer | string} input */
const excerptOf = (input) => JSON.stringify(input.toString().slice(0, SHOWN_BYTES));
