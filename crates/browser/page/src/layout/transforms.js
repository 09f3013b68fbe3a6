// CSS transforms, and the mapping of points between a child frame and this document.

import { findClosest } from '../dom/tree.js';

const PERSPECTIVE_ITERATIONS = 8;

/**
 * The combined rotation, scale and skew of an element and its ancestors.
 * @param {Element} inner
 */
export function getLinearTransform(inner) {
  let linear = new DOMMatrix();
  findClosest(inner, (el) => {
    const { transform, rotate, scale, zoom } = getComputedStyle(el);
    const own = new DOMMatrix().scale(Number(zoom) || 1).rotate(Number.parseFloat(rotate) || 0);
    const [horizontal = 1, vertical = horizontal] = scale === 'none' ? [] : scale.split(' ').map(Number);
    const { a, b, c, d } = own
      .scale(horizontal, vertical)
      .multiply(new DOMMatrix(transform === 'none' ? undefined : transform));
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear);
  });
  return linear;
}

/**
 * The matrix from a frame's viewport to this one. An affine transform maps the center of a box to the center of its
 * bounds, which determines the translation.
 * @param {Element} frame
 */
export function getFrameMatrix(frame) {
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = /** @type {HTMLElement} */ (frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const box = frame.getBoundingClientRect();
  return new DOMMatrix()
    .translate(box.x + box.width / 2, box.y + box.height / 2)
    .multiply(getLinearTransform(frame))
    .translate(
      clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2,
      clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2,
    );
}

/** @param {Element} el */
function has3dTransform(el) {
  const { transform, rotate } = getComputedStyle(el);
  return transform.startsWith('matrix3d') || rotate.includes(' ');
}

/**
 * Only a mouse event's offsets expose this mapping, so it dispatches one of a private type.
 * @type {(frame: Element, outer: Point) => Point}
 */
function mapPointIntoFrame(frame, outer) {
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const event = new PointerEvent(`${CHANNEL}-offset`, { clientX: outer.x, clientY: outer.y });
  const inner = { x: -Number.parseFloat(paddingLeft), y: -Number.parseFloat(paddingTop) };
  const measure = () => {
    inner.x += event.offsetX / frame.currentCSSZoom;
    inner.y += event.offsetY / frame.currentCSSZoom;
  };
  frame.addEventListener(event.type, measure, { once: true });
  frame.dispatchEvent(event);
  return inner;
}

/**
 * Under perspective the matrix is only an estimate, which is refined iteratively.
 * @type {(frame: Element, inner: Point) => Point}
 */
export function mapPointFromFrame(frame, inner) {
  const matrix = getFrameMatrix(frame);
  const expected = matrix.transformPoint(inner);
  let { x, y } = expected;
  for (let iteration = findClosest(frame, has3dTransform) ? PERSPECTIVE_ITERATIONS : 0; iteration > 0; iteration--) {
    const actual = matrix.transformPoint(mapPointIntoFrame(frame, { x, y }));
    x += expected.x - actual.x;
    y += expected.y - actual.y;
  }
  return Number.isFinite(x + y) ? { x, y } : { x: expected.x, y: expected.y };
}
