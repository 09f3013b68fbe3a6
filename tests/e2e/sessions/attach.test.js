// The user's own browser: connecting once, and leaving alone what is theirs.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { startTabd } from '../../fixtures/index.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { startSite } from '../../fixtures/support/site.js';
import { startUsersBrowser } from '../../fixtures/support/users-browser.js';
import { startCdpProxy } from '../../fixtures/support/wire.js';

const [browser, site] = await Promise.all([startUsersBrowser(), startSite()]);
after(() => browser.stop().finally(site.stop));

const INTRUSIVE =
  /activateTarget|bringToFront|closeTarget|setWindowBounds|setContentsSize|setDeviceMetrics|Browser\.close/;
const methodsOf = (wire) => wire.sent.map(({ method }) => method);
const isOpen = async (id) => (await browser.tabs()).some(({ targetId }) => targetId === id);

/** A daemon that can discover no browser but the test's, and a recorded way to that one. */
async function start(t, { env = browser.env, configured = false } = {}) {
  const [tabd, wire] = await Promise.all([startTabd({ env }), startCdpProxy(browser)]);
  t.after(() => tabd.stop().finally(wire.stop));
  if (configured) await writeFile(join(tabd.home, 'config.toml'), `connect = "${wire.port}"\n`);
  return { tabd, wire, client: await connectAs(t, tabd) };
}

async function usersTab(t, html, options) {
  const targetId = await browser.openTab(site.page(html), options);
  t.after(() => browser.send('Target.closeTarget', { targetId }).catch(() => {}));
  return targetId;
}

test('an endpoint is a port, an http URL or a ws URL, or is found', async (t) => {
  const { client } = await start(t);
  const targetId = await usersTab(t, '<title>Mine</title>');
  const { port, path } = browser;
  for (const endpoint of [port, Number(port), `http://localhost:${port}`, `ws://127.0.0.1:${port}${path}`, undefined]) {
    assert.match((await client.call('connect', { endpoint })).product, /Chrome/);
    assert.equal((await client.tabs()).find((tab) => tab.targetId === targetId).title, 'Mine');
    await client.call('disconnect');
  }
});

test('with no browser, or only its leftover port file, connect says what to do', async (t) => {
  const home = await createTempDirectory(t);
  const { client, wire } = await start(t, { env: { HOME: home, XDG_CONFIG_HOME: home } });
  assert.match((await client.assertFails('browser_gone', 'connect')).hint, /chrome:\/\/inspect/);
  await writeFile(join(home, 'DevToolsActivePort'), `${wire.port}\n/devtools/browser/old`);
  wire.stop();
  assert.match((await client.assertFails('browser_gone', 'connect', { endpoint: home })).hint, /chrome:\/\/inspect/);
});

test('setup remembers the browser for the next daemon, until it is undone', async (t) => {
  const { tabd } = await start(t);
  await usersTab(t, '<title>Everyday</title>');
  const setup = await tabd.cli('setup');
  assert.equal(setup.code, 0, setup.stderr);
  await tabd.cli('stop');
  assert.match((await tabd.cli('list-tabs')).stdout, /Everyday/);
  assert.equal((await tabd.cli('setup', '--launch')).code, 0);
  await tabd.cli('stop');
  assert.doesNotMatch((await tabd.cli('list-tabs')).stdout, /Everyday/);
});

test('headers reach the handshake, and credentials no answer', async (t) => {
  const { tabd, wire } = await start(t);
  const client = await connectAs(t, tabd, { env: { TABD_SECRET_GRID: 'grid-key-0123' } });
  await client.call('connect', { endpoint: wire.port, headers: { 'X-Key': '${secret.GRID}' } });
  await client.call('reconnect');
  await client.call('disconnect');
  await client.call('connect', { endpoint: `ws://user:grid-key-url@127.0.0.1:${wire.port}/?token=grid-key-query` });
  await client.call('status');
  assert.doesNotMatch(client.received, /grid-key/);
  assert.deepEqual(
    wire.handshakes.map(({ headers }) => headers['x-key'] ?? headers.authorization),
    ['grid-key-0123', 'grid-key-0123', `Basic ${btoa('user:grid-key-url')}`],
  );
});

/** Holds handshakes until the returned function answers the prompt. */
function prompt(wire) {
  const { promise, resolve } = Promise.withResolvers();
  wire.approval = promise;
  return resolve;
}

async function threeWaiting(t) {
  const { tabd, wire, client } = await start(t, { configured: true });
  const response = prompt(wire);
  const clients = [client, await connectAs(t, tabd), await connectAs(t, tabd)];
  const outcomes = Promise.allSettled(clients.map((each) => each.tabs()));
  await waitUntil('a client is told why it waits', () => clients.some(({ received }) => /choose Allow/.test(received)));
  return { wire, clients, response, outcomes };
}

