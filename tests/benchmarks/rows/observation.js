import { mustShow, required } from '../checks.js';
import { againstOthers } from '../targets.js';

// Lets one page finish painting before the next load is timed.
const STATE_AFTER_PAINT = `((state) => new Promise((resolve) => requestAnimationFrame(() => requestIdleCallback(() => resolve(state)))))(
  location.search + " " + document.readyState + " " + document.title)`;

/** @type {import('../types.js').Row[]} */
export const observationRows = [
  {
    name: 'load while observed, medium',
    unit: 'ms',
    tools: ['tabd', 'bare-cdp'],
    target: againstOthers('within 10%', (ours, bare) => ours <= bare * 1.1),
    measure: (trial) =>
      trial.withFreshDriver((driver) =>
        trial.median(async (index) => {
          // A new URL each time, since the same one would be a reload.
          const { ms } = await required(driver.load)(`${trial.urls.medium}?visit=${index}`);
          mustShow(await driver.evaluate(STATE_AFTER_PAINT), `?visit=${index} complete json`);
          return ms;
        }, 4),
      ),
  },
];
