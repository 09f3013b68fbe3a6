/** Seeded choices, by the SplitMix32 generator. */
export class Random {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = Math.imul(seed, 0x2c1b3c6d);
  }

  /** From 0 to under 1. */
  fraction() {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  /** A whole number; both ends are possible. @type {(low: number, high: number) => number} */
  between(low, high) {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  /** @param {number} probability */
  chance(probability) {
    return this.fraction() < probability;
  }

  /** @type {<Item>(items: readonly Item[]) => Item} */
  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** @type {<Key extends string>(weights: Record<Key, number>) => Key} */
  weighted(weights) {
    const keys = /** @type {(keyof typeof weights)[]} */ (Object.keys(weights));
    let left = this.fraction() * keys.reduce((sum, key) => sum + weights[key], 0);
    return keys.find((key) => (left -= weights[key]) < 0) ?? keys[0];
  }

  /** @type {<Item>(low: number, high: number, make: (index: number) => Item) => Item[]} */
  several(low, high, make) {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }
}
