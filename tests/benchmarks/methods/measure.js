/** @import {Trial} from '../trial.js' */
/** @import {Answer, Driver} from '../types.js' */
/** @import {Aside, Line, Lines, PerSample, Sample} from './types.js' */
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../../fixtures/wait-until.js';
import { refIn, required } from '../checks.js';
import { withDeadline } from '../deadline.js';
import { INJECT, resetScript, writeFixtureFiles } from './fixture.js';
import { startSpareBrowser } from './spare-browser.js';

/** Over a thousand cells must fit in minutes. */
export const CELL_BUDGET_MS = 1000;

const PENDING_HEAD_START_MS = 250;

/** @type {Record<string, 'agent' | 'playwright' | 'devtools' | 'floor' | undefined>} */
const PEER_KEYS = {
  'agent-browser': 'agent',
  'playwright-mcp': 'playwright',
  'chrome-devtools-mcp': 'devtools',
  'bare-cdp': 'floor',
};

/**
 * The instances whose page has been prepared, with its snapshot if they need references.
 * @type {WeakMap<Driver, Answer | undefined>}
 */
const snapshots = new WeakMap();

let samplesTaken = 0;

/**
 * @param {string} tool
 * @param {Partial<Line>} line
 */
export function takesPart(tool, line) {
  const key = PEER_KEYS[tool];
  return key ? key in line : 'tabd' in line && !line.notThrough?.some((name) => name === tool);
}

/**
 * @param {Trial} trial
 * @param {Lines} lines
 * @param {string} method
 * @param {string} url
 */
export async function measureLine(trial, lines, method, url) {
  const measure = (/** @type {Driver} */ driver) => new Cell(trial, driver, lines, url).measure(method);
  return lines[method].alone ? trial.withFreshDriver(measure) : measure(await trial.driver());
}

/** The samples of one method through one tool. */
class Cell {
  #trial;
  #driver;
  #lines;
  #sample;
  /** @type {Record<string, string>} */
  #answers = {};

