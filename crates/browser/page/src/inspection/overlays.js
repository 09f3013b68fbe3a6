// Finds the layers that cover the page, with their text and controls. Rust decides which control to click.

import { getRole } from '../aria/roles.js';
import { getSingleLineText } from '../content/read.js';
import { getFrameId } from '../dom/frame-ids.js';
import { DIALOG_SELECTOR } from '../dom/markup.js';
import { matchesSelector } from '../dom/native.js';
import { listElementsIn, selectAll } from '../dom/roots.js';
import { filterOutermost, findClosest, getElementAt, isPageRoot } from '../dom/tree.js';
import { getElementKind } from '../elements/clickability.js';
import { describeElement } from '../elements/element-info.js';
import { getVisibleProxy, isVisible } from '../layout/visibility.js';

/** @param {Element} el */
function isLayer(el) {
  const { position } = getComputedStyle(el);
  return (
    matchesSelector(el, DIALOG_SELECTOR) ||
    position === 'fixed' ||
    (position === 'sticky' && /cookie|consent/i.test(el.textContent ?? ''))
  );
}

/** @returns {OverlayLayer[]} */
export function findOverlays() {
  /** @type {Set<Element>} */
  const layers = new Set(selectAll(DIALOG_SELECTOR).filter(isVisible));
  for (const horizontal of [0.03, 0.15, 0.5, 0.85, 0.97]) {
    for (const vertical of [0.03, 0.15, 0.5, 0.85, 0.97]) {
      const layer = findClosest(getElementAt({ x: innerWidth * horizontal, y: innerHeight * vertical }), isLayer);
      if (layer && !isPageRoot(layer)) layers.add(layer);
    }
  }
  return filterOutermost(layers).flatMap((layer) => {
    const inside = listElementsIn([layer], true);
    // An application's own shell or navigation is fixed too.
    if (
      inside.length > 1500 ||
      inside.some((el) => getRole(el) === 'main' || (el === layer && ['navigation', 'banner'].includes(getRole(el))))
    )
      return [];
    const controls = inside
      .filter((el) => el !== layer && getVisibleProxy(el) && getElementKind(el).clickable)
      .map(describeElement);
    const frames = inside.flatMap((el) => getFrameId(el) ?? []);
    const isDialog = inside.some((el) => matchesSelector(el, DIALOG_SELECTOR));
    const box = layer.getBoundingClientRect();
    const hitsBackdrop = [0.03, 0.97].every((fraction) =>
      findClosest(getElementAt({ x: innerWidth * fraction, y: innerHeight * fraction }), isLayer),
    );
    return [
      {
        layer: describeElement(layer),
        text: getSingleLineText(layer).slice(0, 2000),
        controls,
        frames,
        blocks: isDialog || hitsBackdrop || box.height > innerHeight / 3,
      },
    ];
  });
}
