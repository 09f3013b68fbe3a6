// Marks occluded elements, with sampling on huge pages.

import { isWithin } from '../dom/tree.js';
import { listPositionedBoxes } from '../layout/clipping.js';
import { overlaps } from '../layout/geometry.js';
import { isVisible } from '../layout/visibility.js';
import { isOccluded } from './hit-testing.js';

const HIT_TEST_SAMPLE_INTERVAL = 8;
/** @type {{info: ElementInfo, el: Element, proxy: Element, box: DOMRect}[] | undefined} */
let deferredChecks;

/**
 * Sets `info.occluded`, at the end of the walk if inside `runWithSampledHitTests`.
 * @type {(info: ElementInfo, el: Element, proxy: Element, box: DOMRect, clickable: boolean) => void}
 */
export function checkOcclusion(info, el, proxy, box, clickable) {
  if (deferredChecks) deferredChecks.push({ info, el, proxy, box });
  else if (isOccluded(el, proxy, clickable)) info.occluded = true;
}

/**
 * A hit test takes several milliseconds on a huge page, so this tests the elements under a positioned box and a sample
 * of the rest. If a sampled element is occluded, it tests all of them.
 * @template T
 * @param {() => T} walk
 */
export function runWithSampledHitTests(walk) {
  /** @type {NonNullable<typeof deferredChecks>} */
  const checks = (deferredChecks = []);
  /** @param {(typeof checks)[0]} check */
  const runHitTest = ({ info, el, proxy }) =>
    (info.occluded = isOccluded(el, proxy, Boolean(info.clickable)) || undefined);
  try {
    const result = walk();
    const layers = listPositionedBoxes().filter(({ el }) => isVisible(el));
    /** @param {(typeof checks)[0]} check */
    const isUnderLayer = ({ proxy, box }) =>
      layers.some((layer) => overlaps(layer.box, box) && !isWithin(proxy, layer.el) && !isWithin(layer.el, proxy));
    const uncovered = checks.filter((check) => !isUnderLayer(check));
    const hasUnknownCover = uncovered.some(
      (check, index) => index % HIT_TEST_SAMPLE_INTERVAL === 0 && runHitTest(check),
    );
    (hasUnknownCover ? checks : checks.filter(isUnderLayer)).forEach(runHitTest);
    return result;
  } finally {
    deferredChecks = undefined;
  }
}
