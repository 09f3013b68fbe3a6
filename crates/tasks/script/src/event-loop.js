// Timers, asynchronous operations and the end of a script.

import { formatValues } from './inspect.js';
import { serializeJson, unwrapResponse } from './natives.js';
import { createTypeError } from './validation.js';

/** @import { AsyncCall, Natives } from './natives.js' */

/** @typedef {{onResponse: (json: string) => void, isTimer: boolean, isReferenced: boolean}} PendingOperation */

const MAX_TIMER_DELAY_MS = 2 ** 31 - 1;

/** @param {any} error */
function formatError(error) {
  if (error === null) return 'the script ran out of memory, or threw null';
  const frames = String(error?.stack ?? '')
    .split('\n')
    .filter((line) => line.trim() && !/<tabd>|\(native\)/.test(line));
  return [formatValues(error), ...frames.slice(0, 10), ...(error?.hint ? [`hint: ${error.hint}`] : [])].join('\n');
}

/**
 * Tracks pending operations and rejections, and decides when the script ends.
 * @param {Natives} natives
 */
export function createEventLoop(natives) {
  /** @type {Map<number, PendingOperation>} */
  const pendingOperations = new Map();
  /** @type {Map<Promise<unknown>, unknown>} */
  const unhandledRejections = new Map();
  let lastId = 0;
  /** @type {{json: string, waitsForTimers: boolean} | undefined} */
  let bodyResult;
  /** @type {'return' | 'throw' | undefined} */
  let outcome;
  /** @type {(operation: 'return' | 'throw', json: string) => void} */
  const endScript = (operation, json) => {
    if (!outcome) natives.send(0, (outcome = operation), json);
  };
  /** @param {unknown} error */
  const failScript = (error) => endScript('throw', serializeJson(formatError(error)));
  /** @type {(operation: string, request: unknown, onResponse: (json: string) => void) => [number, PendingOperation]} */
  const startOperation = (operation, request, onResponse) => {
    const pending = { onResponse, isTimer: operation === 'sleep', isReferenced: true };
    natives.send(++lastId, operation, serializeJson(request));
    pendingOperations.set(lastId, pending);
    return [lastId, pending];
  };
  return {
    hasSucceeded: () => outcome === 'return',
    /** @param {() => Promise<unknown>} body */
    async runBody(body) {
      try {
        const value = await body();
        bodyResult = { json: serializeJson(value), waitsForTimers: value === undefined };
      } catch (error) {
        failScript(error);
      }
    },
    /** @type {AsyncCall} */
    callAsync: (operation, request, callSiteError = new Error()) =>
      new Promise((resolve) => startOperation(operation, request, resolve)).then((json) =>
        unwrapResponse(json, callSiteError),
      ),
    /** @type {(callback: Function, delay?: number, ...args: unknown[]) => object} */
    setTimeout(callback, delay, ...args) {
      if (typeof callback !== 'function') throw createTypeError('callback', 'a function', callback);
      const delayMs = Number(delay) >= 1 && Number(delay) <= MAX_TIMER_DELAY_MS ? Number(delay) : 1;
      const [id, pending] = startOperation('sleep', delayMs, () => callback.apply(timer, args));
      /** @type {object} */
      const timer = {
        ref: () => ((pending.isReferenced = true), timer),
        unref: () => ((pending.isReferenced = false), timer),
        hasRef: () => pending.isReferenced,
        [Symbol.toPrimitive]: () => id,
      };
      return timer;
    },
    /** @param {unknown} timer */
    clearTimeout(timer) {
      if (pendingOperations.get(Number(timer))?.isTimer) pendingOperations.delete(Number(timer));
    },
    /** @type {(promise: Promise<unknown>, reason: unknown, isHandled: boolean) => void} */
    trackRejection(promise, reason, isHandled) {
      if (isHandled) unhandledRejections.delete(promise);
      else unhandledRejections.set(promise, reason);
    },
    /** @type {(id: number, json: string) => void} */
    settleOperation(id, json) {
      const pending = pendingOperations.get(id);
      pendingOperations.delete(id);
      try {
        if (!outcome) pending?.onResponse(json);
      } catch (error) {
        failScript(error);
      }
    },
    /** Runs each time the job queue has drained. */
    endIfIdle() {
      for (const reason of unhandledRejections.values()) return failScript(reason);
      for (const { isTimer, isReferenced } of pendingOperations.values()) {
        if (!isTimer || (isReferenced && (bodyResult?.waitsForTimers ?? true))) return;
      }
      if (bodyResult) endScript('return', bodyResult.json);
      else failScript('the script waits for a promise that nothing can settle');
    },
  };
}
