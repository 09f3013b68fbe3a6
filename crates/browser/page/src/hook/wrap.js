// Wraps native functions in proxies, which keep their name, length and native `toString` result.

import { NativeProxy, apply } from './natives.js';

/** @type {(owner: any, name: string, trap: (native: Function, self: any, args: any[]) => unknown) => void} */
export function wrapMethod(owner, name, trap) {
  if (typeof owner?.[name] === 'function') owner[name] = new NativeProxy(owner[name], { apply: trap });
}

/** @type {(owner: any, names: string[], onReturn: (self: any, args: any[], result: any) => void) => void} */
export function observeCalls(owner, names, onReturn) {
  for (const name of names) {
    wrapMethod(owner, name, (native, self, args) => {
      const result = apply(native, self, args);
      onReturn(self, args, result);
      return result;
    });
  }
}
