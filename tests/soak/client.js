import { once } from 'node:events';
import { createConnection } from 'node:net';
import { RpcConnection, RpcError } from '../fixtures/json-rpc.js';

const DEFAULT_TIMEOUT_MS = 30_000;
/** How long after its deadline a call counts as hung, so that the soak itself ends. */
const HANG_MS = 10_000;

/**
 * @typedef {object} Outcome
 * @property {string} kind `ok`, the error's kind, `disconnected` or `hung`.
 * @property {string} text
 * @property {any} [result]
 * @property {any} [evidence] The error's data.
 * @property {number} lateMs How long after its deadline the call ended; negative if before.
 */

/** @param {string} socketPath */
export async function openSocket(socketPath) {
  const socket = createConnection(socketPath);
  await once(socket, 'connect');
  // A daemon that is killed resets its connections, and readers learn of that by `close`.
  return socket.on('error', () => {});
}

/**
 * The promise's value, or undefined if it takes too long.
 * @type {<Value>(ms: number, promise: Promise<Value>) => Promise<Value | undefined>}
 */
export function within(ms, promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** One connection, whose calls go to one session and always end. */
export class Client {
  /**
   * @param {import('node:net').Socket} socket
   * @param {string} [session]
   */
  constructor(socket, session) {
    this.socket = socket;
    this.session = session;
    this.rpc = new RpcConnection(socket, socket);
  }

  /**
   * @param {string} method Without `browser_`.
   * @param {Record<string, any>} [params]
   * @returns {Promise<Outcome>}
   */
  async attempt(method, params = {}) {
    const timeoutMs = params.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const deadline = performance.now() + timeoutMs;
    const common = method === 'hello' ? {} : { session: this.session };
    const response = this.rpc.call(`browser_${method}`, { ...common, ...params }).then(
      (result) => ({ kind: 'ok', text: result.text, result }),
      (error) => ({
        kind: error instanceof RpcError ? String(error.data?.kind) : 'disconnected',
        text: error.message,
        evidence: error.data,
      }),
    );
    const outcome = (await within(timeoutMs + HANG_MS, response)) ?? { kind: 'hung', text: 'no answer came' };
    return { ...outcome, lateMs: performance.now() - deadline };
  }

  /**
   * The result of a call that must succeed.
   * @param {string} method
   * @param {Record<string, any>} [params]
   */
  async call(method, params) {
    const { kind, text, result } = await this.attempt(method, params);
    if (kind !== 'ok') throw new Error(`${method} failed as ${kind}: ${text}`);
    return result;
  }

  /** @param {string} expression */
  async evaluate(expression) {
    return (await this.call('execute_js', { expression })).value;
  }

  close() {
    this.socket.destroy();
  }
}
