// The encodings of `Buffer`.

import { createError } from './errors.js';
import { inspectValue } from './inspect.js';

/** @typedef {Readonly<{encode: (text: string) => Uint8Array, decode: (bytes: Uint8Array) => string}>} Codec */

/**
 * Used only as a codec: it rejects input that Node accepts, and lacks most of Node's methods.
 * @type {BufferConstructor}
 */
let NativeBuffer;

/** Called by `start`, because the engine defines `Buffer` after it has evaluated the bundle. */
export function captureNativeBuffer() {
  NativeBuffer = Buffer;
}

/**
 * Skips `sanitizeBase64`.
 * @param {string} base64
 */
export const parseCanonicalBase64 = (base64) => NativeBuffer.from(base64, 'base64');

/** @type {(encoding: BufferEncoding, sanitize: (text: string) => string) => Codec} */
const createNativeCodec = (encoding, sanitize) => ({
  encode: (text) => NativeBuffer.from(sanitize(text), encoding),
  decode: (bytes) => NativeBuffer.prototype.toString.call(bytes, encoding),
});

/** @param {Uint8Array | Uint16Array} codeUnits */
export function decodeCodeUnits(codeUnits) {
  let text = '';
  // In chunks, because the engine limits the argument count.
  for (let index = 0; index < codeUnits.length; index += 8192) {
    text += Reflect.apply(String.fromCharCode, null, codeUnits.subarray(index, index + 8192));
  }
  return text;
}

/** @param {string} text */
const encodeCodeUnits = (text) => new Uint16Array(text.length).map((_, index) => text.charCodeAt(index));

/**
 * Accepts both alphabets, whitespace and missing padding, as Node does.
 * @param {string} text
 */
function sanitizeBase64(text) {
  const digits = text
    .split('=', 1)[0]
    .replace(/[^\w+/-]/g, '')
    .replaceAll('-', '+')
    .replaceAll('_', '/');
  const remainder = digits.length % 4;
  if (remainder < 2) return digits.slice(0, digits.length - remainder);
  // The native decoder rejects a last digit whose unused bits are set.
  const tail = NativeBuffer.from(digits.slice(-remainder).padEnd(4, 'A'), 'base64').subarray(0, remainder - 1);
  return digits.slice(0, -remainder) + BASE64_CODEC.decode(tail);
}

export const UTF8_CODEC = createNativeCodec('utf8', (text) => text.toWellFormed());

/** @type {Codec} */
const BASE64_CODEC = createNativeCodec('base64', sanitizeBase64);

/** @type {Codec} */
const LATIN1_CODEC = { encode: (text) => new Uint8Array(encodeCodeUnits(text)), decode: decodeCodeUnits };

/** @type {Codec} */
export const UTF16_CODEC = Object.freeze({
  encode: (text) => new Uint8Array(encodeCodeUnits(text).buffer),
  decode: (bytes) => decodeCodeUnits(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
});

/** @type {Record<string, Codec>} */
const CODECS = {
  utf8: UTF8_CODEC,
  hex: createNativeCodec('hex', (text) => text.slice(0, text.search(/[^\da-f]|$/i) & ~1)),
  base64: BASE64_CODEC,
  base64url: {
    ...BASE64_CODEC,
    decode: (bytes) => BASE64_CODEC.decode(bytes).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''),
  },
  latin1: LATIN1_CODEC,
  binary: LATIN1_CODEC,
  ascii: { ...LATIN1_CODEC, decode: (bytes) => decodeCodeUnits(bytes.map((byte) => byte & 0x7f)) },
  utf16le: UTF16_CODEC,
  ucs2: UTF16_CODEC,
};

/** @param {unknown} encoding */
export const findCodec = (encoding) => CODECS[String(encoding).toLowerCase().replace('-', '')];

/** @param {unknown} encoding */
export function getCodec(encoding) {
  const codec = findCodec(encoding || 'utf8');
  if (!codec) throw createError('ERR_UNKNOWN_ENCODING', `unknown \`encoding\` ${inspectValue(encoding)}`, TypeError);
  return codec;
}
