/** @import {Target} from './types.js' */

/**
 * @param {string} text
 * @param {(ours: number, bestOther: number) => boolean} holds
 * @returns {Target}
 */
export function againstOthers(text, holds) {
  return { text, isMet: (ours, bestOther) => (bestOther === undefined ? undefined : holds(ours, bestOther)) };
}

/** @param {number} factor */
export function timesBetter(factor) {
  return againstOthers(`${factor}× better`, (ours, bestOther) => ours * factor <= bestOther);
}

/**
 * @param {number} limit
 * @param {string} unit
 * @returns {Target}
 */
export function atMost(limit, unit) {
  return { text: `≤ ${limit.toLocaleString('en')} ${unit}`, isMet: (ours) => ours <= limit };
}
