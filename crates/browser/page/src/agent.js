// The entry point in the isolated world.

import { installActivityListener } from './bridge/hook-client.js';
import { CALLS } from './calls.js';
import { getElementByKey } from './dom/keys.js';
import { startPass } from './dom/pass-cache.js';
import {
  beginMarkupSearch,
  hasProbeCandidates,
  registerProbeResult,
  shouldSearchMarkup,
  takeProbeCandidates,
} from './dom/probe.js';
import { observeInteractions } from './inspection/web-vitals.js';
import { installInterceptors } from './interceptors/install.js';
import { installPickerListeners } from './recorder/picker.js';
import { observePasswordReveals } from './security/secret-fields.js';
import { installPasswordListeners } from './security/typed-passwords.js';
import { clearPendingChange } from './tracking/change-signal.js';

/** @import { Call } from './calls.js' */

/** @type {(value: unknown) => string} */
const serializeResponse = (value) => JSON.stringify({ value: value ?? null });

/**
 * Returns JSON: the call's value or, unless `isProbed`, a request to probe for closed shadow roots and frames first.
 * @type {(name: keyof typeof CALLS, request: unknown, isProbed: boolean) => Promise<string>}
 */
async function dispatchCall(name, request, isProbed) {
  const { handler, scan, wait } = /** @type {Call<unknown, unknown>} */ (CALLS[name]);
  const pending = wait ? await wait(request) : undefined;
  startPass();
  try {
    if (!scan) return serializeResponse(await handler(request));
    clearPendingChange();
    scan();
    if (hasProbeCandidates() && !isProbed) return JSON.stringify({ probe: shouldSearchMarkup() ? 'many' : 'few' });
    return serializeResponse(handler(request, pending));
  } finally {
    startPass();
  }
}

function installAgent() {
  // Listeners of one event run in this order, so the password listeners see input that an interceptor stops.
  installActivityListener();
  observePasswordReveals(document);
  installPasswordListeners();
  installInterceptors();
  observeInteractions();
  installPickerListeners();
  /** @type {any} */ (globalThis).tabd = {
    call: dispatchCall,
    documentToSearch: beginMarkupSearch,
    takeSuspects: takeProbeCandidates,
    elementOf: getElementByKey,
    adopt: registerProbeResult,
  };
}

installAgent();
