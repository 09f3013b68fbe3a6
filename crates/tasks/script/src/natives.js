// The interface to the engine's native functions.

/**
 * @typedef {object} Natives
 * @property {(operation: string, json: string) => string} now
 * @property {(id: number, operation: string, json: string) => void} send
 * @property {(source: string, filename: string) => any} compile
 */

/** @typedef {(operation: string, request: unknown) => any} NativeCall */

/** @typedef {(operation: string, request: unknown, callSiteError?: Error) => Promise<any>} AsyncCall */

/** @param {unknown} value */
export const serializeJson = (value) =>
  JSON.stringify(value, (_, child) =>
    typeof child === 'string' ? child.toWellFormed() : typeof child === 'bigint' ? String(child) : child,
  ) ?? 'null';

/**
 * Returns the response's value, or throws its error as `callSiteError`, which has the caller's stack.
 * @type {(json: string, callSiteError: Error) => any}
 */
export function unwrapResponse(json, callSiteError) {
  const { value, error } = JSON.parse(json);
  if (error) throw Object.assign(callSiteError, error);
  return value;
}
