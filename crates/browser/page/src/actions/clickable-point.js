// Finds a point at which an element receives pointer events, scrolling if necessary.

import { isRestylableInput, isValueField } from '../dom/fields.js';
import { findFrameElement } from '../dom/frame-ids.js';
import { getElementByKey } from '../dom/keys.js';
import { DIALOG_SELECTOR } from '../dom/markup.js';
import { startPass } from '../dom/pass-cache.js';
import { selectAll } from '../dom/roots.js';
import { waitForFrame } from '../dom/scheduling.js';
import { findClosest, getElementAt, getFocusedElement, isWithin } from '../dom/tree.js';
import { describeElement } from '../elements/element-info.js';
import {
  SAMPLE_FRACTIONS,
  coversEntirely,
  findCoveringLayer,
  generateSamplePoints,
  getHitQuality,
  isBackdropOver,
  isFieldDecoration,
  isInert,
} from '../elements/hit-testing.js';
import { getIdentity, setCheckedIdentity } from '../elements/identity.js';
import { GEOMETRY_PROPERTY, listAnimatedProperties } from '../layout/animations.js';
import { getVisibleRects } from '../layout/clipping.js';
import { getArea, getBox, hasArea } from '../layout/geometry.js';
import { findScrollContainer } from '../layout/scroll-containers.js';
import { mapPointFromFrame } from '../layout/transforms.js';
import { getVisibleProxy, isVisible } from '../layout/visibility.js';
import { RECENT_MOVE_MS, getContinuousScrollTime, getLastRestyleTime } from '../tracking/motion.js';
import { scrollPointToCenter, scrollUntilHit } from './scroll.js';

const MIN_GRID_STEP = 6;
const MAX_GRID_POINTS = 900;
/**
 * The element that covered each element when it was last scrolled into view.
 * @type {WeakMap<Element, Element | undefined>}
 */
const lastBlockers = new WeakMap();

/**
 * The best hit point at the current scroll position, or else the covering element.
 * @type {(el: Element, proxies: Element[], options: PointOptions) => HitTestResult}
 */
function findHitPoint(el, proxies, { loose, missCount = 0 }) {
  let skipCount = missCount % SAMPLE_FRACTIONS.length ** 2;
  let point;
  let blocker;
  for (const proxy of proxies) {
    for (const sample of generateSamplePoints(proxy, SAMPLE_FRACTIONS.length)) {
      const hit = getElementAt(sample);
      const quality = loose && isWithin(hit, proxy) ? 2 : getHitQuality(el, hit);
      if (quality === 2 && skipCount-- === 0) return { point: sample };
      if (quality === 2) point = sample;
      else if (quality === 1) point ??= sample;
      else if (hit && (!blocker || (isWithin(el, blocker) && !isWithin(el, hit)))) blocker = hit;
      if (quality === 0 && hit && coversEntirely(hit, proxy)) break;
    }
  }
  return { point, blocker };
}

/**
 * Finds a region that the sample points miss: a partly covered corner, or part of a rotated element.
 * @type {(el: Element, proxy: Element, options: PointOptions) => Point | undefined}
 */
function searchGrid(el, proxy, { loose, missCount = 0 }) {
  const rects = getVisibleRects(proxy);
  const area = rects.reduce((sum, rect) => sum + getArea(rect), 0);
  const step = Math.max(MIN_GRID_STEP, Math.ceil(Math.sqrt(area / MAX_GRID_POINTS)));
  const points = [];
  for (const { left, top, right, bottom } of rects) {
    for (let y = Math.round(top + step / 2); y < bottom - 1; y += step) {
      for (let x = Math.round(left + step / 2); x < right - 1; x += step) {
        const hit = getElementAt({ x, y });
        if ((loose && isWithin(hit, proxy)) || getHitQuality(el, hit) === 2) points.push({ x, y });
        else if (hit && isBackdropOver(hit, proxy)) return undefined;
      }
    }
  }
  // The middle one is the least likely to lie on an edge.
  return points[((points.length >> 1) + missCount) % points.length];
}

/** @param {Element} el */
const findOtherPopup = (el) =>
  selectAll(`${DIALOG_SELECTOR},[role=menu],[role=listbox]`).findLast(
    (candidate) => isVisible(candidate) && !isWithin(el, candidate),
  );

/**
 * Uses the `current` result, or else the one that `search` finds by scrolling.
 * @type {(el: Element, current: HitTestResult, search?: () => HitTestResult) => PointResult}
 */
function resolvePoint(el, current, search) {
  if (current.point) return { point: current.point };
  const afterScroll = search?.();
  if (afterScroll?.point) return { point: afterScroll.point, scrolled: true };
  if (afterScroll) lastBlockers.set(el, afterScroll.blocker);
  const blocker = current.blocker ?? lastBlockers.get(el);
  if (!blocker?.isConnected) return { failure: { reason: 'outside' } };
  const ignoresInput = isInert(el) || getComputedStyle(el).pointerEvents === 'none';
  // An open menu or dialog often disables the page behind it without a backdrop.
  const cover = ignoresInput && isWithin(el, blocker) ? findOtherPopup(el) : findCoveringLayer(el, blocker);
  return { failure: cover ? { reason: 'covered', by: describeElement(cover) } : { reason: 'disabled' } };
}

