// The part of the viewport in which an element can be displayed.

import { computeOncePerPass, memoizePerPass } from '../dom/pass-cache.js';
import { isHugePage } from '../dom/roots.js';
import { getStyle } from '../dom/styles.js';
import { getParent, isPageRoot } from '../dom/tree.js';
import { getBox, getViewport, getViewportEdges, hasArea, intersectEdges, overlaps } from './geometry.js';

/** The positioned elements that `getClipInfo` has visited on a huge page. */
const getPositionedBoxes = computeOncePerPass(() => /** @type {{el: Element, box: DOMRect}[]} */ ([]));

/** @type {() => readonly {el: Element, box: DOMRect}[]} */
export const listPositionedBoxes = () => getPositionedBoxes();

/**
 * The part of the viewport in which an element (`clip`), its children (`inner`) and its absolutely
 * positioned descendants (`absolute`) can show, and its stacking level.
 * @type {(el: Element) => {clip: Edges, inner: Edges, absolute: Edges, zIndex: number}}
 */
export const getClipInfo = memoizePerPass((el) => {
  const parent = getParent(el);
  const viewport = getViewport();
  const outer = parent ? getClipInfo(parent) : { inner: viewport, absolute: viewport, zIndex: 0 };
  const style = getStyle(el);
  const { position } = style;
  const clip = position === 'fixed' ? viewport : position === 'absolute' ? outer.absolute : outer.inner;
  if (position !== 'static' && isHugePage()) getPositionedBoxes().push({ el, box: el.getBoundingClientRect() });
  const clips =
    (style.overflowY !== 'visible' || style.overflowX !== 'visible') &&
    !isPageRoot(el) &&
    !['inline', 'contents'].includes(style.display);
  const inner = clips ? intersectEdges(clip, el.getBoundingClientRect()) : clip;
  const zIndex = Number.parseInt(style.zIndex);
  return {
    clip,
    inner,
    absolute: position === 'static' ? outer.absolute : inner,
    zIndex: Number.isNaN(zIndex) ? outer.zIndex : zIndex,
  };
});

/**
 * Whether any part of `box` is displayed in the viewport.
 * @type {(el: Element, box: Edges) => boolean}
 */
export function isOnScreen(el, box) {
  if (box.bottom <= 0 || box.right <= 0 || box.top >= getViewport().bottom) return false;
  const { clip } = getClipInfo(el);
  return hasArea(clip) && overlaps(box, clip);
}

/**
 * The element's client rectangles, clipped to its visible area.
 * @param {Element} proxy
 */
export function getVisibleRects(proxy) {
  const lines = [...proxy.getClientRects()].filter(hasArea).slice(0, 6);
  const clip = intersectEdges(getClipInfo(proxy).clip, getViewportEdges());
  return (lines.length > 0 ? lines : [getBox(proxy)]).map((line) => intersectEdges(line, clip)).filter(hasArea);
}
