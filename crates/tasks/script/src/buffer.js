// A subset of Node's `Buffer`.

import { UTF16_CODEC, UTF8_CODEC, decodeCodeUnits, findCodec, getCodec, parseCanonicalBase64 } from './codecs.js';
import { createError } from './errors.js';
import { checkRange, checkString, createTypeError } from './validation.js';

/**
 * Shares the memory of `view`.
 * @param {ArrayBufferView} view
 */
export const wrapBytes = ({ buffer, byteOffset, byteLength }) =>
  new ScriptBuffer(/** @type {ArrayBuffer} */ (buffer), byteOffset, byteLength);

/** @type {(data: unknown, encoding?: unknown) => ScriptBuffer} */
export function convertToBuffer(data, encoding) {
  if (typeof data === 'string') return wrapBytes(getCodec(encoding).encode(data));
  if (!ArrayBuffer.isView(data)) throw createTypeError('data', 'a string, Buffer, TypedArray or DataView', data);
  return wrapBytes(data);
}

export class ScriptBuffer extends Uint8Array {
  /** @type {(value: any, encodingOrOffset?: any, length?: any) => ScriptBuffer} */
  static from(value, encodingOrOffset, length) {
    if (typeof value === 'string') return convertToBuffer(value, encodingOrOffset);
    if (value instanceof ArrayBuffer) return new ScriptBuffer(value, encodingOrOffset, length);
    const list = value?.type === 'Buffer' ? value.data : value;
    if (typeof list?.length !== 'number') throw createTypeError('value', 'a string, Buffer or array', value);
    return new ScriptBuffer(list);
  }
  /** @type {(size: number, fill?: unknown, encoding?: string) => ScriptBuffer} */
  static alloc(size, fill = 0, encoding) {
    return new ScriptBuffer(checkRange('size', size, 0, Number.MAX_SAFE_INTEGER)).fill(fill, encoding);
  }
  static allocUnsafe = (/** @type {number} */ size) => ScriptBuffer.alloc(size);
  static isBuffer = (/** @type {unknown} */ value) => value instanceof ScriptBuffer;
  static isEncoding = (/** @type {unknown} */ encoding) => Boolean(findCodec(encoding));
  /** @type {(value: any, encoding?: string) => number} */
  static byteLength = (value, encoding) => value?.byteLength ?? convertToBuffer(value, encoding).length;
  /** @type {(left: Uint8Array, right: Uint8Array) => number} */
  static compare(left, right) {
    const index = left.findIndex((byte, index) => byte !== right[index]);
    return Math.sign(index < 0 ? left.length - right.length : left[index] - (right[index] ?? -1));
  }
  /** @type {(list: Uint8Array[], totalLength?: number) => ScriptBuffer} */
  static concat(list, totalLength = list.reduce((sum, chunk) => sum + chunk.length, 0)) {
    const result = new ScriptBuffer(totalLength);
    let offset = 0;
    for (const chunk of list) {
      if (!(chunk instanceof Uint8Array)) throw createTypeError('list', 'an array of Buffers', chunk);
      offset += wrapBytes(chunk).copy(result, offset);
    }
    return result;
  }
  /** @type {(encoding?: unknown, start?: number, end?: number) => string} */
  toString(encoding, start = 0, end = this.length) {
    return getCodec(encoding).decode(this.subarray(Math.max(start, 0), Math.max(end, 0)));
  }
  toJSON() {
    return { type: 'Buffer', data: [...this] };
  }
  /**
   * Shares memory, unlike `Uint8Array`'s.
   * @type {(start?: number, end?: number) => any}
   */
  slice(start, end) {
    return this.subarray(start, end);
  }
  /** @param {Uint8Array} other */
  equals(other) {
    return ScriptBuffer.compare(this, other) === 0;
  }
  /** @type {(target: Uint8Array, targetStart?: number, start?: number, end?: number) => number} */
  copy(target, targetStart = 0, start = 0, end = this.length) {
    const destination = target.subarray(checkRange('targetStart', targetStart, 0, Infinity));
    const source = this.subarray(checkRange('start', start, 0, this.length), end).subarray(0, destination.length);
    destination.set(source);
    return source.length;
  }
  /** @type {(text: string, ...args: any[]) => number} */
  write(text, ...args) {
    const codec = getCodec(typeof args.at(-1) === 'string' && args.pop());
    const [offset = 0, length = Infinity] = args;
    const bytes = wrapBytes(codec.encode(checkString('text', text)));
    let end = Math.min(length, this.length - checkRange('offset', offset, 0, this.length));
    // Node writes no partial character.
    while (codec === UTF8_CODEC && bytes[end] >> 6 === 0b10) end--;
    return bytes.copy(this, offset, 0, codec === UTF16_CODEC ? end & ~1 : end);
  }
  /** @type {(value: any, ...args: any[]) => this} */
  fill(value, ...args) {
    const encoding = typeof args.at(-1) === 'string' && args.pop();
    if (typeof value !== 'string' && !ArrayBuffer.isView(value)) return super.fill(value, ...args);
    const pattern = convertToBuffer(value, encoding);
    this.subarray(...args).forEach((_, index, range) => (range[index] = pattern[index % pattern.length]));
    return this;
  }
  /** @type {(method: 'indexOf' | 'lastIndexOf', value: unknown, args: any[]) => number} */
  #searchBytes(method, value, args) {
    const encoding = typeof args.at(-1) === 'string' && args.pop();
    if (typeof value === 'number') return Reflect.apply(Uint8Array.prototype[method], this, [value & 0xff, ...args]);
    const offset = args[0] < 0 ? args[0] + this.length : args[0];
    return decodeCodeUnits(this)[method](decodeCodeUnits(convertToBuffer(value, encoding)), offset);
  }
  /** @type {(value: unknown, ...args: any[]) => number} */
  indexOf(value, ...args) {
    return this.#searchBytes('indexOf', value, args);
  }
  /** @type {(value: unknown, ...args: any[]) => number} */
  lastIndexOf(value, ...args) {
    return this.#searchBytes('lastIndexOf', value, args);
  }
  /** @type {(value: unknown, ...args: any[]) => boolean} */
  includes(value, ...args) {
    return this.indexOf(value, ...args) >= 0;
  }
}

