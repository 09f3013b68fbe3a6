// The numeric keys by which Rust refers to elements.

import { isWithin } from './tree.js';

/** @type {WeakMap<Element, number>} */
const keysByElement = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elementsByKey = new Map();
let lastKey = 0;
let sweepThreshold = 4096;

/** @param {Element} el */
export function getKey(el) {
  let key = keysByElement.get(el);
  if (key !== undefined) return key;
  if (elementsByKey.size > sweepThreshold) {
    for (const [old, reference] of elementsByKey) if (!reference.deref()) elementsByKey.delete(old);
    sweepThreshold = Math.max(4096, elementsByKey.size * 2);
  }
  key = ++lastKey;
  keysByElement.set(el, key);
  elementsByKey.set(key, new WeakRef(el));
  return key;
}

/**
 * Unlike `getKey`, assigns no key.
 * @param {Element} el
 */
export const findKey = (el) => keysByElement.get(el);

/**
 * The element with this key, if it is still in the document.
 * @param {number} key
 */
export function getElementByKey(key) {
  const el = elementsByKey.get(key)?.deref();
  return el?.isConnected && el.ownerDocument === document ? el : undefined;
}

/** @param {CallRequest<'listRemovedKeys'>} request */
export const filterRemovedKeys = ({ keys }) => keys.filter((key) => !getElementByKey(key));

/**
 * The keys in `outer` whose element contains one of `inner`.
 * @param {CallRequest<'listContainers'>} request
 */
export const filterContainerKeys = ({ outer, inner }) =>
  outer.filter((key) => {
    const container = getElementByKey(key);
    return container && inner.some((innerKey) => isWithin(getElementByKey(innerKey) ?? null, container));
  });
