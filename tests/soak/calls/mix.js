// The page and the calls of the mixed load. Each step checks its answer, so that failing fast cannot pass for flat.
import assert from 'node:assert/strict';
import { join } from 'node:path';

export const PAGE = `<!doctype html><title>Orders</title><h1>Orders</h1>
<label>Note <input id=note></label><label><input type=checkbox> Gift</label>
<label>Size <select><option>S<option>M<option>L</select></label>
<button onclick="count.textContent = ++clicks">Count</button><output id=count>0</output>
<button onclick="draw()">Redraw</button><button onclick="fetch('/api').then(() => console.log('loaded'))">Load</button>
<button onclick="confirm('Sure?')">Ask</button><button disabled>Locked</button>
<table id=rows></table><div id=host></div><div style=height:1500px></div>
<script>
  clicks = 0;
  draw = () => (rows.innerHTML = [1, 2, 3, 4, 5, 6].map((n) => '<tr><th>Item ' + n + '<td><button>Edit</button>').join(''));
  draw();
  host.attachShadow({ mode: 'closed' }).innerHTML = '<button>Inside</button>';
</script>`;

/** A tab's logs grow up to their caps, which would hide a leak of the same size. */
export const FILL_LOGS = `for (let n = 0; n < 5020; n++) console.log('word' + n, await (await fetch('/api')).text())`;

export const SCRIPT = 'return (await browser.executeJs({ expression: `${params.n} + 1` })).value;';

/**
 * @typedef {object} Turn
 * @property {(method: string, params?: Record<string, any>) => Promise<any>} call
 * @property {(kind: string, method: string, params?: Record<string, any>) => Promise<void>} assertFails
 * @property {() => Promise<import('../client.js').Client>} connect Opens another connection to the same session.
 * @property {import('../random.js').Random} random
 * @property {string} session
 * @property {string} url
 * @property {string} directory Holds `add.js`.
 * @property {boolean} keepsPage It never navigates, so that what leaks in its page adds up.
 */

/** Each step with its weight. @type {Record<string, [number, (turn: Turn) => Promise<unknown>]>} */
export const STEPS = {
  status: [60, async ({ call }) => assert.ok((await call('status')).pid)],
  tabs: [
    60,
    async ({ call }) =>
      assert.equal((await call('list_tabs')).tabs.filter((/** @type {any} */ tab) => tab.current).length, 1),
  ],
  info: [60, async ({ call }) => assert.equal((await call('page_info')).title, 'Orders')],
  snapshot: [60, async ({ call }) => assert.match((await call('snapshot')).text, /button "Inside"/)],
  query: [60, async ({ call }) => assert.equal((await call('query', { query: 'role=button text=Edit' })).count, 6)],
  read: [30, async ({ call }) => assert.match((await call('read')).content, /Item 6/)],
  expect: [40, ({ call }) => call('expect', { predicate: 'count', args: ['role=row', 6] })],
  inspect: [8, async ({ call }) => assert.match((await call('inspect', { element: 'Count' })).html, /^<button/)],
  evaluate: [
    100,
    async ({ call, random }) => {
      const n = random.between(0, 1e6);
      assert.deepEqual((await call('execute_js', { expression: `({ n: [${n}] })` })).value, { n: [n] });
    },
  ],
  throws: [20, ({ assertFails }) => assertFails('script', 'execute_js', { expression: 'null.x' })],
  console: [
    20,
    async ({ call, random }) => {
      const word = `word${random.between(0, 1e6)}`;
      await call('execute_js', { expression: `console.log('${word}', { held: document.body })` });
      assert.ok((await call('console')).text.includes(word));
    },
  ],
  click: [
    20,
    async ({ call }) => {
      const before = (await call('execute_js', { expression: 'clicks' })).value;
      await call('click', { element: (await call('find', { query: 'Count' })).element.id });
      assert.equal((await call('execute_js', { expression: 'clicks' })).value, before + 1);
    },
  ],
  redraw: [10, ({ call }) => call('click', { element: 'Redraw' })],
  fill: [
    20,
    async ({ call, random }) => {
      const text = `note ${random.between(0, 1e6)}`;
      await call('fill', { element: 'Note', text });
      assert.equal((await call('execute_js', { expression: 'note.value' })).value, text);
    },
  ],
  check: [8, ({ call, random }) => call('check', { element: 'Gift', checked: random.chance(0.5) })],
  select: [8, ({ call, random }) => call('select', { element: 'Size', options: [random.pick(['S', 'M', 'L'])] })],
  press: [8, ({ call }) => call('press_key', { element: 'Note', key: 'End' })],
  scroll: [2, ({ call, random }) => call('scroll', { deltaY: random.between(-300, 300) })],
  request: [
    5,
    async ({ call }) => {
      await call('click', { element: 'Load' });
      assert.match((await call('network', { url: '/api' })).text, /\/api/);
    },
  ],
  dialog: [
    2,
    async ({ call }) => {
      assert.equal((await call('click', { element: 'Ask' })).outcome, 'dialog');
      await call('handle_dialog', { action: 'dismiss' });
    },
  ],
  ambiguous: [15, ({ assertFails }) => assertFails('ambiguous', 'click', { element: 'Edit' })],
  missing: [15, ({ assertFails }) => assertFails('not_found', 'find', { query: 'role=slider' })],
  malformed: [30, ({ assertFails }) => assertFails('invalid_params', 'query', { query: "text='open" })],
  timeout: [5, ({ assertFails }) => assertFails('timeout', 'wait', { seconds: 5, timeoutMs: 5 })],
  storage: [
    15,
    async ({ call, session }) => {
      await call('set_storage', { key: 'owner', value: session, area: 'session' });
      assert.deepEqual((await call('get_storage', { area: 'session' })).items, { owner: session });
    },
  ],
  route: [3, async ({ call }) => call('unroute', { id: (await call('route', { pattern: '/mock', body: 'x' })).id })],
  subscribe: [10, async ({ call }) => call('unsubscribe', { subscription: (await call('subscribe')).subscription })],
  batch: [
    10,
    async ({ call }) => {
      const calls = [{ method: 'browser_page_info' }, { method: 'browser_current_tab' }];
      assert.equal((await call('batch', { calls })).results.length, 2);
    },
  ],
  script: [
    4,
    async ({ call, directory }) =>
      assert.equal((await call('run_script', { path: join(directory, 'add.js'), params: { n: '2' } })).value, 3),
  ],
  hangUp: [
    8,
    async ({ connect }) => {
      const other = await connect();
      const waiting = other.attempt('wait_for', { element: 'role=slider' });
      await other.call('subscribe');
      other.close();
      assert.equal((await waiting).kind, 'disconnected');
    },
  ],
  screenshot: [0.5, ({ call, directory, session }) => call('screenshot', { path: join(directory, `${session}.png`) })],
  navigate: [3, ({ call, url, keepsPage }) => call(keepsPage ? 'vitals' : 'navigate', keepsPage ? {} : { url })],
  tab: [
    0.5,
    async ({ call, url }) => {
      const home = await call('current_tab');
      await call('close_tab', { targetId: (await call('new_tab', { url })).targetId });
      await call('switch_tab', { targetId: home.targetId });
    },
  ],
  session: [
    0.1,
    async ({ call, url, session }) => {
      const brief = { session: `${session}-brief` };
      await call('session_new', { ...brief, isolated: true });
      await call('navigate', { ...brief, url });
      await call('session_close', brief);
    },
  ],
};
