/** @import {PageName} from '../pages.js' */
/** @import {Trial} from '../trial.js' */
/** @import {Row, Target} from '../types.js' */
import { mustShow } from '../checks.js';
import { changePage, END_OF_PAGE, openWithProbe } from '../probe.js';
import { atMost, timesBetter } from '../targets.js';

/** @typedef {{name: string, method: "snapshot" | "snapshotAll", targets: Partial<Record<PageName, Target>>}} Look */

/** @type {PageName[]} */
const PAGES = ['small', 'medium', 'large', 'book', 'index'];

/** @type {Look[]} */
const LOOKS = [
  { name: 'snapshot', method: 'snapshot', targets: { medium: timesBetter(5), large: timesBetter(10) } },
  { name: 'snapshot --all', method: 'snapshotAll', targets: { medium: timesBetter(2), large: timesBetter(2) } },
];

/**
 * @param {Trial} trial
 * @param {Look} look
 * @param {PageName} page
 */
async function timeLook(trial, { method }, page) {
  const driver = await openWithProbe(trial, page);
  return trial.median(async (index) => {
    const change = await changePage(driver, index);
    const response = mustShow(await driver[method](), change);
    if (method === 'snapshotAll') mustShow(response, END_OF_PAGE);
    return response.ms;
  });
}

/**
 * @param {Look} look
 * @param {PageName} page
 * @returns {Row}
 */
function timeRow(look, page) {
  return {
    name: `${look.name}, ${page}`,
    unit: 'ms',
    target: look.targets[page],
    measure: (trial) => timeLook(trial, look, page),
  };
}

/**
 * @param {PageName} page
 * @returns {Row}
 */
function sizeRow(page) {
  return {
    name: `snapshot size, ${page}`,
    unit: 'bytes',
    target: atMost(6000, 'bytes'),
    async measure(trial) {
      const driver = await openWithProbe(trial, page);
      const change = await changePage(driver, 0);
      return { value: Buffer.byteLength(mustShow(await driver.snapshot(), change).text) };
    },
  };
}

/**
 * @param {Look} look
 * @returns {Row}
 */
function scalingRow(look) {
  return {
    name: `${look.name}, 160,000 elements against large`,
    unit: '×',
    tools: ['tabd'],
    target: atMost(10, '×'),
    async measure(trial) {
      const large = (await timeLook(trial, look, 'large')).value;
      const huge = (await timeLook(trial, look, 'huge')).value;
      return { value: huge / large, detail: `${huge.toFixed(0)} / ${large.toFixed(0)} ms` };
    },
  };
}

export const snapshotRows = [
  ...LOOKS.flatMap((look) => PAGES.map((page) => timeRow(look, page))),
  ...PAGES.map(sizeRow),
  ...LOOKS.map(scalingRow),
];
