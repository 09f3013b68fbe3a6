// Builds a script's globals over the engine's natives, and runs the script.

import { createAbortController } from './abort.js';
import { ScriptBuffer, defineNumericAccessors } from './buffer.js';
import { captureNativeBuffer } from './codecs.js';
import { createConsole } from './console.js';
import { createCryptoModule } from './crypto.js';
import { createDaemonBinding } from './daemon.js';
import { createEventLoop } from './event-loop.js';
import { createFetch } from './fetch.js';
import { createFsModule } from './fs.js';
import { ScriptHeaders } from './headers.js';
import { serializeJson, unwrapResponse } from './natives.js';
import { createPathModule } from './path.js';
import { createRequire, stripPreamble } from './require.js';
import { patchUrlClasses } from './url.js';

/** @import { NativeCall, Natives } from './natives.js' */

/**
 * The engine's entry point.
 * @type {(natives: Natives, settingsJson: string) => object}
 */
export function start(natives, settingsJson) {
  const { path: scriptPath, source, cwd, params, methods } = JSON.parse(settingsJson);
  captureNativeBuffer();
  defineNumericAccessors();
  // The native `Buffer` is a lexical global, which shadows the property of `globalThis`.
  Buffer = /** @type {any} */ (ScriptBuffer);
  const eventLoop = createEventLoop(natives);
  /** @type {(operation: string, value: unknown) => void} */
  const sendNotification = (operation, value) => natives.send(0, operation, serializeJson(value));
  /** @type {NativeCall} */
  const callSync = (operation, request) => unwrapResponse(natives.now(operation, serializeJson(request)), new Error());

  const browser = Object.fromEntries(
    methods.map((/** @type {string} */ name) => [
      name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
      (methodParams = {}) => eventLoop.callAsync(`browser_${name}`, methodParams),
    ]),
  );
  const path = createPathModule(cwd);
  const fs = createFsModule(callSync, path);
  const builtins = { fs, 'fs/promises': fs.promises, path, crypto: createCryptoModule(callSync) };
  const { signal, abort } = createAbortController();
  patchUrlClasses();
  // These come with the native `Buffer`, and `Blob.arrayBuffer` crashes the script.
  for (const name of ['Blob', 'File']) Reflect.deleteProperty(globalThis, name);
  Object.defineProperty(globalThis, '__tabdTrackRejection', { value: eventLoop.trackRejection });
  // As globals, so that a script may declare a `const` of the same name.
  Object.assign(globalThis, {
    params,
    browser,
    signal,
    daemon: createDaemonBinding(browser),
    require: createRequire(natives.compile, builtins, scriptPath),
    onUpdate: (/** @type {unknown} */ update) => sendNotification('update', update),
    ctx: { cwd, signal },
    console: createConsole((line) => sendNotification('log', line)),
    fetch: createFetch(eventLoop.callAsync, signal),
    Buffer: ScriptBuffer,
    Headers: ScriptHeaders,
    setTimeout: eventLoop.setTimeout,
    clearTimeout: eventLoop.clearTimeout,
    // The engine discards an exception from a native microtask, but tracks a rejection.
    queueMicrotask: (/** @type {() => void} */ callback) => void Promise.resolve().then(() => callback()),
  });

  eventLoop.runBody(() => natives.compile(`(async function () {${stripPreamble(source)}\n})`, scriptPath)());
  return {
    // The engine also calls this after a normal end.
    abort: () => void (eventLoop.hasSucceeded() || abort()),
    settle: eventLoop.settleOperation,
    checkStuck: eventLoop.endIfIdle,
  };
}
