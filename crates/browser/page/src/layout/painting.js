// Whether text is painted where scrolling can reach it. Stricter than `isVisible`, which accepts transparent controls.

import { isElement, matchesSelector } from '../dom/native.js';
import { computeOncePerPass, memoizePerPass } from '../dom/pass-cache.js';
import { getStyle, isOutOfFlow } from '../dom/styles.js';
import { findClosest, getPageRoots, getParent } from '../dom/tree.js';
import { getViewport, intersectEdges } from './geometry.js';
import { getLinearTransform } from './transforms.js';

const EMPTY_REGION = { left: 0, top: 0, right: 0, bottom: 0 };
const TRANSPARENT_COLOR = /^rgba\(.*, 0\)$|\/ 0\)$/;
const CSS_COLOR = /\b(?:rgba?|color|(?:ok)?l(?:ab|ch))\([^)]*\)/g;
const TOP_LAYER_SELECTOR = ':modal,:popover-open';

/** @type {(region: Edges) => boolean} */
const isEmptyRegion = ({ left, top, right, bottom }) => right - left <= 1 || bottom - top <= 1;

/**
 * The bounding box of `clip` and `clip-path`. A shape that cannot be parsed clips nothing.
 * @type {(el: Element, style: CSSStyleDeclaration) => Edges | undefined}
 */
function getClipShapeBounds(el, style) {
  const shape = /^(inset|polygon|circle|ellipse|rect)\(([^()]*)\)/.exec(
    style.clip !== 'auto' && isOutOfFlow(el) ? style.clip : style.clipPath,
  );
  if (!shape) return undefined;
  const { x, y, width, height } = el.getBoundingClientRect();
  const values = shape[2].replace(/^(evenodd|nonzero), |(^| )(round|at) .*/g, '').split(/,? /);
  /** @type {(value: string, size: number) => number} */
  const toPixels = (value, size) => Number.parseFloat(value) * (value.endsWith('%') ? size / 100 : 1);
  /** @type {number[]} */
  let offsets;
  if (shape[1] === 'rect') {
    offsets = [0, width, height, 0].map((auto, index) =>
      values[index] === 'auto' ? auto : toPixels(values[index], 0),
    );
  } else if (shape[1] === 'inset') {
    const [top, right = top, bottom = top, left = right] = values;
    offsets = [
      toPixels(top, height),
      width - toPixels(right, width),
      height - toPixels(bottom, height),
      toPixels(left, width),
    ];
  } else if (shape[1] === 'polygon') {
    const [xs, ys] = [width, height].map((size, axis) =>
      values.filter((_, index) => index % 2 === axis).map((value) => toPixels(value, size)),
    );
    offsets = [Math.min(...ys), Math.max(...xs), Math.max(...ys), Math.min(...xs)];
  } else {
    return values.some((radius) => Number.parseFloat(radius) === 0) ? EMPTY_REGION : undefined;
  }
  const [top, right, bottom, left] = offsets;
  return offsets.some(Number.isNaN)
    ? undefined
    : { left: x + left, top: y + top, right: x + right, bottom: y + bottom };
}

/**
 * Whether opacity or a clip shape hides the whole subtree. Only the top layer escapes those.
 * @type {(el: Element) => boolean}
 */
export const isUnpainted = memoizePerPass((el) => {
  const style = getStyle(el);
  const isTransparent = Number(style.opacity) <= 0.01 || style.filter.includes('opacity(0)');
  const bounds = getClipShapeBounds(el, style);
  if ((isTransparent || (bounds && isEmptyRegion(bounds))) && style.display !== 'contents') return true;
  const parent = getParent(el);
  return parent !== null && isUnpainted(parent) && !matchesSelector(el, TOP_LAYER_SELECTOR);
});

/**
 * The nearest of `el` and its ancestors that is a containing block for `position: fixed`.
 * @type {(el: Element) => Element | null}
 */
const findFixedContainer = memoizePerPass((el) => {
  const { transform, translate, rotate, scale, perspective, filter, backdropFilter, contain, willChange } =
    getStyle(el);
  const isContainer =
    [transform, translate, rotate, scale, perspective, filter, backdropFilter].some((value) => value !== 'none') ||
    /layout|paint|strict|content/.test(contain) ||
    /transform|translate|rotate|scale|perspective|filter/.test(willChange) ||
    getStyle(el).contentVisibility === 'auto';
  const parent = getParent(el);
  return isContainer ? el : parent && findFixedContainer(parent);
});

