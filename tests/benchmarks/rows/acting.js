/** @import {Row} from '../types.js' */
import { mustShow, refIn } from '../checks.js';
import { FORM_FIELDS } from '../pages.js';
import { openWithProbe, PROBE_BUTTON, textAfterPresses } from '../probe.js';
import { timesBetter } from '../targets.js';

/**
 * @param {import('../trial.js').Trial} trial
 * @param {import('../pages.js').PageName} page
 */
export function timeClick(trial, page) {
  return trial.once(`click, ${page}`, async () => {
    const driver = await openWithProbe(trial, page);
    const ref = refIn(driver, await driver.snapshot(), PROBE_BUTTON);
    return trial.median(async (index) => mustShow(await driver.clickAndSnapshot(ref), textAfterPresses(index + 1)).ms);
  });
}

/**
 * @param {import('../pages.js').PageName} page
 * @param {number} factor
 * @returns {Row}
 */
function clickRow(page, factor) {
  return {
    name: `click and learn what changed, ${page}`,
    unit: 'ms',
    target: timesBetter(factor),
    measure: (trial) => timeClick(trial, page),
  };
}

/** @type {Row} */
const fillFormRow = {
  name: 'fill a ten-field form',
  unit: 'ms',
  target: timesBetter(2),
  async measure(trial) {
    const driver = await trial.open('form');
    const snapshot = await driver.snapshot();
    // A label's trailing space stays in the name that Chrome computes.
    const refs = FORM_FIELDS.map((name) => refIn(driver, snapshot, `textbox "${name} ?"`));
    return trial.median(async (index) => {
      await driver.evaluate('document.forms[0].reset()');
      const fields = refs.map((ref, position) => ({ ref, value: `${FORM_FIELDS[position]} ${index}` }));
      const { ms } = await driver.fillForm(fields);
      const values = await driver.evaluate('[...document.forms[0].elements].map((field) => field.value).join()');
      mustShow(values, fields.map(({ value }) => value).join());
      return ms;
    });
  },
};

export const actingRows = [clickRow('small', 2), clickRow('medium', 10), clickRow('large', 20), fillFormRow];
