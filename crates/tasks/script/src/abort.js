// The script's abort signal.

import { checkOptions } from './validation.js';

export function createAbortController() {
  /** @type {Set<any>} */
  const listeners = new Set();
  const signal = {
    aborted: false,
    /** @type {Error | undefined} */
    reason: undefined,
    /** @type {Function | null} */
    onabort: null,
    /** @type {(type: string, listener: unknown, options?: object | boolean) => void} */
    addEventListener(type, listener, options) {
      // These options have no effect on an event that fires once, on one target.
      if (typeof options === 'object')
        checkOptions('addEventListener', options, { once: true, capture: true, passive: true });
      if (type === 'abort') listeners.add(listener);
    },
    /** @type {(type: string, listener: unknown) => void} */
    removeEventListener: (type, listener) => void (type === 'abort' && listeners.delete(listener)),
    throwIfAborted() {
      if (signal.aborted) throw signal.reason;
    },
  };
  const abort = () => {
    signal.aborted = true;
    signal.reason = new DOMException('the script was stopped', 'AbortError');
    const event = { type: 'abort', target: signal };
    for (const listener of [signal.onabort, ...listeners]) {
      try {
        if (typeof listener === 'function') listener.call(signal, event);
        else listener?.handleEvent(event);
      } catch {
        // The caller has disconnected, and the remaining listeners must still run.
      }
    }
  };
  return { signal, abort };
}