/**
 * The area that scrolling can bring into `port`, the scrollport of `scrollContainer`.
 * @type {(scrollContainer: Element, style: CSSStyleDeclaration, port: Edges, isMirrored: boolean) => Edges}
 */
function getScrollableArea(scrollContainer, style, port, isMirrored) {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = scrollContainer;
  const scale = Math.max(1, (port.bottom - port.top) / (clientHeight || Infinity));
  // With the scroll origin at the far edge, content extends in the negative direction.
  const isReversed = isMirrored || style.writingMode !== 'horizontal-tb' || style.flexFlow.includes('reverse');
  const [rangeX, rangeY] = [scrollWidth - clientWidth, scrollHeight - clientHeight];
  return {
    left: port.left - scale * (isReversed || style.direction === 'rtl' ? rangeX : scrollLeft),
    top: port.top - scale * (isReversed ? rangeY : scrollTop),
    right: port.right + scale * rangeX,
    bottom: port.bottom + scale * rangeY,
  };
}

/** The element whose `overflow` applies to the viewport. */
const getViewportOverflowSource = computeOncePerPass(() => {
  const { root, body } = getPageRoots();
  return body && getStyle(root).overflow === 'visible' ? body : root;
});

const getDocumentRegion = computeOncePerPass(() => {
  const { root, body } = getPageRoots();
  const viewport = getViewport();
  if (isEmptyRegion(viewport)) return EMPTY_REGION;
  const area = getScrollableArea(document.scrollingElement ?? root, getStyle(body ?? root), viewport, false);
  const { overflowX, overflowY } = getStyle(getViewportOverflowSource());
  if (/hidden|clip/.test(overflowX)) [area.left, area.right] = [viewport.left, viewport.right];
  // A modal's scroll lock is temporary, so the body's own box stays reachable.
  if (/hidden|clip/.test(overflowY))
    area.bottom = Math.max(viewport.bottom, (body ?? root).getBoundingClientRect().bottom);
  return area;
});

/**
 * The region, in viewport coordinates, in which the box of `el` is visible now or after scrolling.
 * @param {Element} el
 * @returns {Edges}
 */
function getBoxRegion(el) {
  const { position } = getStyle(el);
  let container = getParent(el);
  if (container && (position === 'fixed' || position === 'absolute') && getStyle(el).display !== 'contents') {
    const fixedContainer = findFixedContainer(container);
    if (matchesSelector(el, TOP_LAYER_SELECTOR)) container = null;
    else if (position === 'fixed') container = fixedContainer;
    else
      container = findClosest(
        container,
        (ancestor) => ancestor === fixedContainer || getStyle(ancestor).position !== 'static',
      );
  }
  if (container) return getContentRegion(container);
  return position === 'fixed' ? getViewport() : getDocumentRegion();
}

/**
 * Like `getBoxRegion`, for the content of `el`.
 * @type {(el: Element) => Edges}
 */