  /**
   * @param {Trial} trial
   * @param {Driver} driver
   * @param {Lines} lines
   * @param {string} url
   */
  constructor(trial, driver, lines, url) {
    this.#trial = trial;
    this.#driver = driver;
    this.#lines = lines;
    this.#sample = /** @type {Sample} */ ({
      n: 0,
      word: 'first',
      url,
      freshUrl: `${url}?visit=first`,
      file: (name) => join(trial.directory, name),
      from: (method, pattern) => {
        const found = pattern.exec(this.#answers[method])?.[1];
        if (found === undefined) throw new Error(`no ${pattern} in the answer of ${method}: ${this.#answers[method]}`);
        return found;
      },
      ref: (label) => refIn(driver, required(snapshots.get(driver)), `\\w+ "${label}"`),
      ports: [0],
      pendingId: 0,
    });
  }

  /** @param {string} method */
  async measure(method) {
    const line = this.#lines[method];
    await this.#preparePage();
    const spares = [];
    try {
      while (line.spareBrowsers && spares.length < 2)
        spares.push(await startSpareBrowser(this.#trial.chrome, this.#trial.directory, this.#sample.url));
      this.#sample.ports = spares.map(({ port }) => port);
      await this.#sendAll(line.first);
      return await this.#trial.median(() => this.#takeSample(method), 1, CELL_BUDGET_MS);
    } finally {
      for (const spare of spares) await spare.stop();
    }
  }

  /** Keeps the page that the last row left, if it can: loading costs more than most rows do. */
  async #preparePage() {
    const { url } = this.#sample;
    await writeFixtureFiles(this.#trial.directory, url);
    if (snapshots.has(this.#driver) && (await this.#holds(`location.href === "${url}" && window.bench`))) return;
    await this.#driver.open(url);
    await this.#driver.evaluate(INJECT);
    const needsRefs = ['chrome-devtools-mcp', 'playwright-mcp'].includes(this.#trial.toolName);
    snapshots.set(this.#driver, needsRefs ? await this.#driver.snapshot() : undefined);
  }

  /** @param {string} method */
  async #takeSample(method) {
    const line = this.#lines[method];
    const sample = this.#sample;
    sample.n = ++samplesTaken;
    sample.word = `sample${sample.n}x`;
    sample.freshUrl = `${sample.url}?visit=${sample.word}`;

    if (line.writes) await rm(sample.file(line.writes[0]), { force: true });
    await this.#driver.evaluate(
      `(async () => { ${resetScript(sample.word)}; await (${this.#resolve(line.arrange)}); return 1 })()`,
    );
    await this.#sendAll(line.before);
    if (line.pauseMs) await sleep(line.pauseMs);
    const pending = line.pending && (await this.#begin(...line.pending));

    const { ms } = await this.#send(method);

    if (pending) await withDeadline('the pending call', pending.ended);
    await this.#check(method);
    await this.#sendAll(line.after);
    return ms;
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  async #begin(method, params) {
    const { id, answer: response } = required(this.#driver.begin)(method, params);
    this.#sample.pendingId = id;
    const ended = response.then(
      () => 'answered',
      (error) => `failed: ${error.message}`,
    );
    const early = await Promise.race([ended, sleep(PENDING_HEAD_START_MS)]);
    if (early) throw new Error(`${method} did not wait, but ${early}`);
    return { ended };
  }

  /** @param {string} method */
  async #check(method) {
    const { askedOf, shows, lacks, holds, writes } = this.#lines[method];
    if (askedOf) await this.#send(askedOf);
    const text = this.#answers[askedOf ?? method];
    const expected = this.#resolve(shows) ?? '';
    if (typeof expected === 'string' ? !text.includes(expected) : !expected.test(text))
      throw new Error(`expected ${expected} in: ${text.slice(0, 300)}`);
    if (lacks && text.includes(this.#resolve(lacks)))
      throw new Error(`still ${this.#resolve(lacks)} in: ${text.slice(0, 300)}`);
    if (holds) {
      const condition = this.#resolve(holds);
      // Some tools answer before the page has done what they asked, and are timed as they answer.
      await waitUntil(
        `${condition} holds, after: ${text.slice(0, 200)}`,
        () => this.#holds(condition).catch(() => false),
        3000,
      );
    }
    if (writes && !(await this.#written(method, writes[0])).includes(this.#resolve(writes[1])))
      throw new Error(`${writes[0]} lacks ${this.#resolve(writes[1])}, after: ${text.slice(0, 200)}`);
  }

  /**
   * @param {string} method
   * @param {string} file
   */
  async #written(method, file) {
    const response = this.#answers[method];
    if (this.#trial.toolName === 'bare-cdp') return atob(JSON.parse(response)[0].data);
    if (this.#trial.toolName === 'playwright-mcp' && this.#lines[method].playwrightPrints) return response;
    return readFile(this.#sample.file(file), 'latin1');
  }

  /** @param {string} condition */
  async #holds(condition) {
    return (await this.#driver.evaluate(`(async () => (await (${condition})) ? "it holds" : "no")()`)).text.includes(
      'it holds',
    );
  }

  /** @param {Aside[]} [asides] */
  async #sendAll(asides = []) {
    for (const aside of asides) {
      if (takesPart(this.#trial.toolName, typeof aside === 'string' ? this.#lines[aside] : aside))
        await this.#send(aside);
    }
  }

  /** @param {Aside} call */
  async #send(call) {
    const line = typeof call === 'string' ? this.#lines[call] : call;
    const key = PEER_KEYS[this.#trial.toolName];
    const request = this.#resolve(/** @type {unknown} */ (line[key ?? 'tabd']));
    const response = await this.#driver.send(key ? request : [call, request]);
    if (typeof call === 'string') this.#answers[call] = response.text;
    return response;
  }

  /**
   * @template Value
   * @param {PerSample<Value>} value
   * @returns {Value}
   */
  #resolve(value) {
    return value instanceof Function ? value(this.#sample) : value;
  }
}