test('three clients share one patient handshake, which has no Origin', async (t) => {
  const { wire, clients, response, outcomes } = await threeWaiting(t);
  await clients[0].call('status');
  response(true);
  assert.deepEqual(
    (await outcomes).map(({ status }) => status),
    Array(3).fill('fulfilled'),
  );
  assert.deepEqual(
    wire.handshakes.map(({ url, headers }) => [url, headers.origin]),
    [['/devtools/browser', undefined]],
  );
});

test('one refusal answers all who were waiting', async (t) => {
  const { wire, response, outcomes } = await threeWaiting(t);
  response(false);
  for (const { reason } of await outcomes) assert.match(reason.data.hint, /declined/);
  assert.equal(wire.handshakes.length, 1);
});

test('a caller that gives up leaves no second prompt for the next', async (t) => {
  const { wire, client } = await start(t, { configured: true });
  const response = prompt(wire);
  assert.match((await client.assertFails('timeout', 'list_tabs', { timeoutMs: 1000 })).message, /Allow/);
  const again = client.tabs();
  await client.call('status');
  response(true);
  await again;
  assert.equal(wire.handshakes.length, 1);
});

test('a lost connection stays lost until reconnect, which finds the tabs again', async (t) => {
  const { tabd, wire, client } = await start(t, { configured: true });
  await client.open(site.page('<script>kept = 7</script>'));
  wire.cut();
  await waitUntil('the loss is noticed', async () => !(await client.call('status')).browser);
  for (const each of [client, await connectAs(t, tabd)])
    assert.match((await each.assertFails('browser_gone', 'snapshot')).hint, /reconnect/);
  assert.equal(wire.handshakes.length, 1);
  assert.equal((await tabd.cli('reconnect')).code, 0);
  assert.equal(await client.js('kept'), 7);
  await client.call('reconnect');
  assert.equal(await client.js('kept'), 7);
  assert.equal(wire.handshakes.length, 3);
});

test('a refused reconnect is not tried again by the next call', async (t) => {
  const { wire, client } = await start(t, { configured: true });
  await client.tabs();
  wire.approval = false;
  await client.assertFails('browser_gone', 'reconnect');
  await client.assertFails('browser_gone', 'list_tabs');
  assert.equal(wire.handshakes.length, 2);
});

test('a background tab is adopted, used and released, and never raised or closed', async (t) => {
  const { tabd, wire, client } = await start(t, { configured: true });
  const targetId = await usersTab(t, `<input aria-label=Name><button onclick="hit('saved')">Save</button>`);
  await usersTab(t, 'in front');
  assert.equal(await browser.js(targetId, 'document.visibilityState'), 'hidden');
  await client.call('switch_tab', { targetId });
  await client.call('fill', { element: 'Name', text: 'Ada' });
  await client.call('click', { element: 'Save' });
  assert.deepEqual(await client.js('log'), ['saved']);
  assert.ok((await client.call('screenshot')).data.length > 100);
  await client.call('screenshot', { fullPage: true });
  const other = await connectAs(t, tabd);
  await other.assertFails('denied', 'switch_tab', { targetId });
  await client.call('session_close');
  await other.call('click', { targetId, element: 'Save' });
  assert.deepEqual(await other.js('log', { targetId }), ['saved', 'saved']);
  await tabd.cli('stop');
  assert.ok(await isOpen(targetId));
  assert.deepEqual(
    methodsOf(wire).filter((method) => INTRUSIVE.test(method)),
    [],
  );
});

test("tabd's own tab opens behind the user's, works there, and outlives a disconnect", async (t) => {
  const { wire, client } = await start(t, { configured: true });
  const front = await usersTab(t, 'in front');
  const { targetId } = await client.open(site.page(`<button onclick="hit(1)">Save</button>`));
  await client.call('click', { element: 'Save' });
  await client.call('screenshot');
  assert.equal(await browser.js(front, 'document.visibilityState'), 'visible');
  await client.call('disconnect');
  assert.equal(await browser.js(targetId, 'log.length'), 1);
  assert.deepEqual(
    methodsOf(wire).filter((method) => INTRUSIVE.test(method)),
    [],
  );
});

test("a popup joins its opener's session, but one that the user opened from an adopted tab is not closed", async (t) => {
  const { client } = await start(t, { configured: true });
  const html = `<a href="${site.page('<title>Popup</title>')}" target=_blank>Go</a>`;
  await client.open(site.page(html));
  const { newTabs } = await client.call('click', { element: 'Go' });
  assert.equal((await client.call('page_info', { targetId: newTabs[0].targetId })).title, 'Popup');
  const targetId = await usersTab(t, html);
  await client.call('switch_tab', { targetId });
  await browser.js(targetId, 'document.links[0].click()');
  const popup = async () => (await client.tabs()).find(({ openerId }) => openerId === targetId);
  await waitUntil('the popup is listed', popup);
  const theirs = (await popup()).targetId;
  assert.match((await client.call('session_close')).text, /released 2 tabs|2 tabs, and released 1/);
  assert.ok(await isOpen(theirs));
});

