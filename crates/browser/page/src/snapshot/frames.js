// Describes the child frames of the document.

import { getFrameId } from '../dom/frame-ids.js';
import { selectAll } from '../dom/roots.js';
import { isOccluded } from '../elements/hit-testing.js';
import { getClipInfo, isOnScreen } from '../layout/clipping.js';
import { intersectEdges } from '../layout/geometry.js';
import { getFrameMatrix } from '../layout/transforms.js';
import { isVisible } from '../layout/visibility.js';

/**
 * The visible child frames, with their transforms and clip rectangles.
 * @returns {ChildFrame[]}
 */
export function listChildFrames() {
  return selectAll('iframe,frame').flatMap((el) => {
    const box = el.getBoundingClientRect();
    const id = getFrameId(el);
    if (!id || box.width <= 1 || box.height <= 1 || !isVisible(el)) return [];
    const { a, b, c, d, e, f } = getFrameMatrix(el);
    const { left, top, right, bottom } = intersectEdges(box, getClipInfo(el).clip);
    const occluded = isOnScreen(el, box) && isOccluded(el, el, true);
    return [{ id, matrix: [a, b, c, d, e, f], clip: [left, top, right - left, bottom - top], occluded }];
  });
}
