// `URL` and `URLSearchParams`.

import { createError } from './errors.js';
import { inspectValue } from './inspect.js';

/** Corrects where the native `URL` and `URLSearchParams` differ from Node's. */
export function patchUrlClasses() {
  /** @param {unknown[]} args */
  const stringifyArguments = ([url, base]) => (base === undefined ? [String(url)] : [String(url), String(base)]);
  globalThis.URL = new Proxy(URL, {
    construct(target, args, newTarget) {
      try {
        return Reflect.construct(target, stringifyArguments(args), newTarget);
      } catch {
        throw createError('ERR_INVALID_URL', `invalid URL ${inspectValue(String(args[0]))}`, TypeError);
      }
    },
  });
  for (const name of /** @type {const} */ (['canParse', 'parse'])) {
    const method = URL[name];
    URL[name] = (/** @type {unknown[]} */ ...args) => Reflect.apply(method, URL, stringifyArguments(args));
  }
  for (const name of /** @type {const} */ (['keys', 'values'])) {
    const method = URLSearchParams.prototype[name];
    URLSearchParams.prototype[name] = function () {
      return [...method.call(this)].values();
    };
  }
}
