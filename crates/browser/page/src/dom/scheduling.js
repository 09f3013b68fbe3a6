// Waits for tasks and animation frames.

const FRAME_FALLBACK_MS = 100;
/** @type {MessageChannel | undefined} */
let taskChannel;

/** Lets the tasks that are already queued run. */
export function waitForTask() {
  const channel = (taskChannel ??= new MessageChannel());
  return new Promise((resolve) => {
    channel.port1.addEventListener('message', resolve, { once: true });
    channel.port1.start();
    channel.port2.postMessage(0);
  });
}

/** A hidden tab runs no animation frames, hence the timer. */
export function waitForFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, FRAME_FALLBACK_MS);
  });
}

/**
 * @param {number} milliseconds
 * @param {(done: () => void) => unknown} start
 * @returns {Promise<void>}
 */
export function waitWithTimeout(milliseconds, start) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds);
    start(() => (clearTimeout(timer), resolve()));
  });
}
