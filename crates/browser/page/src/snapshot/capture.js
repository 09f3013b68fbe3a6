// Captures a snapshot of the page or of one element.

import { isControl } from '../aria/roles.js';
import { getElementByKey } from '../dom/keys.js';
import { CONTROL_SELECTOR, DIALOG_SELECTOR } from '../dom/markup.js';
import { matchesSelector, nativeCheckVisibility } from '../dom/native.js';
import { isHugePage, isSmallPage, listElementsIn, selectAll } from '../dom/roots.js';
import { addWithAncestors, getFocusedElement } from '../dom/tree.js';
import { runWithSampledHitTests } from '../elements/occlusion.js';
import { isOnScreen } from '../layout/clipping.js';
import { getBox, getViewport, overlaps } from '../layout/geometry.js';
import { CHECK_VISIBILITY_AND_OPACITY, getVisibleProxy, isVisible } from '../layout/visibility.js';
import { walkFrom } from './walk.js';

const PRIORITY_CONTROL_SELECTOR = 'input,select,textarea,form button,button:is([class*=primary],[class*=cta])';
const ALERT_SELECTOR = `${DIALOG_SELECTOR},[role=alert],[role=status],[aria-invalid=true],:popover-open,[class*=error],[class*=toast]`;

/**
 * The elements that the walk must visit, with their ancestors: a fixed element can be anywhere in the markup.
 * `onScreen` counts the controls in the viewport, which use the snapshot's limit first.
 */
function findRequiredElements() {
  /** @type {Set<Element>} */
  const required = new Set();
  /** @type {(elements: Element[], limit: number) => Element[]} */
  const takeRendered = (elements, limit) =>
    elements.filter((el) => limit > 0 && nativeCheckVisibility.call(el) && limit--);
  const controls = takeRendered(selectAll(CONTROL_SELECTOR), Infinity);
  const inView = controls.filter((el) => overlaps(el.getBoundingClientRect(), getViewport()));
  const alerts = takeRendered(selectAll(ALERT_SELECTOR), 20);
  const fields = controls.filter((el) => el.localName !== 'a' && matchesSelector(el, PRIORITY_CONTROL_SELECTOR));
  const headings = takeRendered(selectAll('h1,h2'), 12);
  for (const el of [...inView, ...alerts, ...headings, ...fields.slice(0, 30), getFocusedElement()])
    addWithAncestors(required, el);
  for (const el of alerts) for (const inner of listElementsIn([el], false).slice(0, 300)) required.add(inner);
  const isListed = (/** @type {Element} */ el) =>
    isControl(el) && el.checkVisibility(CHECK_VISIBILITY_AND_OPACITY) && isOnScreen(el, getBox(el));
  return { required, onScreen: inView.filter(isListed).length };
}

/**
 * @param {CallRequest<'captureSnapshot'>} request Without `offscreenLimit`, everything is listed.
 * @returns {DomWalk}
 */
export function captureSnapshot({ scope, offscreenLimit }) {
  const root = scope ? getElementByKey(scope) : document.documentElement;
  const isBounded = typeof offscreenLimit === 'number' && !isSmallPage();
  const { required, onScreen } = isBounded && !scope ? findRequiredElements() : { required: new Set(), onScreen: 0 };
  const options = {
    isExhaustive: typeof offscreenLimit !== 'number' || Boolean(scope && root instanceof HTMLSelectElement),
    includesAboveViewport: !isBounded || Boolean(scope),
    required: required.add(root),
  };
  const walk = () =>
    root ? walkFrom([getVisibleProxy(root) ?? root], isBounded ? offscreenLimit - onScreen : Infinity, options) : [];
  const tokens = isBounded && isHugePage() ? runWithSampledHitTests(walk) : walk();
  const isBusy = selectAll('[aria-busy=true],[role=progressbar]:not([aria-valuenow])').some(isVisible);
  return {
    ...getPageMetrics(),
    tokens,
    url: location.href,
    title: document.title,
    loading: document.readyState !== 'complete',
    isBusy,
    hasScripts: document.scripts.length > 0,
  };
}

function getPageMetrics() {
  const page = document.scrollingElement ?? document.documentElement;
  return {
    metrics: {
      width: innerWidth,
      height: innerHeight,
      scrollX: Math.round(scrollX),
      scrollY: Math.round(scrollY),
      pageWidth: page?.scrollWidth ?? 0,
      pageHeight: page?.scrollHeight ?? 0,
    },
  };
}

/** @returns {PageDescription} */
export const getPageInfo = () => ({
  ...getPageMetrics(),
  url: location.href,
  title: document.title,
  pixelRatio: devicePixelRatio,
});
