// Tracks timers, animation frames and idle callbacks.

import { beginWork, endWork, isCausedByAction, isPending, isTracking, markAsBackground } from './activity.js';
import { NativeProxy, apply, getTime } from './natives.js';
import { observeCalls, wrapMethod } from './wrap.js';

const MAX_AWAITED_DELAY_MS = 1000;
const ANIMATION_INTERVAL_MS = 100;
const MAX_CHAINED_SLOW_TIMERS = 3;

let slowTimerCount = 0;
let lastBackgroundFrameTime = -Infinity;

export function resetTimerChain() {
  slowTimerCount = 0;
}

export const hasBackgroundFrames = () => getTime() - lastBackgroundFrameTime < ANIMATION_INTERVAL_MS;

/**
 * @param {string} name
 * @param {'timer' | 'frame' | 'idle'} kind The namespace of the ids: timeouts and intervals share one.
 */
function wrapScheduler(name, kind) {
  wrapMethod(window, name, (native, self, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const delay = (kind === 'timer' && typeof args[1] !== 'object' && Number(args[1])) || 0;
    const repeats = name === 'setInterval';
    const chainLength = slowTimerCount + (delay > ANIMATION_INTERVAL_MS ? 1 : 0);
    const isCaused = isCausedByAction();
    const isAwaited =
      isCaused && delay <= MAX_AWAITED_DELAY_MS / (repeats ? 2 : 1) && chainLength <= MAX_CHAINED_SLOW_TIMERS;
    if (kind === 'frame' && !isCaused) lastBackgroundFrameTime = getTime();
    args[0] = new NativeProxy(callback, {
      apply(target, receiver, values) {
        if (!isTracking() || !isPending(kind + id)) markAsBackground();
        else slowTimerCount = chainLength;
        if (isTracking() && (!repeats || delay > ANIMATION_INTERVAL_MS)) endWork(kind + id);
        return apply(target, receiver, values);
      },
    });
    const id = apply(native, self, args);
    if (isAwaited) beginWork(kind + id, kind === 'frame' ? 'an animation' : `a ${delay} ms timer`);
    return id;
  });
}

/** @type {(names: string[], kind: 'timer' | 'frame' | 'idle') => void} */
function observeCancellation(names, kind) {
  observeCalls(window, names, (_, [id]) => typeof id === 'number' && endWork(kind + id));
}

export function instrumentTimers() {
  wrapScheduler('setTimeout', 'timer');
  wrapScheduler('setInterval', 'timer');
  wrapScheduler('requestAnimationFrame', 'frame');
  wrapScheduler('requestIdleCallback', 'idle');
  observeCancellation(['clearTimeout', 'clearInterval'], 'timer');
  observeCancellation(['cancelAnimationFrame'], 'frame');
  observeCancellation(['cancelIdleCallback'], 'idle');
}
