// Sessions: what they own, their options, their events, and many at once.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs } from '../../fixtures/support/callers.js';
import { findElementId, startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site } = await startFixture();
const home = site.page('<title>Home</title><button onclick="hit(1)">Save</button>');

async function withOptions(t, options) {
  const client = await connectAs(t, tabd);
  await client.call('session_new', options);
  return client;
}

test("a session neither sees nor uses another's tabs and ids", async (t) => {
  const [owner, other] = [await connectAs(t, tabd), await connectAs(t, tabd)];
  const page = await owner.open(home);
  const own = await other.open(site.page('empty'));
  assert.deepEqual(
    (await other.tabs()).map(({ targetId }) => targetId),
    [own.targetId],
  );
  for (const method of ['snapshot', 'switch_tab', 'close_tab'])
    await other.assertFails('denied', method, { targetId: page.targetId });
  await assert.rejects(other.call('click', { element: findElementId(page, 'Save') }));
  await other.call('session_close');
  assert.deepEqual(await owner.js('log'), []);
  assert.deepEqual(
    (await owner.call('session_list')).sessions.map(({ session }) => session),
    [owner.session],
  );
});

test("popups join their opener's session, and close with it", async (t) => {
  const [owner, other] = [await connectAs(t, tabd), await connectAs(t, tabd)];
  await other.open(home);
  const { targetId } = await owner.open(
    site.page(
      `<button onclick="window.open('${home}')">Script</button><a href="${home}" target=_blank>Blank</a> <a href="${home}">Plain</a>`,
    ),
  );
  for (const click of [{ element: 'Script' }, { element: 'Blank' }, { element: 'Plain', button: 'middle' }])
    assert.equal((await owner.call('click', click)).newTabs.length, 1, click.element);
  assert.deepEqual([(await owner.tabs()).length, (await other.tabs()).length], [4, 1]);
  assert.equal((await owner.call('current_tab')).targetId, targetId);
  await owner.call('session_close');
  assert.equal((await other.tabs()).length, 1);
});

test('a lost tab is an error, never replaced by a neighbour', async (t) => {
  const [client, outsider] = [await connectAs(t, tabd), await connectAs(t, tabd)];
  const neighbour = await client.open(home);
  const { targetId } = await client.call('new_tab', { url: home });
  await outsider.call('cdp', { method: 'Target.closeTarget', params: { targetId } });
  await waitUntil('the tab is gone', async () => (await client.tabs()).length === 1);
  for (let attempt = 0; attempt < 2; attempt++) await client.assertFails('tab_gone', 'click', { element: 'Save' });
  await client.call('switch_tab', { targetId: neighbour.targetId });
  assert.deepEqual(await client.js('log'), []);
});

test('sessions share logins unless isolated', async (t) => {
  const clients = [await connectAs(t, tabd), await connectAs(t, tabd), await withOptions(t, { isolated: true })];
  for (const client of clients) await client.open(home);
  await clients[0].call('set_cookie', { name: 'who', value: 'ada' });
  assert.deepEqual(await Promise.all(clients.map((client) => client.js('document.cookie'))), [
    'who=ada',
    'who=ada',
    '',
  ]);
  await clients[2].call('set_cookie', { name: 'who', value: 'bob' });
  await clients[2].call('session_close');
  await clients[2].call('session_new', { isolated: true });
  assert.deepEqual((await clients[2].call('get_cookies')).cookies, []);
});

test('a login outlasts the last tab of the browser', async (t) => {
  const client = await connectAs(t, tabd);
  await client.open(home);
  await client.call('set_cookie', { name: 'who', value: 'ada' });
  await client.call('close_tab');
  await client.open(home);
  assert.equal(await client.js('document.cookie'), 'who=ada');
});

test('a named profile persists, apart from the others', async (t) => {
  const client = await withOptions(t, { profile: 'work' });
  await client.open(home);
  assert.equal(await client.js('document.cookie'), '');
  await client.js(`document.cookie = 'who=eve'; localStorage.note = 'kept'; document.cookie`);
  await client.call('session_close');
  await client.call('session_new', { profile: 'work' });
  await client.open(home);
  assert.deepEqual(await client.js('[document.cookie, localStorage.note]'), ['who=eve', 'kept']);
  assert.equal((await client.tabs()).length, 1);
  await client.assertFails('invalid_params', 'session_new', { session: 'other', profile: '../work' });
});

test('a conflicting option is an error, and the session goes on', async (t) => {
  const client = await withOptions(t, { isolated: true });
  await client.open(home);
  await client.js('hit(7)');
  await client.call('session_new', { isolated: true });
  for (const options of [
    { isolated: false },
    { isolated: true, profile: 'work' },
    { isolated: true, allow: ['localhost'] },
  ])
    await client.assertFails('conflict', 'session_new', options);
  const headed = await connectAs(t, tabd, { headless: false }, client.session);
  await headed.assertFails('conflict', 'snapshot');
  assert.deepEqual(await client.js('log'), [7]);
});

