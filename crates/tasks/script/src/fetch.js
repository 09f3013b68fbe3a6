// A subset of `fetch`. The daemon sends the request, under the caller's policy.

import { decodeBase64, encodeBase64 } from './buffer.js';
import { throwUnsupported } from './errors.js';
import { ScriptHeaders } from './headers.js';
import { checkOptions } from './validation.js';

/** @import { AsyncCall } from './natives.js' */

class ScriptResponse {
  #result;
  #requestUrl;
  bodyUsed = false;

  /**
   * @param {{url: string, status: number, statusText: string, headers: object, body: string}} result
   * @param {string} requestUrl
   */
  constructor(result, requestUrl) {
    this.#result = result;
    this.#requestUrl = requestUrl;
    this.url = result.url.split('#')[0];
    this.redirected = this.url !== requestUrl.split('#')[0];
    this.status = result.status;
    this.statusText = result.statusText;
    this.ok = result.status >= 200 && result.status < 300;
    this.headers = new ScriptHeaders(result.headers);
  }
  #checkUnused() {
    if (this.bodyUsed) throw new TypeError('the response body has already been read');
  }
  #consumeBody() {
    this.#checkUnused();
    this.bodyUsed = true;
    return decodeBase64(this.#result.body);
  }
  get body() {
    return throwUnsupported('streaming `Response.body`');
  }
  clone() {
    this.#checkUnused();
    return new ScriptResponse(this.#result, this.#requestUrl);
  }
  async text() {
    return this.#consumeBody()
      .toString()
      .replace(/^\ufeff/, '');
  }
  async json() {
    return JSON.parse(await this.text());
  }
  async bytes() {
    return new Uint8Array(this.#consumeBody());
  }
  async arrayBuffer() {
    return (await this.bytes()).buffer;
  }
}

/** @type {(body: any) => [content: unknown, contentType?: string]} */
function extractBody(body) {
  if (ArrayBuffer.isView(body)) return [body];
  if (body instanceof ArrayBuffer) return [new Uint8Array(body)];
  if (body instanceof URLSearchParams) return [String(body), 'application/x-www-form-urlencoded;charset=UTF-8'];
  if (body[Symbol.asyncIterator]) throwUnsupported('fetch: a streaming `body`');
  return [String(body), 'text/plain;charset=UTF-8'];
}

/** @type {(callAsync: AsyncCall, signal: object) => (url: unknown, options?: object) => Promise<ScriptResponse>} */
export const createFetch = (callAsync, signal) => async (url, options) => {
  const {
    method,
    headers: headersInit,
    body,
  } = checkOptions('fetch', options, {
    method: true,
    headers: true,
    body: true,
    signal: [signal],
    redirect: ['follow'],
  });
  const { href } = new URL(String(url));
  const headers = new ScriptHeaders(headersInit ?? {});
  let base64;
  if (body !== undefined && body !== null) {
    if (/^(GET|HEAD)$/i.test(method ?? 'GET')) throw new TypeError('a GET or HEAD request cannot have a `body`');
    const [content, contentType] = extractBody(body);
    if (contentType && !headers.has('content-type')) headers.set('content-type', contentType);
    base64 = encodeBase64(content);
  }
  const request = { url: href, method, headers: Object.fromEntries(headers), body: base64 };
  return new ScriptResponse(await callAsync('fetch', request, new TypeError()), href);
};
