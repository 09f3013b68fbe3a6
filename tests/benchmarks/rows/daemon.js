import { mustShow } from '../checks.js';
import { SMALL_PAGE_BUTTON } from '../pages.js';
import { memoryOf } from '../processes.js';
import { againstOthers, atMost } from '../targets.js';

/** @type {import('../types.js').Row[]} */
export const daemonRows = [
  {
    name: 'warm `eval 1+1`',
    unit: 'ms',
    // Nearly all of this is the start of a process, which an MCP call does not have.
    tools: ['tabd', 'agent-browser'],
    target: againstOthers('no slower', (ours, bestOther) => ours <= bestOther),
    async measure(trial) {
      const driver = await trial.open('small');
      return trial.median(async () => {
        const { text, ms } = await driver.evaluate('1+1');
        if (text.trim() !== '2') throw new Error(`1+1 gave ${text}`);
        return ms;
      }, 10);
    },
  },
  {
    name: 'cold first page',
    isAlone: true,
    unit: 'ms',
    target: againstOthers('faster', (ours, bestOther) => ours < bestOther),
    measure: (trial) =>
      trial.median(() =>
        trial.withFreshDriver(
          async (driver) => mustShow(await driver.openAndSnapshot(trial.urls.small), SMALL_PAGE_BUTTON).ms,
        ),
      ),
  },
  {
    name: 'idle daemon RSS, one page open',
    unit: 'MB',
    target: atMost(15, 'MB'),
    measure: (trial) =>
      trial.withFreshDriver(async (driver) => {
        mustShow(await driver.openAndSnapshot(trial.urls.small), SMALL_PAGE_BUTTON);
        return { value: memoryOf(await driver.serverPids(), 'VmRSS') };
      }),
  },
  {
    name: 'peak daemon RSS, large page seen whole',
    unit: 'MB',
    target: atMost(40, 'MB'),
    measure: (trial) =>
      trial.withFreshDriver(async (driver) => {
        await driver.open(trial.urls.large);
        mustShow(await driver.snapshotAll(), 'with_capacity');
        return { value: memoryOf(await driver.serverPids(), 'VmHWM') };
      }),
  },
];
