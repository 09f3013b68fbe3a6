import assert from 'node:assert/strict';

/**
 * @typedef {object} Bench What a limit is tried with.
 * @property {import('../daemon.js').Daemon} daemon
 * @property {import('../client.js').Client} client On a session of its own.
 * @property {string} url The server's.
 * @property {(html: string) => Promise<any>} open
 */
/** @typedef {Record<string, (bench: Bench) => Promise<unknown>>} Limits Each throws unless its limit holds. */

/**
 * A call succeeds with its param at the limit, and one more is refused in words that give the limit.
 * @param {import('../client.js').Client} client
 * @param {string} method
 * @param {number} limit
 * @param {(size: number) => Record<string, unknown>} paramsOf
 */
export async function refusesPast(client, method, limit, paramsOf) {
  const result = await client.call(method, paramsOf(limit));
  assertRejection(await client.attempt(method, paramsOf(limit + 1)), limit);
  return result;
}

/** @type {(outcome: import('../client.js').Outcome, limit: number) => void} */
export function assertRejection({ kind, text }, limit) {
  const message = `past the limit, it answered ${kind}: ${text.slice(0, 200)}`;
  assert.ok(
    ['invalid_params', 'too_large'].includes(kind) && text.replaceAll(',', '').includes(String(limit)),
    message,
  );
}

/** @type {<Item>(length: number, make: (index: number) => Item) => Item[]} */
export const listOf = (length, make) => Array.from({ length }, (_, index) => make(index));
