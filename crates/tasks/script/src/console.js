// A subset of `console`.

import { throwUnsupported } from './errors.js';
import { formatValues } from './inspect.js';

/** @param {(line: string) => void} writeLine */
export function createConsole(writeLine) {
  const log = (/** @type {unknown[]} */ ...values) => writeLine(formatValues(...values));
  /** @type {Record<string, Function>} */
  const methods = { log, info: log, warn: log, error: log, debug: log };
  for (const name of 'assert count dir group groupEnd table time timeEnd trace'.split(' ')) {
    methods[name] = () => throwUnsupported(`console.${name}`);
  }
  return methods;
}
