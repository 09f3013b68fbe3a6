// Closed shadow roots and frame ids are inaccessible to scripts, so Rust probes candidate elements over CDP.

import { setFrameId } from './frame-ids.js';
import { matchesSelector } from './native.js';
import { isSmallPage } from './roots.js';
import { registerClosedShadowRoot } from './tree.js';

const MANY_CANDIDATES = 50;
/** Longer markup, scripts included, takes more time to fetch than the candidates take to probe. */
const SHORT_MARKUP_CHARACTERS = 100_000;

/**
 * Each element's size at its last probe. Attaching a shadow root later changes the size.
 * @type {WeakMap<Element, number>}
 */
const probedSizes = new WeakMap();

/** @type {Element[]} */
const probeCandidates = [];
/**
 * The candidates that need no probe if the markup search finds no closed root.
 * @type {Set<Element>}
 */
let searchedCandidates = new Set();

/** @param {Element} el */
export function addProbeCandidate(el) {
  probeCandidates.push(el);
}

/**
 * Queues `el` for a probe if it may have a closed shadow root that no probe has seen.
 * @type {(el: Element, tag: string, isCustom: boolean) => void}
 */
export function checkHostCandidate(el, tag, isCustom) {
  const isLikelyHost =
    isCustom || !el.firstChild || (tag === 'div' && !el.firstElementChild && !el.textContent?.trim());
  if (!isLikelyHost && (probedSizes.has(el) || !(isSmallPage() || (tag === 'div' && el.id)))) return;
  const size = isLikelyHost && el instanceof HTMLElement ? el.offsetWidth * el.offsetHeight : 0;
  const state = size + (isCustom && el.matches(':defined') ? 0.5 : 0);
  if (probedSizes.get(el) === state) return;
  probedSizes.set(el, state);
  probeCandidates.push(el);
}

/** @param {Element} host An element of tabd's own, with no size. */
export function excludeFromProbes(host) {
  probedSizes.set(host, 0);
}

export const hasProbeCandidates = () => probeCandidates.length > 0;

export const shouldSearchMarkup = () =>
  probeCandidates.length >= MANY_CANDIDATES &&
  isSmallPage() &&
  (document.documentElement.textContent ?? '').length < SHORT_MARKUP_CHARACTERS;

export function beginMarkupSearch() {
  searchedCandidates = new Set(probeCandidates.filter((el) => !matchesSelector(el, 'iframe,frame')));
  return document;
}

/** @param {boolean} hasNoRoot */
export function takeProbeCandidates(hasNoRoot) {
  const remaining = probeCandidates.splice(0).filter((el) => !hasNoRoot || !searchedCandidates.has(el));
  searchedCandidates.clear();
  return remaining;
}

/**
 * Registers a closed shadow root, or a frame element with its `frameId`.
 * @param {Element | ShadowRoot} node
 * @param {string} frameId
 */
export function registerProbeResult(node, frameId) {
  if (node instanceof ShadowRoot) registerClosedShadowRoot(node);
  else setFrameId(node, frameId);
}
