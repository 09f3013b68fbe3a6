/** @import {Driver, Figure, Tool} from './types.js' */
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { waitUntil } from '../fixtures/wait-until.js';
import { isRunning, processTree, waitUntilMachineIsIdle } from './processes.js';

export const FEWEST_SAMPLES = 3;

/** One tool's turn at the rows. It keeps at most one instance of the tool running. */
export class Trial {
  #tool;
  #setup;
  /** @type {Map<string, Promise<any>>} */
  #remembered = new Map();
  /** @type {Driver | undefined} */
  #driver;

  /** The running instance's own directory, in which it may write files. */
  directory = '';

  /**
   * @param {Tool} tool
   * @param {{chrome: string, scratch: string, runs: number, everyFeature: boolean, urls: import('./pages.js').PageUrls}} setup
   */
  constructor(tool, setup) {
    this.#tool = tool;
    this.#setup = setup;
    this.toolName = tool.name;
    this.chrome = setup.chrome;
    this.urls = setup.urls;
  }

  /** The instance that rows share, as the last row left it. */
  async driver() {
    return this.#driver ?? this.#start();
  }

  /**
   * The instance that rows share, showing a newly loaded page.
   * @param {import('./pages.js').PageName} page
   */
  async open(page) {
    const driver = await this.driver();
    await driver.open(this.urls[page]);
    return driver;
  }

  /**
   * Lends an instance that has done nothing yet, and stops it afterwards.
   * @template Result
   * @param {(driver: Driver) => Promise<Result>} use
   */
  async withFreshDriver(use) {
    await this.stop();
    const result = await use(await this.#start());
    await this.stop();
    return result;
  }

  /**
   * Measures once for all the rows that ask by the same key.
   * @template Result
   * @param {string} key
   * @param {() => Promise<Result>} measure
   * @returns {Promise<Result>}
   */
  once(key, measure) {
    const result = this.#remembered.get(key) ?? measure();
    this.#remembered.set(key, result);
    return result;
  }

  /**
   * Takes samples one after another. The first only warms up, and the rest wait until the browser has finished starting.
   * @param {(index: number) => Promise<number>} sample
   * @param {number} [runsFactor] More samples, for a figure that is small and noisy.
   * @param {number} [budgetMs] Once the samples have taken this long, with their set-up, three are enough.
   * @returns {Promise<Figure>}
   */
  async median(sample, runsFactor = 1, budgetMs = Infinity) {
    await sample(0);
    await waitUntilMachineIsIdle();
    const values = [];
    const deadline = performance.now() + budgetMs;
    for (let index = 1; index <= this.#setup.runs * runsFactor; index++) {
      values.push(await sample(index));
      if (index >= FEWEST_SAMPLES && performance.now() > deadline) break;
    }
    values.sort((a, b) => a - b);
    const middle = (values.length - 1) / 2;
    return { value: (values[Math.floor(middle)] + values[Math.ceil(middle)]) / 2 };
  }

  /** Waits for the browser to go too, so that it takes no time from the next measurement. */
  async stop() {
    const driver = this.#driver;
    if (!driver) return;
    this.#driver = undefined;
    const processes = processTree(await driver.serverPids().catch(() => []));
    await driver.stop();
    await waitUntil(`the processes of ${this.#tool.name} have ended`, () => !processes.some(isRunning));
  }

  async #start() {
    this.directory = await mkdtemp(join(this.#setup.scratch, 'tool-'));
    this.#driver = await this.#tool.start({
      chrome: this.chrome,
      directory: this.directory,
      everyFeature: this.#setup.everyFeature,
    });
    return this.#driver;
  }
}
