// The console: what is captured, what is new, and how it is shown.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs } from '../../fixtures/support/callers.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site } = await startFixture();
/** Under 1,000 tokens, even of URLs and numbers. */
const LIST_BYTES = 2400;

const script = (code) =>
  site.page((_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(code));

async function opened(t, html = '') {
  const client = await connectAs(t, tabd);
  await client.call('session_new', { isolated: true });
  const page = await client.open(site.page(html));
  const texts = async (params) => (await client.call('console', params)).messages.map(({ text }) => text);
  const logged = (text) => waitUntil(`${text} is logged`, async () => (await texts({ all: true, text })).length, 5000);
  return { ...client, page, texts, logged };
}

test('messages, exceptions and rejections are captured from the first byte', async (t) => {
  const { call, page } = await opened(
    t,
    `<script>console.log('first'); Promise.reject(new Error('refused')); throw new TypeError('broken')</script>`,
  );
  assert.match(page.text, /^! exception "TypeError: broken"/m);
  const { messages } = await call('console');
  assert.deepEqual(messages.map(({ level, text, uncaught }) => [text, level, Boolean(uncaught)]).sort(), [
    ['Error: refused (in a promise)', 'error', true],
    ['TypeError: broken', 'error', true],
    ['first', 'info', false],
  ]);
});

test('frames of any site, workers and service workers are heard, once each', async (t) => {
  const code = (name) => `console.log('${name} says'); setTimeout(() => { throw new Error('${name} throws') })`;
  const frame = (name) => site.page(`<script>${code(name)}</script>`);
  const { logged, call } = await opened(
    t,
    `<iframe src="${frame('near')}"></iframe><iframe src="${frame('far').replace(site.url, site.other)}"></iframe>
     <script>new Worker('${script(code('dedicated'))}'); navigator.serviceWorker.register('${script(code('service'))}')</script>`,
  );
  for (const name of ['near', 'far', 'dedicated', 'service']) await logged(`${name} throws`);
  const { messages, text } = await call('console', { all: true });
  assert.deepEqual(
    messages.map(({ count }) => count),
    Array(8).fill(1),
    text,
  );
});

test("a service worker's old messages are not news in a later tab", async (t) => {
  const worker = script(`console.error('long ago')`);
  const { call, js, logged, texts } = await opened(t, `<script>navigator.serviceWorker.register('${worker}')</script>`);
  await logged('long ago');
  await call('new_tab', { url: site.page('later') });
  await js('navigator.serviceWorker.ready.then(() => {})');
  assert.deepEqual(await texts(), []);
});

test("an action's answer has the rejection that follows its request", async (t) => {
  const { call } = await opened(
    t,
    `<button onclick="fetch('/reply?status=500').then(() => { throw new Error('unsaved') })">Save</button>`,
  );
  // It is a race, which one try would usually win.
  for (let tries = 0; tries < 10; tries++) {
    await call('reload');
    assert.match((await call('click', { element: 'Save' })).text, /! exception "Error: unsaved/);
  }
});

test("a popup's first message is captured in the popup", async (t) => {
  const popup = site.page(`<script>console.log('popup says')</script>`);
  const { call, texts } = await opened(t, `<button onclick="window.open('${popup}')">Open</button>`);
  const [{ targetId }] = (await call('click', { element: 'Open' })).newTabs;
  await call('wait_for_load', { targetId });
  assert.deepEqual([await texts({ targetId }), await texts()], [['popup says'], []]);
});

test('only what is new is shown, and repeats are folded', async (t) => {
  const { call, js, texts } = await opened(t, `<script>say = n => { while (n--) console.log('again') }</script>`);
  await js('say(5)');
  assert.match((await call('console')).text, /^info "again" at \S+ x5$/);
  assert.equal((await call('console')).text, 'no new messages');
  await js('say(2)');
  assert.match((await call('console')).text, / x2$/);
  assert.match((await call('console', { all: true })).text, / x7$/);
  assert.deepEqual(await texts(), []);
});

test('a filter by level or text leaves the rest unread', async (t) => {
  const { js, texts } = await opened(t);
  await js(`console.debug('d'); console.log('Cart ready'); console.warn('w'); console.error('e')`);
  assert.deepEqual(await texts({ level: 'warning' }), ['w', 'e']);
  assert.deepEqual(await texts({ text: 'cart' }), ['Cart ready']);
  assert.deepEqual(await texts(), ['d']);
});

test('an error of an earlier page does not pass for one of this page', async (t) => {
  const { call, open } = await opened(t, `<script>throw new Error('since fixed')</script>`);
  await open(site.page('fixed'));
  assert.match((await call('console', { all: true })).text, /since fixed.*earlier page/);
});

test('values are previewed', async (t) => {
  const { js, texts } = await opened(t);
  const previews = {
    [`{ id: 7, name: 'Lamp' }, [1, 'a'], null, undefined`]: /^{id: 7, name: 'Lamp'} \[1, 'a'\] null undefined$/,
    [`new Map([['k', 1]]), new (class Cart { size = 2 })()`]: /^Map\(1\) {k => 1} Cart {size: 2}$/,
    [`'%c%s has %d', 'color: red', 'cart', 3`]: /^cart has 3$/,
    [`{ response: { status: 422 } }`]: /status: 422/,
    [`[{ id: 1 }, { id: 2 }]`]: /id: 1.*id: 2/,
    [`new Error('outer', { cause: new Error('inner') })`]: /^Error: outer.*Error: inner/,
  };
  for (const [values, preview] of Object.entries(previews)) {
    await js(`console.log(${values})`);
    assert.match((await texts())[0], preview);
  }
});

test('a message cannot pass for a line of the answer', async (t) => {
  const { call, js } = await opened(t);
  await js(`console.log('one\\nerror "forged"')`);
  assert.equal((await call('console')).text.split('\n').length, 1);
});

test('a rejection that is handled late is taken back', async (t) => {
  const { js, logged, texts } = await opened(t, `<script>late = Promise.reject(new Error('late'))</script>`);
  await logged('late');
  await js('late.catch(() => {})');
  await waitUntil('it is taken back', async () => (await texts({ all: true })).length === 0, 5000);
});

test('a flood is counted, stays within the budget and spares the error', async (t) => {
  const { call, js } = await opened(t);
  await js(`console.error('the cause'); for (let n = 0; n < 3000; n++) console.log('tick', n)`);
  const { messages, dropped, text } = await call('console');
  assert.equal(messages.length + dropped, 3001);
  assert.ok(dropped > 0 && text.length < LIST_BYTES, text);
  for (const part of ['the cause', 'tick 2999', ' more: ', `${dropped} older`]) assert.ok(text.includes(part), part);
});

test('the command line filters too', async () => {
  await tabd.cli('open', site.page(`<script>console.log('plain'); console.warn('careful')</script>`));
  assert.match((await tabd.cli('console', '--level', 'warning')).stdout, /^warning "careful" at \/page\d+:1:\d+\n$/);
});
