// Draws outlines and labels in a layer that receives no input and that the page cannot style.

import { excludeFromProbes } from '../dom/probe.js';

/** @type {HTMLElement | undefined} */
let overlayHost;
/** @type {ShadowRoot | undefined} */
let overlayRoot;

export const getOverlayHost = () => overlayHost;

/** @param {CallRequest<'drawHighlights'>} request */
export function drawHighlights({ highlights, color, durationMs }) {
  if (!CSS.supports('color', color)) return false;
  if (!overlayHost || !overlayRoot) {
    overlayHost = document.createElement('div');
    overlayRoot = overlayHost.attachShadow({ mode: 'closed' });
    excludeFromProbes(overlayHost);
    overlayHost.popover = 'manual';
    overlayHost.style.cssText =
      'all:initial!important;position:absolute!important;left:0!important;top:0!important;pointer-events:none!important';
  }
  const drawn = highlights.map(({ box: [x, y, width, height], label }) => {
    const highlight = document.createElement('div');
    highlight.style.cssText = `position:absolute;left:${x + scrollX}px;top:${y + scrollY}px;width:${width}px;height:${height}px;outline:2px solid;font:bold 11px/13px monospace`;
    highlight.style.outlineColor = color;
    if (label) {
      const tag = highlight.appendChild(document.createElement('span'));
      tag.textContent = label;
      // A label above its box must not overlap another box.
      const isOccupied = highlights.some(
        ({ box }) => box[0] <= x + 4 && x + 4 < box[0] + box[2] && box[1] <= y - 6 && y - 6 < box[1] + box[3],
      );
      tag.style.cssText = `position:absolute;left:${Math.max(-2, -x)}px;top:${y > 13 && !isOccupied ? -13 : 0}px;padding:0 2px;color:#fff`;
      tag.style.background = color;
    }
    return highlight;
  });
  overlayRoot.append(...drawn);
  // Only the top layer shows above a modal dialog.
  document.documentElement.append(overlayHost);
  overlayHost.showPopover();
  setTimeout(() => removeHighlights(drawn), durationMs);
  return true;
}

/** @param {Element[]} [highlights] Default: all. */
export function removeHighlights(highlights = [...(overlayRoot?.children ?? [])]) {
  for (const highlight of highlights) highlight.remove();
  if (!overlayRoot?.firstChild) overlayHost?.remove();
}