/** Answers every request itself, so that a page shows whether it came through. */
async function startProxy(t, credentials) {
  const server = createServer((request, response) => {
    if (credentials && request.headers['proxy-authorization'] !== `Basic ${btoa(credentials)}`)
      return response.writeHead(407, { 'proxy-authenticate': 'Basic realm="test"' }).end();
    response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Proxied</title>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

test('a proxy serves one isolated session, and is refused in a shared context', async (t) => {
  const [proxy, plain] = [await startProxy(t), await connectAs(t, tabd)];
  await plain.assertFails('denied', 'session_new', { proxy });
  const client = await withOptions(t, { isolated: true, proxy });
  assert.deepEqual([(await client.open(home)).title, (await plain.open(home)).title], ['Proxied', 'Home']);
});

test("http_get does not go around a session's proxy", async (t) => {
  const client = await withOptions(t, { isolated: true, proxy: await startProxy(t) });
  const { body = '' } = await client.call('http_get', { url: home }).catch((error) => error);
  assert.doesNotMatch(body, /Home/);
});

test('a proxy is given its password, and a wrong one fails at once', async (t) => {
  const address = await startProxy(t, 'ada:p@ss word1');
  const client = await withOptions(t, { isolated: true, proxy: `http://ada:p%40ss%20word1@${address}` });
  assert.equal((await client.open(home)).title, 'Proxied');
  for (const prefix of ['ada:wrong@', '']) {
    const refused = await withOptions(t, { isolated: true, proxy: `http://${prefix}${address}` });
    const { text, message } = await refused.open(home, { timeoutMs: 10_000 }).catch((error) => error);
    assert.match(text ?? message, /407|proxy/i);
  }
});

test("a subscriber hears its session's events of the kinds that it chose", async (t) => {
  const [client, other] = [await connectAs(t, tabd), await connectAs(t, tabd)];
  const watcher = await connectAs(t, tabd);
  const { subscription } = await client.call('subscribe');
  await other.call('subscribe');
  await watcher.call('subscribe', { allSessions: true, events: ['dialog'] });
  await client.open(
    site.page(
      `<a href="/reply?body=x&attachment=a.txt">Get</a><button onclick="console.log('hi'); alert('sure')">Ask</button>`,
    ),
  );
  await client.call('click', { element: 'Get' });
  await client.call('click', { element: 'Ask' });
  await client.call('handle_dialog', { action: 'accept' });
  const kinds = ({ events }) => [...new Set(events.map(({ event }) => event))].sort();
  await waitUntil('every kind is heard', () => kinds(client).length === 6 && kinds(watcher).length > 0);
  assert.deepEqual([client, other, watcher].map(kinds), [
    ['console', 'dialog', 'download', 'navigation', 'step', 'tab'],
    [],
    ['dialog'],
  ]);
  await client.call('close_tab');
  await waitUntil('the closing is heard', () => client.events.some(({ data }) => data.change === 'closed'));
  await client.call('unsubscribe', { subscription });
  const received = client.events.length;
  await client.open(home);
  assert.equal(client.events.length, received);
});

test('a slow subscriber loses events, is told how many, and slows no one', async (t) => {
  const client = await connectAs(t, tabd);
  const slow = await connectAs(t, tabd, {}, client.session);
  await client.open(home);
  await slow.call('subscribe', { events: ['console'] });
  slow.socket.pause();
  const total = 3000;
  await client.js(`for (let line = 0; line < ${total}; line++) console.log('x'.repeat(300) + line)`);
  await client.call('click', { element: 'Save' });
  slow.socket.resume();
  const accounted = () => slow.events.reduce((sum, { event, data }) => sum + (event === 'lost' ? data.count : 1), 0);
  await waitUntil('every event is heard or counted', () => accounted() >= total);
  assert.equal(accounted(), total);
  assert.ok(slow.events.some(({ event }) => event === 'lost'));
});

test('one stuck page slows no other, even of the same site', async (t) => {
  const [stuck, other] = [await connectAs(t, tabd), await connectAs(t, tabd)];
  await stuck.open(site.page(`<button onclick="navigator.sendBeacon('/stuck'); for (;;);">Spin</button>`));
  await other.open(home);
  const spinning = stuck.call('click', { element: 'Spin', timeoutMs: 60_000 }).catch(() => {});
  await waitUntil('the page spins', () => site.requests.some(({ url }) => url.endsWith('/stuck')));
  for (const client of [other, await connectAs(t, tabd)]) {
    await client.open(home, { timeoutMs: 5000 });
    await client.call('click', { element: 'Save', timeoutMs: 3000 });
  }
  await stuck.call('session_close', { timeoutMs: 5000 });
  await spinning;
});

test("twenty sessions take 1,000 steps at once, and never touch each other's tabs", async (t) => {
  const url = site.page(`<input aria-label=Note id=note><button onclick="hit(note.value)">Add</button>`);
  const work = async (_, index) => {
    const client = await withOptions(t, { isolated: index % 4 === 0 });
    const page = await client.open(`${url}?${index}`, { timeoutMs: 120_000 });
    const notes = Array.from({ length: 25 }, (_, step) => `${index}.${step}`);
    for (const text of notes) {
      await client.call('fill', { element: findElementId(page, 'Note'), text, timeoutMs: 60_000 });
      await client.call('click', { element: findElementId(page, 'Add'), timeoutMs: 60_000 });
    }
    assert.deepEqual(await client.js('[location.search, log]'), [`?${index}`, notes]);
    assert.equal((await client.tabs()).length, 1);
  };
  await Promise.all(Array.from({ length: 20 }, work));
});