test("a private tab's login is not mixed with that of the main profile", async (t) => {
  const { client } = await start(t, { configured: true });
  const { browserContextId } = await browser.send('Target.createBrowserContext');
  t.after(() => browser.send('Target.disposeBrowserContext', { browserContextId }));
  const login = (name) => `<script>localStorage.user = '${name}'; document.cookie = 'user=${name}'</script>`;
  const [hidden, main] = [await usersTab(t, login('eve'), { browserContextId }), await usersTab(t, login('ada'))];
  const path = join(await createTempDirectory(t), 'login.json');
  await client.call('switch_tab', { targetId: hidden });
  for (const [method, params] of [['save_state', { path }], ['get_cookies'], ['clear_cookies']])
    assert.match((await client.assertFails('unsuitable', method, params)).message, /private or of another profile/);
  await client.call('switch_tab', { targetId: main });
  await client.call('save_state', { path });
  const { cookies, origins } = JSON.parse(await readFile(path, 'utf8'));
  const users = [...cookies, ...origins[0].localStorage].filter(({ name }) => name === 'user');
  assert.deepEqual(
    users.map(({ value }) => value),
    ['ada', 'ada'],
  );
});

test('adopting a tab that shows a dialog fails quickly, says what to do, and leaves it', async (t) => {
  const { client } = await start(t, { configured: true });
  const targetId = await usersTab(t, 'unsaved work');
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: true });
  await browser.send('Page.enable', {}, sessionId);
  const alerting = browser.send('Runtime.evaluate', { expression: 'alert(1)' }, sessionId);
  const started = performance.now();
  assert.match((await client.assertFails('page_unresponsive', 'switch_tab', { targetId })).hint, /user/);
  assert.ok(performance.now() - started < 5000);
  await browser.send('Page.handleJavaScriptDialog', { accept: true }, sessionId);
  await alerting;
  assert.match((await client.call('snapshot', { targetId })).text, /unsaved work/);
});

test('a frozen tab works once adopted, or is refused quickly with advice', async (t) => {
  const { client } = await start(t, { configured: true });
  const targetId = await usersTab(t, `<button onclick="hit(1)">Save</button>`, { background: true });
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: true });
  await browser.send('Page.setWebLifecycleState', { state: 'frozen' }, sessionId);
  const { data, message } = await client
    .call('click', { targetId, element: 'Save', timeoutMs: 10_000 })
    .catch((error) => error);
  if (message) assert.match(data.hint ?? message, /user/);
  else assert.deepEqual(await client.js('log', { targetId }), [1]);
});

test("the user's downloads keep their name and directory", async (t) => {
  const { tabd, client } = await start(t, { configured: true });
  const link = (name) => `<a href="/reply?body=x&attachment=${name}">Get</a>`;
  const isolated = await connectAs(t, tabd);
  await isolated.call('session_new', { isolated: true });
  await isolated.open(site.page(link('isolated.txt')));
  await isolated.call('click', { element: 'Get' });
  await browser.js(await usersTab(t, link('theirs.txt')), 'document.links[0].click()');
  await waitUntil("the user's file is saved", () => existsSync(join(browser.downloads, 'theirs.txt')));
  await client.call('subscribe', { events: ['download'] });
  await client.open(site.page(link('ours.txt')));
  await client.call('click', { element: 'Get' });
  await waitUntil('our file is saved', () => client.events.some(({ data }) => data.path));
  assert.equal(await readFile(client.events.at(-1).data.path, 'utf8'), 'x');
  assert.ok(!existsSync(join(browser.downloads, 'isolated.txt')));
});

test('with 200 tabs, connecting and listing take under a second and reach none', async (t) => {
  const { wire, client } = await start(t);
  // Windows opened by one page share its process, which keeps them light. Its dialog then freezes them all.
  const targetId = await usersTab(t, 'opener');
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: true });
  const run = (expression) => browser.send('Runtime.evaluate', { expression, userGesture: true }, sessionId);
  for (let tab = 0; tab < 200; tab++) await run('void open()');
  run('alert(1)').catch(() => {});
  await browser.tabs();
  const started = performance.now();
  await client.call('connect', { endpoint: wire.port });
  const tabs = await client.tabs();
  const elapsed = performance.now() - started;
  t.diagnostic(`${tabs.length} tabs in ${elapsed.toFixed()} ms`);
  assert.ok(tabs.length > 200 && elapsed < 1000);
  assert.deepEqual(
    wire.sent.filter(({ method, sessionId }) => sessionId || /attach/i.test(method)),
    [],
  );
});
