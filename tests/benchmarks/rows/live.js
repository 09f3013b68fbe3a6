import { EventEmitter, once } from 'node:events';
import { createConnection } from 'node:net';
import { RpcConnection } from '../../fixtures/json-rpc.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { required } from '../checks.js';
import { atMost } from '../targets.js';

// Each key turns the page from black to white or back, so that a frame tells which key it shows.
const FLIP_ON_KEY = `void addEventListener('keydown', () => {
  const { style } = document.documentElement;
  style.background = style.background === 'black' ? 'white' : 'black';
})`;

/** @param {string} jpeg */
const isBlackScript = (jpeg) => `
  const image = await createImageBitmap(await (await fetch('data:image/jpeg;base64,${jpeg}')).blob());
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  context.drawImage(image, 1 - image.width, 1 - image.height);
  return context.getImageData(0, 0, 1, 1).data[0] < 128`;

/** @type {import('../types.js').Row[]} */
export const liveRows = [
  {
    name: 'from a key to the frame that shows it',
    unit: 'ms',
    tools: ['tabd'],
    target: atMost(100, 'ms'),
    async measure(trial) {
      const driver = await trial.open('small');
      await driver.evaluate(FLIP_ON_KEY);
      const { text: socketPath } = await required(driver.runScript)('return (await browser.status()).socket');
      const socket = createConnection(socketPath);
      const rpc = new RpcConnection(socket, socket);
      /** @type {{data: string, at: number}[]} */
      const frames = [];
      const arrivals = new EventEmitter();
      rpc.onNotification = ({ params }) => {
        frames.push({ data: params.data, at: performance.now() });
        arrivals.emit('frame');
      };
      try {
        await rpc.call('browser_screencast');
        await waitUntil('the first frame comes', () => frames.length > 0);
        return await trial.median(async (index) => {
          frames.length = 0;
          const sentAt = performance.now();
          await rpc.call('browser_input', { events: [{ type: 'key', key: 'a' }] });
          for (let next = 0; ; next++) {
            if (!frames[next]) await once(arrivals, 'frame', { signal: AbortSignal.timeout(5000) });
            const { value } = await rpc.call('browser_execute_js', { expression: isBlackScript(frames[next].data) });
            if (value === (index % 2 === 0)) return frames[next].at - sentAt;
          }
        }, 4);
      } finally {
        socket.destroy();
      }
    },
  },
];