const getContentRegion = memoizePerPass((el) => {
  const boxRegion = getBoxRegion(el);
  const style = getStyle(el);
  const { display, overflowX, overflowY } = style;
  if (display === 'contents') return boxRegion;
  const bounds = getClipShapeBounds(el, style);
  const outer = bounds ? intersectEdges(boxRegion, bounds) : boxRegion;
  if (isEmptyRegion(outer)) return EMPTY_REGION;
  const ignoresOverflow = display === 'inline' ? !(el instanceof SVGSVGElement) : display.startsWith('table-row');
  if (ignoresOverflow || el === getPageRoots().root || el === getViewportOverflowSource()) return outer;
  // Skipped content has a placeholder size, and gets its real size once it is scrolled to.
  if (style.contentVisibility === 'auto' && style.maxHeight !== '0px') {
    const { top, bottom, left, right } = el.getBoundingClientRect();
    const isReachable = top <= outer.bottom + 1 && bottom >= outer.top && left <= outer.right && right >= outer.left;
    const isSkipped = bottom < 0 || top >= getViewport().bottom || left >= getViewport().right || top === bottom;
    if (isSkipped) return isReachable ? { ...outer, bottom: Infinity } : EMPTY_REGION;
  }
  const containsPaint = /paint|strict|content/.test(style.contain);
  if (overflowX === 'visible' && overflowY === 'visible' && !containsPaint) return outer;

  const box = el.getBoundingClientRect();
  const port = {
    left: box.left + Number.parseFloat(style.borderLeftWidth),
    top: box.top + Number.parseFloat(style.borderTopWidth),
    right: box.right - Number.parseFloat(style.borderRightWidth),
    bottom: box.bottom - Number.parseFloat(style.borderBottomWidth),
  };
  if (overflowX === 'visible' && !containsPaint) [port.left, port.right] = [outer.left, outer.right];
  if (overflowY === 'visible' && !containsPaint) [port.top, port.bottom] = [outer.top, outer.bottom];
  const region = intersectEdges(outer, port);
  if (isEmptyRegion(region)) return EMPTY_REGION;
  if (/auto|scroll/.test(style.overflow)) {
    const { a, b, c, d } = getLinearTransform(el);
    const area = getScrollableArea(el, style, port, Math.min(a, b, c, d) < 0);
    if (/auto|scroll/.test(overflowX)) [region.left, region.right] = [area.left, area.right];
    if (/auto|scroll/.test(overflowY)) [region.top, region.bottom] = [area.top, area.bottom];
  }
  // Text that an ellipsis truncates counts as visible.
  if (style.textOverflow !== 'clip') {
    if (style.direction === 'rtl') region.left = -Infinity;
    else region.right = Infinity;
  }
  if (style.webkitLineClamp !== 'none') region.bottom = Infinity;
  return region;
});

/**
 * A line's box is taller than its glyphs, so an overlap of under a quarter of it shows nothing.
 * @type {(rects: DOMRectList, region: Edges, fraction?: number) => boolean}
 */
function hasRectInRegion(rects, region, fraction = 0.25) {
  for (let index = 0; index < rects.length; index++) {
    const rect = rects[index];
    const { left, top, right, bottom } = intersectEdges(rect, region);
    if (Math.min(right - left, bottom - top) > Math.max(1, Math.min(rect.width, rect.height) * fraction)) return true;
  }
  return false;
}

/** @param {string} value A computed value with any number of colors. */
const hasOpaqueColor = (value) => (value.match(CSS_COLOR) ?? []).some((color) => !TRANSPARENT_COLOR.test(color));

/** @param {Element} el */
function hasTextBackground(el) {
  const style = getStyle(el);
  return (
    style.backgroundClip.includes('text') && (style.backgroundImage !== 'none' || hasOpaqueColor(style.backgroundColor))
  );
}

/**
 * Whether the styles of `el` paint the glyphs of its own text.
 * @type {(el: Element) => boolean}
 */
const paintsGlyphs = memoizePerPass((el) => {
  if (isUnpainted(el)) return false;
  const style = getStyle(el);
  if (style.visibility !== 'visible' || style.fontSize === '0px') return false;
  if (style.contentVisibility === 'hidden' && style.display !== 'inline') return false;
  if (el instanceof HTMLDetailsElement && !el.open) return false;
  if (el instanceof SVGTextContentElement) {
    return [
      [style.fill, style.fillOpacity],
      [style.stroke, style.strokeOpacity],
    ].some(([paint, opacity]) => paint !== 'none' && !TRANSPARENT_COLOR.test(paint) && opacity !== '0');
  }
  return (
    !TRANSPARENT_COLOR.test(style.webkitTextFillColor) ||
    hasOpaqueColor(style.textShadow) ||
    (style.webkitTextStrokeWidth !== '0px' && hasOpaqueColor(style.webkitTextStrokeColor)) ||
    findClosest(el, hasTextBackground) !== null
  );
});

/** @param {Element} el */
export function isBoxPainted(el) {
  if (isUnpainted(el) || getStyle(el).visibility !== 'visible') return false;
  const region = getBoxRegion(el);
  return hasRectInRegion(el.getClientRects(), region, 0);
}

/** One for all nodes: every live range slows down the page's mutations until it is collected. */
const textRange = new Range();

/**
 * A text node counts as a whole if any of its lines is visible.
 * @param {Text | Element} node A text node, or a field that shows its value.
 */
export function isTextPainted(node) {
  if (isElement(node)) return paintsGlyphs(node) && isBoxPainted(node);
  const parent = getParent(node);
  if (!parent || !paintsGlyphs(parent)) return false;
  textRange.selectNodeContents(node);
  return hasRectInRegion(textRange.getClientRects(), getContentRegion(parent));
}
