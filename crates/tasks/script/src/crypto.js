// A subset of `node:crypto`.

import { ScriptBuffer, applyEncoding, convertToBuffer, decodeBase64 } from './buffer.js';
import { createError } from './errors.js';
import { checkOptions, checkRange, checkString, createTypeError } from './validation.js';

/** @import { NativeCall } from './natives.js' */

/** @param {NativeCall} callSync */
export function createCryptoModule(callSync) {
  /** @type {(size: number, callback?: Function) => ScriptBuffer | undefined} */
  const randomBytes = (size, callback) => {
    if (typeof size !== 'number') throw createTypeError('size', 'a number', size);
    const bytes = decodeBase64(callSync('random', Math.trunc(checkRange('size', size, 0, 2 ** 20))));
    return callback ? void queueMicrotask(() => callback(null, bytes)) : bytes;
  };
  return {
    randomBytes,
    randomUUID() {
      const bytes = /** @type {ScriptBuffer} */ (randomBytes(16));
      [bytes[6], bytes[8]] = [(bytes[6] & 0x0f) | 0x40, (bytes[8] & 0x3f) | 0x80];
      return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
    },
    /** @type {(algorithm: string, options?: object) => object} */
    createHash(algorithm, options) {
      checkOptions('createHash', options, {});
      // Rejects an unknown `algorithm` here instead of in `digest`.
      callSync('hash', { algorithm: checkString('algorithm', algorithm) });
      /** @type {Uint8Array[] | undefined} */
      let chunks = [];
      const getChunks = () => {
        if (!chunks) throw createError('ERR_CRYPTO_HASH_FINALIZED', '`digest` was already called');
        return chunks;
      };
      return {
        /** @type {(data: unknown, encoding?: string) => object} */
        update(data, encoding) {
          // Copied, because the caller may reuse `data` before `digest`.
          getChunks().push(new Uint8Array(convertToBuffer(data, encoding)));
          return this;
        },
        /** @param {string} [encoding] */
        digest(encoding) {
          const data = ScriptBuffer.concat(getChunks()).toString('base64');
          chunks = undefined;
          return applyEncoding(decodeBase64(callSync('hash', { algorithm, data })), encoding);
        },
      };
    },
  };
}
