import { TabdError } from './error.js';

export function createCancellationError(signal: AbortSignal): TabdError {
  return new TabdError('cancelled', 'the call was cancelled before it was sent', { cause: signal.reason });
}

/** Rejects when `signal` aborts. The operation continues, because other calls may depend on it. */
export function raceWithAbort<T>(begin: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return begin();
  if (signal.aborted) return Promise.reject(createCancellationError(signal));
  return new Promise((resolve, reject) => {
    const abort = () => reject(createCancellationError(signal));
    signal.addEventListener('abort', abort);
    begin()
      .finally(() => signal.removeEventListener('abort', abort))
      .then(resolve, reject);
  });
}
