// Validates the arguments of built-in functions.

import { createError, throwUnsupported } from './errors.js';
import { inspectValue } from './inspect.js';

/** @type {(name: string, expected: string, value: unknown) => Error} */
export const createTypeError = (name, expected, value) =>
  createError('ERR_INVALID_ARG_TYPE', `\`${name}\` must be ${expected}, got ${inspectValue(value)}`, TypeError);

/** @type {(name: string, value: unknown) => string} */
export function checkString(name, value) {
  if (typeof value !== 'string') throw createTypeError(name, 'a string', value);
  return value;
}

/** @type {(name: string, value: number, minimum: number | bigint, maximum: number | bigint) => number} */
export function checkRange(name, value, minimum, maximum) {
  if (value >= minimum && value <= maximum) return value;
  throw createError('ERR_OUT_OF_RANGE', `\`${name}\` must be from ${minimum} to ${maximum}, got ${value}`, RangeError);
}

/**
 * Throws for any option that `supported` does not list. An entry is `true`, or the values that the option may have.
 * @type {(functionName: string, options: any, supported: Record<string, true | unknown[]>) => Record<string, any>}
 */
export function checkOptions(functionName, options, supported) {
  if (typeof options === 'string' && supported.encoding) options = { encoding: options };
  if (typeof (options ??= {}) !== 'object') throwUnsupported(`${functionName}: the argument ${inspectValue(options)}`);
  for (const [name, value] of Object.entries(options)) {
    const values = supported[name] ?? [];
    if (value === undefined || value === null || values === true || values.includes(value)) continue;
    throwUnsupported(`${functionName}: the option \`${name}: ${inspectValue(value)}\``);
  }
  return options;
}