/**
 * Whether the element's box is changing. Infinite animations are ignored, because they never finish.
 * @param {Element} proxy
 */
async function isMoving(proxy) {
  const isAnimated = document.getAnimations().some(({ effect, playState }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    if (!effect.target || !isWithin(proxy, effect.target) || effect.getComputedTiming().endTime === Infinity)
      return false;
    return listAnimatedProperties(effect).some((name) => GEOMETRY_PROPERTY.test(name));
  });
  const wasMoved = findClosest(proxy, (el) => performance.now() - getLastRestyleTime(el) < RECENT_MOVE_MS);
  if (!isAnimated && !wasMoved && performance.now() - getContinuousScrollTime() >= RECENT_MOVE_MS) return false;
  const before = JSON.stringify(proxy.getBoundingClientRect());
  await waitForFrame();
  await waitForFrame();
  startPass();
  return JSON.stringify(proxy.getBoundingClientRect()) !== before;
}

/** @type {(el: Element, options: PointOptions) => Promise<PointResult>} */
export async function findClickablePoint(el, options) {
  if (el instanceof HTMLAreaElement) return findAreaPoint(el, options);
  const proxy = getVisibleProxy(el);
  if (!proxy || !hasArea(getBox(proxy))) return { failure: { reason: 'hidden' } };
  if (await isMoving(proxy)) return { failure: { reason: 'moving' } };
  setCheckedIdentity(el, options.loose ? getIdentity(el) : undefined);
  const labels = isRestylableInput(el) && proxy === el ? [...(el.labels ?? [])].filter(isVisible) : [];
  const attempt = () => findHitPoint(el, [proxy, ...labels], options);
  const search = () => scrollUntilHit(proxy, attempt, () => searchGrid(el, proxy, options));
  return resolvePoint(el, attempt(), options.scroll ? search : undefined);
}

/**
 * An area of an image map has no box, only coordinates on its image.
 * @type {(area: HTMLAreaElement, options: PointOptions) => PointResult}
 */
function findAreaPoint(area, options) {
  const image = [...document.images].find(({ useMap }) => useMap === `#${area.closest('map')?.name}`);
  if (!image || !isVisible(image)) return { failure: { reason: 'hidden' } };
  const coordinates = area.coords.split(',', area.shape.startsWith('circ') ? 2 : undefined).map(Number);
  const [x, y] = [0, 1].map((axis) => {
    const values = coordinates.filter((_, index) => index % 2 === axis);
    return values.reduce((sum, value) => sum + value, 0) / values.length || 0;
  });
  const attempt = () => {
    const { left, top } = image.getBoundingClientRect();
    const point = { x: left + x, y: top + y };
    return getElementAt(point) === area ? { point } : findHitPoint(area, [image], options);
  };
  return resolvePoint(area, attempt(), options.scroll ? () => scrollUntilHit(image, attempt) : undefined);
}

/**
 * A field needs no click, so its own decoration and the previous field's suggestions do not count as covering it.
 * @type {(el: Element, options: PointOptions) => Promise<PointResult>}
 */
export async function findFieldPoint(el, options) {
  const pointResult = await findClickablePoint(el, { ...options, loose: true });
  const cover = pointResult.failure?.by && getElementByKey(/** @type {ElementInfo} */ (pointResult.failure.by).key);
  const proxy = getVisibleProxy(el);
  if (!proxy || isInert(el) || !pointResult.failure || pointResult.failure.reason === 'moving') return pointResult;
  if (!cover) return el === getFocusedElement() ? {} : pointResult;
  const focused = getFocusedElement();
  const { width, height } = cover.getBoundingClientRect();
  const isSuggestions =
    focused &&
    isValueField(focused) &&
    !isWithin(focused, cover) &&
    getComputedStyle(cover).position === 'absolute' &&
    width * height < (innerWidth * innerHeight) / 4;
  const [middle] = generateSamplePoints(proxy, 1);
  return isSuggestions || isWithin(el, cover) || (middle && isFieldDecoration(el, getElementAt(middle)))
    ? {}
    : pointResult;
}

/**
 * Maps a point of a child frame to this viewport, scrolling if it is not reachable.
 * @param {CallRequest<'findPointThroughFrame'>} request
 * @returns {PointResult}
 */
export function findPointThroughFrame({ frame: frameId, point: inner, scroll }) {
  const frame = findFrameElement(frameId);
  if (!frame || !isVisible(frame)) return { failure: { reason: 'hidden' } };
  const attempt = () => {
    const point = mapPointFromFrame(frame, inner);
    const hit = getElementAt(point);
    return hit === frame ? { point } : { blocker: hit ?? undefined };
  };
  /** A frame can be larger than its scroll containers, so the point itself may need centering in each. */
  const attemptCentered = () => {
    for (
      let scrollContainer = findScrollContainer(frame);
      !attempt().point;
      scrollContainer = findScrollContainer(scrollContainer)
    ) {
      scrollPointToCenter(scrollContainer, mapPointFromFrame(frame, inner));
      if (!scrollContainer) break;
    }
    return attempt();
  };
  return resolvePoint(frame, attempt(), scroll ? () => scrollUntilHit(frame, attemptCentered) : undefined);
}
