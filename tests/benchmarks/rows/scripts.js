import { mustShow, required } from '../checks.js';
import { atMost } from '../targets.js';

/** @type {import('../types.js').Row[]} */
export const scriptRows = [
  {
    name: 'a script from start to result',
    unit: 'ms',
    tools: ['tabd'],
    target: atMost(5, 'ms'),
    async measure(trial) {
      const driver = await trial.open('small');
      return trial.median(async (index) => {
        const response = await required(driver.runScript)(`return 'ran ' + ${index}`);
        mustShow(response, `ran ${index}`);
        return response.ms;
      });
    },
  },
];
