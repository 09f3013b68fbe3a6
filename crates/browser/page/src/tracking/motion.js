// Records when the page last scrolled, and when inline styles last changed.

export const RECENT_MOVE_MS = 50;
/** @type {WeakMap<Node, number>} */
const restyleTimes = new WeakMap();
let continuousScrollTime = -Infinity;
/** Scroll events in consecutive frames, unlike a single jump, mean that content is still moving. */
let lastScrollEventTime = -Infinity;
/** The scroll position that the page's listeners last received. */
let scrollYAtLastEvent = NaN;

export function recordScroll() {
  scrollYAtLastEvent = scrollY;
  const now = performance.now();
  if (now - lastScrollEventTime < RECENT_MOVE_MS) continuousScrollTime = now;
  lastScrollEventTime = now;
}

/** The next scroll event will not count as a continuation of the last one. */
export function resetScrollSequence() {
  lastScrollEventTime = -Infinity;
}

export const getContinuousScrollTime = () => continuousScrollTime;

export const getScrollYAtLastEvent = () => scrollYAtLastEvent;

/** @param {Element} el Its `style` attribute changed. */
export function recordRestyle(el) {
  restyleTimes.set(el, performance.now());
}

/** @param {Element} el */
export const getLastRestyleTime = (el) => restyleTimes.get(el) ?? -Infinity;
