// The Fetch API's `Headers`.

export class ScriptHeaders {
  /** @type {Map<string, string>} */
  #values = new Map();
  /** @param {any} [init] */
  constructor(init = {}) {
    for (const [name, value] of Symbol.iterator in init ? init : Object.entries(init)) this.append(name, value);
  }
  /** @param {string} name */
  get(name) {
    return this.#values.get(name.toLowerCase()) ?? null;
  }
  /** @param {string} name */
  has(name) {
    return this.#values.has(name.toLowerCase());
  }
  /** @type {(name: string, value: unknown) => void} */
  set(name, value) {
    this.#values.set(name.toLowerCase(), String(value).trim());
  }
  /** @type {(name: string, value: unknown) => void} */
  append(name, value) {
    const separator = name.toLowerCase() === 'cookie' ? '; ' : ', ';
    this.set(name, this.has(name) ? this.get(name) + separator + String(value).trim() : value);
  }
  /** @param {string} name */
  delete(name) {
    this.#values.delete(name.toLowerCase());
  }
  keys() {
    return [...this.#values.keys()].sort().values();
  }
  values() {
    return [...this].map(([, value]) => value).values();
  }
  entries() {
    return [...this.keys()].map((name) => [name, this.get(name)]).values();
  }
  /** @type {(callback: Function, thisArg?: unknown) => void} */
  forEach(callback, thisArg) {
    for (const [name, value] of this) callback.call(thisArg, value, name, this);
  }
  [Symbol.iterator]() {
    return this.entries();
  }
}
