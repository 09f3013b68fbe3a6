// The page that faults are injected into, and the server's own record of what was done on it.
import { EventEmitter, once } from 'node:events';
import { Tally } from '../findings.js';

/** The requests are synchronous, so the server knows of an input before the page can acknowledge it. */
const BUTTONS = `<button id=order>Order</button> <button id=decoy>Cancel</button>
<script>
  const round = new URLSearchParams(location.search).get('round');
  function tell(what) {
    const request = new XMLHttpRequest();
    request.open('POST', '/log?round=' + round + '&what=' + what, false);
    request.send();
  }
  order.onpointerdown = () => tell('press');
  order.onclick = () => (tell('order'), fetch('/slow'));
  decoy.onpointerdown = () => tell('decoy');
  /** Has something happen once: after some milliseconds, or at an event on the button. */
  function arm(trigger, disturb) {
    if (typeof trigger === 'number') setTimeout(disturb, trigger);
    else order.addEventListener(trigger, disturb, { once: true });
  }
  const told = new URLSearchParams(location.search).get('tell');
  if (told) arm(told, () => parent.postMessage('now', '*'));
</script>`;

/** After a swap the buttons have changed places, so a press that was aimed at the old document hits the decoy. */
const SWAPPED =
  '<style>body { display: flex; flex-direction: row-reverse; justify-content: start; align-items: start }</style>';
const SLOW_MS = 40;

export class Shop {
  #log = new Tally();
  #events = new EventEmitter();
  /** Runs while the page waits for the server to take its order. @type {Map<string, () => Promise<unknown>>} */
  #atOrder = new Map();

  /** @type {Parameters<typeof import('../site.js').withSite>[0]} */
  contentAt = ({ pathname, searchParams }, response) => {
    const [round, what] = [String(searchParams.get('round')), searchParams.get('what')];
    if (pathname === '/log') {
      this.#log.add(`${round} ${what}`);
      const interlude = what === 'order' ? this.#atOrder.get(round) : undefined;
      Promise.resolve(interlude?.()).finally(() => response.end());
      return undefined;
    }
    if (pathname === '/slow') {
      this.#events.emit('slow');
      return void setTimeout(() => response.end(), SLOW_MS);
    }
    const head = '<!doctype html><title>Shop</title><body>';
    if (pathname === '/outer') return `${head}<iframe></iframe>`;
    return head + (searchParams.has('swapped') ? SWAPPED : '') + BUTTONS;
  };

  /** @type {(round: number | string, what: 'press' | 'order' | 'decoy') => number} */
  count(round, what) {
    return this.#log.of(`${round} ${what}`);
  }

  /** @type {(round: number, interlude: () => Promise<unknown>) => void} */
  duringOrder(round, interlude) {
    this.#atOrder.set(String(round), interlude);
  }

  /** Resolves when a page has ordered, and tabd is left to wait for it to settle. */
  settling() {
    return once(this.#events, 'slow');
  }
}
