// Measures the page's Web Vitals.

import { isControl } from '../aria/roles.js';
import { isElement } from '../dom/native.js';
import { startPass } from '../dom/pass-cache.js';
import { waitForFrame } from '../dom/scheduling.js';
import { findClosest, getParent } from '../dom/tree.js';
import { describeElement } from '../elements/element-info.js';

const MAX_INTERACTIONS = 1000;

/**
 * The longest event of each interaction. The browser's own buffer keeps only those over 100 ms.
 * @type {Map<number, {duration: number, target: Node | null}>}
 */
const interactions = new Map();

/** @param {PerformanceEntryList} entries */
function recordInteractions(entries) {
  for (const { interactionId, duration, target } of /** @type {any[]} */ (entries)) {
    const known = interactions.get(interactionId);
    if (!interactionId || (!known && interactions.size >= MAX_INTERACTIONS)) continue;
    interactions.set(interactionId, {
      duration: Math.max(duration, known?.duration ?? 0),
      target: known?.target ?? target,
    });
  }
}

const interactionObserver = new PerformanceObserver((list) => recordInteractions(list.getEntries()));

export function observeInteractions() {
  if (window === top)
    interactionObserver.observe(/** @type {any} */ ({ type: 'event', durationThreshold: 16, buffered: true }));
}

/** @type {(type: string) => any[]} */
function getBufferedEntries(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** The session window with the highest score: layout shifts less than 1 s apart, within 5 s. */
function findWorstShiftWindow() {
  /** @type {any[][]} */
  const windows = [[]];
  for (const shift of getBufferedEntries('layout-shift').filter(({ hadRecentInput }) => !hadRecentInput)) {
    const shifts = windows[windows.length - 1];
    const continues =
      shifts.length > 0 &&
      shift.startTime - shifts.at(-1).startTime < 1000 &&
      shift.startTime - shifts[0].startTime < 5000;
    if (continues) shifts.push(shift);
    else windows.push([shift]);
  }
  const totals = windows.map((shifts) => shifts.reduce((sum, { value }) => sum + value, 0));
  const total = Math.max(...totals);
  return { total, largest: windows[totals.indexOf(total)].toSorted((a, b) => b.value - a.value)[0] };
}

export async function getWebVitals() {
  // An entry is reported once the frame that it belongs to has been shown.
  for (let frames = 0; frames < 4; frames++) await waitForFrame();
  startPass();
  recordInteractions([...interactionObserver.takeRecords(), ...getBufferedEntries('first-input')]);
  /** @type {(value: number | undefined, node?: Node | null, digits?: number) => Vital | undefined} */
  const formatMetric = (value, node, digits = 0) => {
    const el = node?.isConnected && (isElement(node) ? node : getParent(node));
    return value === undefined
      ? undefined
      : [Number(value.toFixed(digits)), el ? describeElement(findClosest(el, isControl) ?? el) : null];
  };
  const paint = getBufferedEntries('largest-contentful-paint').at(-1);
  const { total, largest } = findWorstShiftWindow();
  // One interaction in fifty may be an outlier.
  const slowest = [...interactions.values()].sort((a, b) => b.duration - a.duration)[
    Math.floor(interactions.size / 50)
  ];
  return {
    LCP: formatMetric(paint?.startTime, paint?.element),
    CLS: formatMetric(total, largest?.sources[0]?.node, 3),
    INP: formatMetric(slowest?.duration, slowest?.target),
    TTFB: formatMetric(getBufferedEntries('navigation')[0]?.responseStart),
  };
}
