// Caches that last for one pass: a synchronous period in which the page cannot change.

/** @type {Map<unknown, unknown>[]} */
const passCaches = [];
/** @type {(() => unknown)[]} */
const passResets = [];

/**
 * Caches the results of `compute` until the next pass.
 * @template T
 * @template [Key=Element]
 * @param {(el: Key) => T} compute
 * @returns {(el: Key) => T}
 */
export function memoizePerPass(compute) {
  /** @type {Map<Key, T>} */
  const cache = new Map();
  passCaches.push(cache);
  return (el) => {
    let result = cache.get(el);
    if (result === undefined) cache.set(el, (result = compute(el)));
    return result;
  };
}

/**
 * Like `memoizePerPass`, for a function with no argument.
 * @template T
 * @param {() => T} compute
 * @returns {() => T}
 */
export function computeOncePerPass(compute) {
  return /** @type {(key?: any) => T} */ (memoizePerPass(compute));
}

/** @param {() => unknown} reset Clears state that is valid for one pass. */
export function onPassStart(reset) {
  passResets.push(reset);
}

export function startPass() {
  for (const reset of passResets) reset();
  for (const cache of passCaches) if (cache.size > 0) cache.clear();
}
