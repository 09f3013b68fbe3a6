import { setTimeout as delay } from 'node:timers/promises';

/**
 * Creates a throttled job that never runs concurrently. Requests during a run share one further run.
 * A request's promise settles with a run that began after it.
 */
export function coalesce(job: () => Promise<void>, throttleMs: number): () => Promise<void> {
  let ready: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    if (!next) {
      next = ready.then(() => {
        next = undefined;
        return job();
      });
      ready = next.catch(() => {}).then(() => delay(throttleMs));
    }
    return next;
  };
}
