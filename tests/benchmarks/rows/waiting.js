import { required } from '../checks.js';
import { openWithProbe, renameProbeScript } from '../probe.js';
import { atMost } from '../targets.js';

/**
 * @param {import('../pages.js').PageName} page
 * @returns {import('../types.js').Row}
 */
function latencyRow(page) {
  return {
    name: `wait latency after the condition, ${page}`,
    unit: 'ms',
    tools: ['tabd'],
    target: atMost(20, 'ms'),
    async measure(trial) {
      const driver = await openWithProbe(trial, page);
      return trial.median(async (index) => {
        const name = `Arrival ${index}`;
        // The delay varies so that it cannot fall into step with a poll.
        const delayMs = 400 + ((index * 37) % 100);
        await driver.evaluate(
          `setTimeout(() => { ${renameProbeScript(name)}; window.changedAt = Date.now(); }, ${delayMs})`,
        );
        const { ms, endedAt } = await required(driver.waitFor)(`role=button text='${name}'`);
        const changedAt = Number((await driver.evaluate('window.changedAt')).text);
        const startedAt = endedAt - ms;
        if (!(startedAt < changedAt && changedAt <= endedAt))
          throw new Error('the condition did not come true during the wait');
        return endedAt - changedAt;
      });
    },
  };
}

export const waitingRows = [latencyRow('small'), latencyRow('large')];
