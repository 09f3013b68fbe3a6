import { spawn } from 'node:child_process';
import { RpcConnection } from '../../fixtures/json-rpc.js';
import { stopProcess } from '../../fixtures/server-process.js';
import { VIEWPORT } from '../chrome-wrapper.js';
import { timed, withDeadline } from '../deadline.js';

/** With the features that make tabd's own browser faster, or this would be no floor. */
const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--enable-features=CDPScreenshotNewSurface',
  '--disable-features=PaintHolding,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI',
];

const unsupported = () => Promise.reject(new Error('bare CDP has no view of a page'));

/**
 * No tool at all: Chrome over a pipe that observes nothing but loads, which is the least that a call can cost.
 * @type {import('../types.js').Tool}
 */
export const bareCdp = {
  name: 'bare-cdp',
  async start({ chrome, directory }) {
    const browser = spawn(chrome, [...FLAGS, `--user-data-dir=${directory}`, 'about:blank'], {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    });
    const [toChrome, fromChrome] = /** @type {import("node:stream").Duplex[]} */ (browser.stdio.slice(3));
    const cdp = new RpcConnection(fromChrome, toChrome, '\0');
    const sessionId = await withDeadline('launch', attachToNewTab(cdp));

    /** @param {string} event */
    const next = (event) =>
      new Promise((resolve) => (cdp.onNotification = ({ method }) => method === event && resolve(undefined)));

    /** @param {([string, object?] | string)[]} parts Commands, which are sent together, and at most one event to wait for. */
    async function send(parts) {
      const begin = (/** @type {(typeof parts)[0]} */ part) =>
        typeof part === 'string' ? next(part) : cdp.request({ sessionId, method: part[0], params: part[1] });
      const { result, ms } = await timed('CDP', () => Promise.all(parts.map(begin)));
      return { text: JSON.stringify(result), ms };
    }

    /** @param {string} url */
    const load = (url) => send([['Page.navigate', { url }], 'Page.loadEventFired']);

    return {
      open: load,
      load,
      send,
      async evaluate(expression) {
        const { result, ms } = await timed('evaluate', () =>
          cdp.request({ sessionId, method: 'Runtime.evaluate', params: { expression, awaitPromise: true } }),
        );
        return { text: String(result.result.value), ms };
      },
      openAndSnapshot: unsupported,
      snapshot: unsupported,
      snapshotAll: unsupported,
      refPattern: () => /(?!)/,
      clickAndSnapshot: unsupported,
      fillForm: unsupported,
      screenshot: unsupported,
      serverPids: async () => [/** @type {number} */ (browser.pid)],
      stop: () => stopProcess(browser),
    };
  },
};

/**
 * @param {RpcConnection} cdp
 * @returns {Promise<string>} The session's id.
 */
async function attachToNewTab(cdp) {
  const { targetId } = await cdp.request({ method: 'Target.createTarget', params: { url: 'about:blank' } });
  const { sessionId } = await cdp.request({ method: 'Target.attachToTarget', params: { targetId, flatten: true } });
  // With the overlay on, a mouse move does not wait for a frame.
  for (const domain of ['Page', 'DOM', 'Overlay']) await cdp.request({ sessionId, method: `${domain}.enable` });
  await cdp.request({ sessionId, method: 'Emulation.setFocusEmulationEnabled', params: { enabled: true } });
  await cdp.request({
    sessionId,
    method: 'Emulation.setDeviceMetricsOverride',
    params: { ...VIEWPORT, deviceScaleFactor: 1, mobile: false },
  });
  return sessionId;
}