/** Defines `readUInt32BE`, `writeDoubleLE` and so on over `DataView`. */
export function defineNumericAccessors() {
  for (const type of 'Int8 Uint8 Int16 Uint16 Int32 Uint32 BigInt64 BigUint64 Float32 Float64'.split(' ')) {
    const bitCount = Number(type.replace(/\D+/, ''));
    const minimum = type.includes('Int') ? -(1n << BigInt(bitCount - 1)) : 0n;
    const maximum = minimum + (1n << BigInt(bitCount)) - 1n;
    /** @type {(bytes: Uint8Array, offset: number) => any} */
    const createView = (bytes, offset) => {
      const maxOffset = bytes.length - bitCount / 8;
      if (maxOffset < 0)
        throw createError('ERR_BUFFER_OUT_OF_BOUNDS', `the buffer is too short for ${type}`, RangeError);
      return new DataView(bytes.buffer, bytes.byteOffset + checkRange('offset', offset, 0, maxOffset));
    };
    for (const name of [type.replace('Float32', 'Float').replace('Float64', 'Double'), type.replace('Uint', 'UInt')]) {
      for (const byteOrder of bitCount === 8 ? [''] : ['LE', 'BE']) {
        Object.defineProperties(ScriptBuffer.prototype, {
          [`read${name}${byteOrder}`]: {
            configurable: true,
            /** @this {Uint8Array} */
            value(offset = 0) {
              return createView(this, offset)[`get${type}`](0, byteOrder === 'LE');
            },
          },
          [`write${name}${byteOrder}`]: {
            configurable: true,
            /** @this {Uint8Array} @param {number} value */
            value(value, offset = 0) {
              if (!type.startsWith('Float')) checkRange('value', value, minimum, maximum);
              createView(this, offset)[`set${type}`](0, value, byteOrder === 'LE');
              return offset + bitCount / 8;
            },
          },
        });
      }
    }
  }
}

/** @type {(data: unknown, encoding?: unknown) => string} */
export const encodeBase64 = (data, encoding) => convertToBuffer(data, encoding).toString('base64');

/**
 * For base64 from the daemon.
 * @param {string} base64
 */
export const decodeBase64 = (base64) => wrapBytes(parseCanonicalBase64(base64));

/** @type {(bytes: ScriptBuffer, encoding?: string) => ScriptBuffer | string} */
export const applyEncoding = (bytes, encoding) =>
  encoding && encoding !== 'buffer' ? bytes.toString(encoding) : bytes;
