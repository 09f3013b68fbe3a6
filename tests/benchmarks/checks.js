/** @import {Answer, Driver} from './types.js' */

/**
 * A fast wrong answer must not count.
 * @param {Answer} response
 * @param {string} expected
 */
export function mustShow(response, expected) {
  if (!response.text.includes(expected)) throw new Error(`expected "${expected}" in: ${response.text.slice(0, 300)}`);
  return response;
}

/**
 * Finds the reference by which a tool knows an element.
 * @param {Driver} driver
 * @param {Answer} snapshot
 * @param {string} label Such as `button "Save"`.
 */
export function refIn(driver, snapshot, label) {
  const ref = driver.refPattern(label).exec(snapshot.text)?.[1];
  if (ref === undefined) throw new Error(`no ${label} in: ${snapshot.text.slice(0, 300)}`);
  return ref;
}

/**
 * A driver's optional method, for a row that cannot do without it.
 * @template Method
 * @param {Method | undefined} method
 */
export function required(method) {
  if (!method) throw new Error("this tool's driver lacks a method that the row needs");
  return method;
}
