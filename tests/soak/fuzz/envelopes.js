import { join } from 'node:path';
import { withSite } from '../site.js';
import { ATTACHED, EVENTS, RESULTS } from './mock-browser.js';
import { mutateJson } from './mutate.js';
import { judge } from './trial.js';
import { acceptWebSocket } from './websocket.js';

const BURSTS = 12;
const EVENTS_PER_BURST = 25;
/** A reply that has lost its id is never heard, so its call takes this long. */
const TIMEOUT_MS = 60;

/**
 * A mock DevTools endpoint. `Browser.burst` makes it send damaged events, and `Browser.echo` is always answered soundly.
 * @param {import('./trial.js').Trial} trial
 * @param {import('node:http').Server} server
 */
function serveMock({ random, count }, server) {
  const mock = { damagesReplies: false, lastDamaged: Buffer.alloc(0), hangUp: () => {} };
  server.on('upgrade', (request, socket) => {
    mock.hangUp = () => void socket.destroy();
    const sendSound = (/** @type {object} */ message) => send(Buffer.from(JSON.stringify(message)));
    /** @param {object} message */
    function sendDamaged(message) {
      count('damaged messages');
      send((mock.lastDamaged = Buffer.from(mutateJson(random, message))));
    }
    const send = acceptWebSocket(request, socket, (text) => {
      const { id, method, params, sessionId } = JSON.parse(text);
      if (method === 'Target.attachToTarget' && params.targetId === 'TAB') sendSound(ATTACHED);
      for (let sent = 0; method === 'Browser.burst' && sent < EVENTS_PER_BURST; sent++) {
        // The sound ones build up the state that the damaged ones then meet.
        (random.chance(0.7) ? sendDamaged : sendSound)(random.pick(EVENTS));
      }
      if (method === 'Browser.burst')
        sendSound({ method: 'Page.javascriptDialogClosed', params: {}, sessionId: 'SESSION' });
      const reply = { id, result: method === 'Browser.echo' ? params : (RESULTS[method] ?? {}), sessionId };
      if (!mock.damagesReplies || method === 'Browser.echo') sendSound(reply);
      else sendDamaged(random.chance(0.2) ? { id, error: { code: -32000, message: 'No', data: 'why' } } : reply);
    });
  });
  return mock;
}

/** @param {import('./trial.js').Trial} trial */
export async function fuzzEnvelopes(trial) {
  const { random, daemon } = trial;
  /** @type {[string, object?][]} */
  const looks = [
    ['status'],
    ['list_tabs'],
    ['console', { all: true }],
    ['network', { all: true }],
    ['request', { id: 1 }],
    ['har', { path: join(daemon.home, 'mock.har') }],
    ['execute_js', { expression: '1 + 1' }],
    ['get_cookies', { all: true }],
    ['page_info'],
    ['snapshot'],
  ];
  await withSite(
    () => '',
    async ({ url, server }) => {
      const mock = serveMock(trial, server);
      const client = await daemon.connect('envelopes');
      try {
        await client.call('connect', { endpoint: url.replace('http', 'ws') });
        await client.call('execute_js', { expression: '1 + 1' });
        for (let burst = 0; burst < BURSTS; burst++) {
          mock.damagesReplies = false;
          await client.attempt('cdp', { method: 'Browser.burst', timeoutMs: 5000 });
          for (const [method, params] of random.several(3, 3, () => random.pick(looks))) {
            mock.damagesReplies = random.chance(0.5);
            judge(trial, await client.attempt(method, { ...params, timeoutMs: TIMEOUT_MS }), mock.lastDamaged);
          }
          const echo = await client.attempt('cdp', { method: 'Browser.echo', params: { burst }, timeoutMs: 5000 });
          if (echo.result?.result.burst !== burst)
            trial.complain(`a sound reply was lost: ${echo.text}`, mock.lastDamaged);
        }
      } finally {
        mock.damagesReplies = false;
        await client.attempt('session_close', { timeoutMs: 1000 });
        await client.attempt('disconnect');
        mock.hangUp();
        client.close();
      }
    },
  );
}
