// Tracks requests, file reads, messages and other asynchronous operations.

import {
  beginWork,
  endWork,
  getRequestLabel,
  isCausedByAction,
  isPending,
  isTracking,
  markAsBackground,
  recordPortMessage,
  setRequestLabel,
} from './activity.js';
import { addListener, apply, eventBus, nativeClearTimeout, nativeSetTimeout, removeListener, then } from './natives.js';
import { observeCalls, wrapMethod } from './wrap.js';

const REPLY_TIMEOUT_MS = 400;
const REPLY_IDLE_MS = 80;

let isLayoutObserved = false;

/** Whether the page has used an observer whose callbacks run once per frame. */
export const hasLayoutObservers = () => isLayoutObserved;

/** @type {(owner: any, name: string, getLabel: (self: any, args: any[]) => string | undefined) => void} */
function wrapAsyncMethod(owner, name, getLabel) {
  wrapMethod(owner, name, (native, self, args) => {
    const promise = apply(native, self, args);
    const label = isCausedByAction() && getLabel(self, args);
    if (label) beginWork(promise, label);
    const settle = () => (isPending(promise) ? endWork(promise) : markAsBackground());
    // The page gets the derived promise, so a rejection that it ignores is still reported once.
    return apply(then, promise, [
      (/** @type {unknown} */ value) => (settle(), value),
      (/** @type {unknown} */ error) => {
        settle();
        throw error;
      },
    ]);
  });
}

/** @type {(source: EventTarget, label: string, finalEvents: string[]) => void} */
function trackUntilEvent(source, label, finalEvents) {
  beginWork(source, label);
  // Ending in a task of its own lets the page's listeners for that event count as caused by the action.
  const finish = () => {
    for (const type of finalEvents) removeListener(source, type, finish);
    nativeSetTimeout(() => endWork(source));
  };
  for (const type of finalEvents) addListener(source, type, finish);
}

/**
 * A message may get no reply, so this waits briefly, and then for as long as replies keep arriving.
 * @type {(source: EventTarget, label: string, replyEvent: string) => void}
 */
function trackReply(source, label, replyEvent) {
  if (isPending(source)) return;
  const finish = () => {
    removeListener(source, replyEvent, extendTimeout);
    endWork(source);
  };
  let timer = nativeSetTimeout(finish, REPLY_TIMEOUT_MS);
  const extendTimeout = () => {
    nativeClearTimeout(timer);
    timer = nativeSetTimeout(finish, isTracking() ? REPLY_IDLE_MS : 0);
  };
  beginWork(source, label);
  addListener(source, replyEvent, extendTimeout);
}

/** @param {any} resource */
const formatRequestLabel = (resource) =>
  `a request to ${typeof resource === 'string' ? resource : (resource?.url ?? resource?.href)}`;

export function instrumentAsyncApis() {
  wrapAsyncMethod(window, 'fetch', (_, [resource, options]) =>
    options?.keepalive ? undefined : formatRequestLabel(resource),
  );
  for (const name of ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData']) {
    wrapAsyncMethod(Response.prototype, name, formatRequestLabel);
    wrapAsyncMethod(Blob.prototype, name, () => 'a file being read');
  }
  for (const name of ['digest', 'encrypt', 'decrypt', 'sign', 'verify', 'deriveKey', 'deriveBits', 'importKey']) {
    wrapAsyncMethod(window.SubtleCrypto?.prototype, name, () => 'cryptography');
  }
  for (const name of ['read', 'readText', 'write', 'writeText']) {
    wrapAsyncMethod(window.Clipboard?.prototype, name, () => 'the clipboard');
  }
  wrapAsyncMethod(ReadableStreamDefaultReader.prototype, 'read', () => 'a stream');
  wrapAsyncMethod(/** @type {any} */ (window).Scheduler?.prototype, 'postTask', () => 'a task');
  observeCalls(XMLHttpRequest.prototype, ['open'], (request, [, url]) =>
    setRequestLabel(request, formatRequestLabel(url)),
  );
  observeCalls(XMLHttpRequest.prototype, ['send'], (request) => {
    if (isCausedByAction() && request.readyState !== 4)
      trackUntilEvent(request, getRequestLabel(request) ?? 'a request', ['loadend']);
  });
  observeCalls(FileReader.prototype, ['readAsText', 'readAsDataURL', 'readAsArrayBuffer'], (reader) => {
    if (isCausedByAction()) trackUntilEvent(reader, 'a file being read', ['loadend']);
  });
  observeCalls(IDBFactory.prototype, ['open'], (_, __, request) => {
    if (isCausedByAction()) trackUntilEvent(request, 'a database', ['success', 'error', 'blocked']);
  });
  observeCalls(IDBDatabase.prototype, ['transaction'], (_, __, transaction) => {
    if (isCausedByAction()) trackUntilEvent(transaction, 'a database', ['complete', 'abort']);
  });
  observeCalls(
    WebSocket.prototype,
    ['send'],
    (socket) => isCausedByAction() && trackReply(socket, 'a WebSocket reply', 'message'),
  );
  observeCalls(
    Worker.prototype,
    ['postMessage'],
    (worker) => isCausedByAction() && trackReply(worker, 'a worker', 'message'),
  );
  observeCalls(
    History.prototype,
    ['back', 'forward', 'go'],
    () => isCausedByAction() && trackReply(window, 'history', 'popstate'),
  );
  observeCalls(
    window.Geolocation?.prototype,
    ['getCurrentPosition'],
    () => isCausedByAction() && trackReply(eventBus, 'a position', CHANNEL),
  );
  // Frameworks render in tasks that they post to themselves.
  observeCalls(MessagePort.prototype, ['postMessage'], recordPortMessage);
  for (const observer of [IntersectionObserver, ResizeObserver]) {
    observeCalls(observer.prototype, ['observe'], () => (isLayoutObserved = true));
  }
}
