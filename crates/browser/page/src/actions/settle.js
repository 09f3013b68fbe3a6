// Waits for the work that an action caused in this document.

import { isControl } from '../aria/roles.js';
import { getActivity } from '../bridge/hook-client.js';
import { waitForFrame, waitForTask, waitWithTimeout } from '../dom/scheduling.js';
import { GEOMETRY_PROPERTY, listAnimatedProperties } from '../layout/animations.js';
import { getActionChanges } from '../tracking/action-changes.js';
import { RECENT_MOVE_MS, getContinuousScrollTime, getScrollYAtLastEvent } from '../tracking/motion.js';

/** @import { ReadonlyActionChanges } from '../tracking/action-changes.js' */

const MAX_AWAITED_ANIMATION_MS = 1500;
const VISIBILITY_PROPERTY = /^(opacity|visibility|display|clipPath|gridTemplate)/;
let lastEventCount = 0;

/** Whether the action's work is pending, or has progressed since the previous call. */
export function isBusy() {
  const { pending, eventCount } = getActivity();
  const hasProgressed = eventCount !== lastEventCount;
  lastEventCount = eventCount;
  return pending.length > 0 || hasProgressed;
}

/**
 * The new, finite animations that show, hide or move content. Ripples and color changes are excluded.
 * @param {ReadonlyActionChanges} changes
 */
function listContentAnimations(changes) {
  return document.getAnimations().filter((animation) => {
    const { effect, playState } = animation;
    if (changes.animations.has(animation) || playState !== 'running' || !(effect instanceof KeyframeEffect))
      return false;
    const { target, pseudoElement } = effect;
    if (!target || Number(effect.getComputedTiming().endTime) > MAX_AWAITED_ANIMATION_MS) return false;
    if (pseudoElement) return pseudoElement.startsWith('::view-transition');
    const isLayer = () => Boolean(target.textContent?.trim()) || target.clientWidth * target.clientHeight > 40_000;
    const reveals = listAnimatedProperties(effect).some(
      (name) => VISIBILITY_PROPERTY.test(name) || (GEOMETRY_PROPERTY.test(name) && !isControl(target)),
    );
    return reveals && isLayer();
  });
}

/**
 * @param {number} timeoutMs
 * @returns {Promise<string[]>} Descriptions of the work that was still pending at the timeout.
 */
export async function waitForIdle(timeoutMs) {
  const deadline = performance.now() + timeoutMs;
  let mutationsAtLastFrame = 0;
  let hasWaitedForFrame = false;
  for (const current = getActionChanges(); current && current === getActionChanges();) {
    const before = getActivity().eventCount + current.mutationCount;
    await waitForTask();
    const { pending, eventCount, observesFrames, drawsFrames } = getActivity();
    const animations = pending.length > 0 ? [] : listContentAnimations(current);
    const remainingMs = deadline - performance.now();
    const hasActivity = eventCount + current.mutationCount !== before;
    if (remainingMs <= 0)
      return [...new Set(pending), ...(animations.length > 0 || hasActivity ? ['changes to the page'] : [])];
    const needsFrame =
      (observesFrames && current.mutationCount > mutationsAtLastFrame) ||
      (!hasWaitedForFrame &&
        (drawsFrames ||
          location.href !== current.url ||
          ![current.scrollY, getScrollYAtLastEvent()].includes(scrollY)));
    if (pending.length > 0) {
      await waitWithTimeout(remainingMs, (done) =>
        performance.addEventListener(CHANNEL + 'idle', done, { once: true }),
      );
      // A rejection that follows is reported one task later.
      await waitForTask();
    } else if (animations.length > 0) {
      await waitWithTimeout(remainingMs, (done) =>
        Promise.allSettled(animations.map(({ finished }) => finished)).then(done),
      );
    } else if (!hasActivity && (needsFrame || performance.now() - getContinuousScrollTime() < RECENT_MOVE_MS / 2)) {
      [mutationsAtLastFrame, hasWaitedForFrame] = [current.mutationCount, true];
      await waitForFrame();
      await waitForTask();
    } else if (!hasActivity) {
      break;
    }
  }
  return [];
}

/** @param {CallRequest<'waitForIdle'>} request */
export const settlePage = ({ timeoutMs }) => waitForIdle(timeoutMs);
