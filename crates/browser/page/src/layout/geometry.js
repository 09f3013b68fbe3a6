// Rectangles, in viewport coordinates.

import { computeOncePerPass } from '../dom/pass-cache.js';

/** @returns {Edges} */
export const getViewportEdges = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

export const getViewport = computeOncePerPass(getViewportEdges);

/** @type {(a: Edges, b: Edges) => boolean} */
export const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @type {(a: Edges, b: Edges) => Edges} */
export const intersectEdges = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @type {(edges: Edges) => boolean} */
export const hasArea = ({ left, top, right, bottom }) => right > left && bottom > top;

/** @param {Edges} edges */
export const getArea = ({ left, top, right, bottom }) => (right - left) * (bottom - top);

/**
 * The bounding box. For an empty box around floated or positioned children, that of the children.
 * @param {Element} el
 * @returns {DOMRect}
 */
export function getBox(el) {
  const box = el.getBoundingClientRect();
  if ((box.width > 0 && box.height > 0) || !el.firstChild) return box;
  const range = document.createRange();
  range.selectNodeContents(el);
  const content = range.getBoundingClientRect();
  return content.width > 0 && content.height > 0 ? content : box;
}
