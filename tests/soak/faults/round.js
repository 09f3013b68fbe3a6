import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../../fixtures/wait-until.js';
import { Random } from '../random.js';

/** @typedef {import('../client.js').Client} Client */
/** @typedef {import('../client.js').Outcome} Outcome */

export const TIMEOUT_MS = 3000;
/** For the answer to travel on a busy machine. */
const GRACE_MS = 1000;
const LOG_TIMEOUT_MS = 2000;

/** One injected fault, with the checks that hold for every kind. */
export class Round {
  /** @type {string[]} */
  problems = [];
  /** @type {Outcome[]} */
  outcomes = [];

  /**
   * @param {number} seed
   * @param {object} stage
   * @param {import('../daemon.js').Daemon} stage.daemon
   * @param {Client} stage.client
   * @param {import('./shop.js').Shop} stage.shop
   * @param {import('../site.js').Site} stage.site
   * @param {import('./disk.js').Disk} stage.disk
   */
  constructor(seed, { daemon, client, shop, site, disk }) {
    this.seed = seed;
    this.random = new Random(seed);
    this.daemon = daemon;
    this.client = client;
    this.shop = shop;
    this.site = site;
    this.disk = disk;
    this.url = `${site.url}/?round=${seed}`;
  }

  /** @type {(holds: unknown, problem: string) => void} */
  demand(holds, problem) {
    if (!holds) this.problems.push(problem);
  }

  /** Opens the shop, and gives its Order button as an id or as a query. */
  async openShop() {
    const { elements } = await this.client.call('navigate', { url: this.url });
    return this.orderButtonAmong(elements);
  }

  /** @param {{id: number, text: string}[]} elements */
  orderButtonAmong(elements) {
    const button = elements.find(({ text }) => text === 'Order');
    if (!button) throw new Error('the snapshot lacks the Order button');
    return this.random.chance(0.5) ? button.id : 'Order';
  }

  /**
   * A call that the fault may make fail, but not late.
   * @type {(method: string, params?: object, client?: Client) => Promise<Outcome>}
   */
  async risk(method, params, client = this.client) {
    const outcome = await client.attempt(method, { timeoutMs: TIMEOUT_MS, ...params });
    this.outcomes.push(outcome);
    this.demand(outcome.lateMs <= GRACE_MS, `${method} outlived its deadline by ${Math.round(outcome.lateMs)} ms`);
    return outcome;
  }

  /**
   * Clicks Order, and strikes at a seeded moment: soon after asking, inside the page's listener, or as it settles.
   * @type {(element: number | string, strike: () => unknown, client?: Client) => Promise<Outcome>}
   */
  async orderAndStrike(element, strike, client) {
    /** @type {Promise<unknown> | undefined} */
    let struck;
    const strikeOnce = () => (struck ??= Promise.resolve().then(strike));
    const moment = this.random.pick(['early', 'listener', 'settling']);
    if (moment === 'listener') this.shop.duringOrder(this.seed, strikeOnce);
    else (moment === 'early' ? sleep(this.random.between(0, 20)) : this.shop.settling()).then(strikeOnce);
    const outcome = await this.risk('click', { element }, client);
    await strikeOnce();
    return outcome;
  }

  /**
   * Holds the answer to a click on Order against the server's log.
   * @param {Outcome} outcome
   * @param {'press' | 'order'} [proof] What a success must have left in the log.
   */
  async judgeOrder({ kind, text }, proof = 'order') {
    // A page that another process has replaced still works through the input that it was sent.
    const isProved = () => this.shop.count(this.seed, proof) > 0;
    if (kind === 'ok') await waitUntil('the log has it', isProved, LOG_TIMEOUT_MS).catch(() => {});
    const [orders, summary] = [
      this.shop.count(this.seed, 'order'),
      `${kind}: ${text.split('\n').slice(0, 2).join(' ')}`,
    ];
    this.demand(this.shop.count(this.seed, 'decoy') === 0, `the press reached the decoy; ${summary}`);
    this.demand(kind !== 'ok' || isProved(), `false success; ${summary}`);
    this.demand(orders === 0 || !/nothing was clicked/.test(text), `false failure; ${summary}`);
  }

  /** After any fault, the session works again. */
  async proveRecovery() {
    const round = `${this.seed}-after`;
    await this.client.call('navigate', { url: `${this.site.url}/?round=${round}`, snapshot: false });
    await this.client.call('click', { element: 'Cancel' });
    this.demand(this.shop.count(round, 'decoy') === 1, 'a click after the fault did not arrive once');
  }
}
