/** @import {PageName} from '../pages.js' */
/** @import {Row} from '../types.js' */
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { mustShow, required } from '../checks.js';
import { VIEWPORT } from '../chrome-wrapper.js';
import { changePage, openWithProbe } from '../probe.js';

/**
 * @param {PageName} page
 * @param {string} openingWords
 * @returns {Row}
 */
function readRow(page, openingWords) {
  return {
    name: `read as Markdown, ${page}`,
    unit: 'ms',
    // The MCP peers have no such tool.
    tools: ['tabd', 'agent-browser'],
    async measure(trial) {
      const driver = await trial.open(page);
      return trial.median(async (index) => {
        const change = `Edition${index}`;
        await driver.evaluate(`document.querySelector("main h1, [role=main] h1").append(" ${change} ")`);
        return mustShow(mustShow(await required(driver.read)(), openingWords), change).ms;
      });
    },
  };
}

/**
 * @param {PageName} page
 * @returns {Row}
 */
function screenshotRow(page) {
  return {
    name: `screenshot, ${page}`,
    unit: 'ms',
    async measure(trial) {
      const driver = await openWithProbe(trial, page);
      const path = join(trial.directory, 'screenshot.png');
      let previous = Buffer.alloc(0);
      return trial.median(async (index) => {
        await changePage(driver, index);
        await rm(path, { force: true });
        const { ms } = await driver.screenshot(path);
        const image = await readFile(path);
        mustBeViewportPng(image);
        if (image.equals(previous)) throw new Error('the screenshot does not show the change');
        previous = image;
        return ms;
      });
    },
  };
}

/** @param {Buffer} image */
function mustBeViewportPng(image) {
  if (image.toString('latin1', 1, 4) !== 'PNG') throw new Error('the screenshot is not a PNG');
  const [width, height] = [image.readUInt32BE(16), image.readUInt32BE(20)];
  if (width !== VIEWPORT.width || height !== VIEWPORT.height)
    throw new Error(`the screenshot is ${width}×${height}, not the viewport`);
}

export const readingRows = [
  readRow('medium', 'lightweight data interchange format'),
  readRow('large', 'contiguous growable array type'),
  screenshotRow('medium'),
  screenshotRow('large'),
];
