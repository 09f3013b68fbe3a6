/**
 * Runs some work, and then stops what it started, last first, even if it fails.
 * @template T
 * @param {(defer: (stop: () => Promise<void>) => void) => Promise<T>} work
 */
export async function withCleanup(work) {
  /** @type {(() => Promise<void>)[]} */
  const stops = [];
  const stopAll = async () => {
    for (const stop of stops.splice(0).reverse()) await stop().catch(console.error);
  };
  // The daemon is detached, so a signal to this process would leave it running.
  const signals = /** @type {const} */ (['SIGINT', 'SIGTERM']);
  const interrupt = (/** @type {NodeJS.Signals} */ signal) =>
    (stopping ??= stopAll()).then(() => process.kill(process.pid, signal));
  /** @type {Promise<void> | undefined} */
  let stopping;
  for (const signal of signals) process.once(signal, interrupt);
  try {
    return await work((stop) => stops.push(stop));
  } finally {
    await (stopping ??= stopAll());
    for (const signal of signals) process.off(signal, interrupt);
  }
}
