import { mustShow, required } from '../checks.js';
import { SMALL_PAGE_BUTTON } from '../pages.js';
import { memoryOf, processTree } from '../processes.js';
import { timesBetter } from '../targets.js';

const tools = ['tabd', 'agent-browser'];

const COUNT_VISITS = 'localStorage.visits = Number(localStorage.visits ?? 0) + 1';

/**
 * Opens a session, and checks that it shows the page and that its storage is its own.
 * @param {import('../types.js').Driver} driver
 * @param {number} index
 * @param {string} url
 */
async function openIsolated(driver, index, url) {
  const session = await required(driver.openIsolated)(`isolated${index}`, url);
  mustShow(await session.evaluate('document.body.innerText'), SMALL_PAGE_BUTTON);
  if ((await session.evaluate(COUNT_VISITS)).text.trim() !== '1')
    throw new Error('the session shares its storage with another');
  return session;
}

/** @type {import('../types.js').Row[]} */
export const sessionRows = [
  {
    name: 'second isolated session ready',
    unit: 'ms',
    tools,
    target: timesBetter(2),
    async measure(trial) {
      const driver = await trial.open('small');
      await driver.evaluate(COUNT_VISITS);
      return trial.median(async (index) => {
        const session = await openIsolated(driver, index, trial.urls.small);
        await session.close();
        return session.ms;
      });
    },
  },
  {
    name: 'ten isolated sessions, PSS with browsers',
    isAlone: true,
    unit: 'MB',
    tools,
    target: timesBetter(2),
    measure: (trial) =>
      trial.withFreshDriver(async (driver) => {
        for (let index = 0; index < 10; index++) await openIsolated(driver, index, trial.urls.small);
        return { value: memoryOf(processTree(await driver.serverPids()), 'Pss') };
      }),
  },
];
