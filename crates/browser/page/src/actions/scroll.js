// Scrolls elements into view, and reads scroll positions.

import { getElementByKey } from '../dom/keys.js';
import { DIALOG_SELECTOR } from '../dom/markup.js';
import { matchesSelector } from '../dom/native.js';
import { startPass } from '../dom/pass-cache.js';
import { selectAll } from '../dom/roots.js';
import { findClosest, getElementAt } from '../dom/tree.js';
import { getViewportEdges } from '../layout/geometry.js';
import { findScrollContainer, isScrollContainer } from '../layout/scroll-containers.js';
import { getLinearTransform } from '../layout/transforms.js';
import { getVisibleProxy, isVisible } from '../layout/visibility.js';
import { resetScrollSequence } from '../tracking/motion.js';

const SCROLLBAR_WIDTH = 16;

/**
 * Yields after scrolling to each alignment, one of which may avoid sticky bars.
 * @param {Element} proxy
 */
function* tryScrollAlignments(proxy) {
  yield proxy.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  for (const inline of /** @type {const} */ (['center', 'end'])) {
    yield proxy.scrollIntoView({ block: 'end', inline, behavior: 'instant' });
    yield proxy.scrollIntoView({ block: 'start', inline, behavior: 'instant' });
  }
  // The gap between a header and a footer may be off center.
  const scrollContainer = findScrollContainer(proxy);
  for (const fraction of [-0.25, 0.25, -0.37, 0.37]) {
    proxy.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    yield (scrollContainer ?? window).scrollBy({
      top: fraction * (scrollContainer?.clientHeight ?? innerHeight),
      behavior: 'instant',
    });
  }
}

/**
 * Scrolls until `attempt`, or else the expensive `fallback`, finds a point. On failure, restores the scroll positions.
 * @type {(proxy: Element, attempt: () => HitTestResult, fallback?: () => Point | undefined) => HitTestResult}
 */
export function scrollUntilHit(proxy, attempt, fallback) {
  /** @type {[Element, number, number][]} */
  const positions = [];
  findClosest(proxy, (el) => !positions.push([el, el.scrollLeft, el.scrollTop]));
  let blocker;
  for (const alignments = tryScrollAlignments(proxy); !alignments.next().done;) {
    startPass();
    const found = attempt();
    if (found.point) return found;
    blocker ??= found.blocker;
  }
  if (blocker && fallback) {
    tryScrollAlignments(proxy).next();
    startPass();
    const point = fallback();
    if (point) return { point };
  }
  for (const [el, left, top] of positions) el.scrollTo({ left, top, behavior: 'instant' });
  startPass();
  return { blocker };
}

/**
 * A null `scrollContainer` means the page. Scrolls horizontally only if the point is outside it.
 * @type {(scrollContainer: Element | null, point: Point) => void}
 */
export function scrollPointToCenter(scrollContainer, { x, y }) {
  const { left, top, right, bottom } = scrollContainer?.getBoundingClientRect() ?? getViewportEdges();
  const offset = { x: x - (left + right) / 2, y: y - (top + bottom) / 2 };
  const localOffset = scrollContainer ? getLinearTransform(scrollContainer).inverse().transformPoint(offset) : offset;
  const isOutsideHorizontally =
    Math.abs(localOffset.x) > (scrollContainer?.clientWidth ?? innerWidth) / 2 - SCROLLBAR_WIDTH;
  (scrollContainer ?? window).scrollBy({
    left: isOutsideHorizontally ? localOffset.x : 0,
    top: localOffset.y,
    behavior: 'instant',
  });
}

/** @param {CallRequest<'scrollIntoView'>} request */
export function scrollIntoView({ key }) {
  const el = getElementByKey(key);
  (el && getVisibleProxy(el))?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}

/** A point at which a wheel event scrolls the page, not a nested scroll container or a map. */
export function findWheelPoint() {
  const middle = { x: innerWidth / 2, y: innerHeight / 2 };
  const page = document.scrollingElement;
  if (!page || page.scrollHeight <= innerHeight || selectAll(DIALOG_SELECTOR).some(isVisible)) return middle;
  /** @param {Element} el */
  const takesWheel = (el) =>
    matchesSelector(el, 'iframe,canvas,textarea,select') || isScrollContainer(el, getComputedStyle(el));
  const points = [0.5, 0.98, 0.02].flatMap((x) =>
    [0.5, 0.1, 0.9].map((y) => ({ x: innerWidth * x, y: innerHeight * y })),
  );
  return points.find((point) => !findClosest(getElementAt(point), takesWheel)) ?? middle;
}

/**
 * The position of each scroll container around the element or `point`.
 * @param {CallRequest<'readScrollPositions'>} request
 */
export function getScrollPositions({ key, point, isStart }) {
  // A new wheel action does not continue an earlier scroll.
  if (isStart) resetScrollSequence();
  /** @type {ScrollPosition[]} */
  const positions = [];
  const start = key ? getElementByKey(key) : point && getElementAt(point);
  findClosest(start ?? document.documentElement, (el) => {
    if (el !== document.scrollingElement && !isScrollContainer(el, getComputedStyle(el))) return;
    positions.push([
      Math.round(el.scrollLeft),
      Math.round(el.scrollTop),
      Math.round(el.scrollHeight - el.clientHeight),
    ]);
  });
  return positions;
}
