// Cookies, web storage and saved logins.
import assert from 'node:assert/strict';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { installPlaywright } from '../../fixtures/playwright.js';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { CHROMIUM } from '../../fixtures/support/users-browser.js';

const { chromium } = await installPlaywright();
const { tabd, site } = await startFixture();
const [here, there] = [site.url, site.other].map((origin) => `${origin}/home`);
const LOGIN_COOKIES = ['sid=a1b2c3; HttpOnly; SameSite=Strict', 'keep=1; Max-Age=3600'];

site.page('home', '/home');
site.page((_, response) => {
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'set-cookie': LOGIN_COOKIES });
  response.end(`<script>localStorage.user = 'Zoë at ' + location.hostname</script>`);
}, '/login');

const names = async (client, params) =>
  (await client.call('get_cookies', params)).cookies.map(({ name }) => name).sort();
const lastCookies = (url) =>
  site.requests
    .findLast((request) => request.url === url)
    .headers.cookie?.split('; ')
    .sort();

async function shared(t) {
  const client = await connectAs(t, tabd);
  await client.call('clear_cookies', { all: true });
  return client;
}

async function isolated(t) {
  const client = await connectAs(t, tabd);
  await client.call('session_new', { isolated: true });
  return client;
}

async function startPlaywright(t) {
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  t.after(() => browser.close());
  return browser;
}

test('cookies are set, sent, listed and cleared', async (t) => {
  const client = await isolated(t);
  await client.open(here);
  const expires = Math.round(Date.now() / 1000) + 3600;
  await client.call('set_cookie', { name: 'a', value: '1', httpOnly: true, sameSite: 'Strict', expires });
  await client.call('set_cookie', { name: 'b', value: '2' });
  await client.call('reload');
  assert.deepEqual(lastCookies(here), ['a=1', 'b=2']);
  const cookie = (await client.call('get_cookies')).cookies.find(({ name }) => name === 'a');
  assert.deepEqual([cookie.value, cookie.httpOnly, cookie.sameSite, cookie.expires], ['1', true, 'Strict', expires]);
  await client.call('clear_cookies', { name: 'a' });
  assert.deepEqual(await names(client), ['b']);
  await client.call('clear_cookies');
  assert.deepEqual(await names(client), []);
});

test('a cookie that the browser refuses is an error', async (t) => {
  const client = await isolated(t);
  for (const cookie of [
    { value: 'a;b' },
    { value: 'x'.repeat(5000) },
    { sameSite: 'None' },
    { name: '__Host-a', path: '/a' },
  ])
    await client.assertFails('rejected', 'set_cookie', { url: here, name: 'a', value: '1', ...cookie });
});

test('cookies of every kind are cleared', async (t) => {
  const client = await isolated(t);
  await client.open(site.page('hello').replace('127.0.0.1', 'www.shop.localhost'));
  const cookies = [
    'wide=1; Domain=shop.localhost',
    '__Host-a=1; Secure; Path=/',
    'part=1; Secure; Partitioned',
    'deep=1; Path=/deep',
    'nameless',
  ];
  await client.js(`${JSON.stringify(cookies)}.forEach((cookie) => (document.cookie = cookie)); document.cookie`);
  assert.equal((await names(client)).length, cookies.length);
  await client.call('clear_cookies');
  assert.deepEqual(await names(client), []);
});

test('local and session storage are set, read and cleared', async (t) => {
  const client = await isolated(t);
  await client.assertFails('unsuitable', 'get_storage');
  await client.open(here);
  for (const area of ['local', 'session']) {
    for (const key of ['a', 'length', '']) await client.call('set_storage', { area, key, value: `${area} ü` });
    assert.equal(await client.js(`${area}Storage.a`), `${area} ü`);
    await client.call('clear_storage', { area, key: '' });
    assert.deepEqual((await client.call('get_storage', { area })).items, { a: `${area} ü`, length: `${area} ü` });
    await client.call('clear_storage', { area });
    assert.deepEqual((await client.call('get_storage', { area })).items, {});
  }
});

test('in a shared context, calls cover the current site unless told otherwise', async (t) => {
  const client = await shared(t);
  const path = join(await createTempDirectory(t), 'state.json');
  await client.assertFails('invalid_params', 'clear_cookies');
  await client.open(`${site.other}/login`);
  await client.open(`${site.url}/login`);
  assert.deepEqual(await names(client), ['keep', 'sid']);
  const { cookies, origins } = await client.call('save_state', { path });
  assert.deepEqual([cookies, origins], [2, [site.url]]);
  assert.equal((await client.call('save_state', { path, all: true })).cookies, 4);
  await client.call('clear_cookies');
  assert.deepEqual([await names(client), await names(client, { url: there })], [[], ['keep', 'sid']]);
  await client.call('clear_cookies', { all: true });
  assert.match((await client.call('load_state', { path })).text, /left out/);
  assert.deepEqual([await names(client), await names(client, { url: there })], [['keep', 'sid'], []]);
});

test('a page that is open hears of the login that is loaded', async (t) => {
  const [saver, loader, path] = [
    await isolated(t),
    await isolated(t),
    join(await createTempDirectory(t), 'state.json'),
  ];
  await saver.open(`${site.url}/login`);
  await saver.call('save_state', { path });
  await loader.open(here);
  await loader.call('execute_js', { expression: 'onstorage = (event) => (window.heard = event.newValue)' });
  await loader.call('load_state', { path });
  await loader.call('wait_for', { predicate: 'js', args: ['window.heard?.startsWith("Zoë")'] });
  assert.equal((await loader.tabs()).length, 1);
});

test('a confined caller in a shared context cannot reach every site', async (t) => {
  const client = await connectAs(t, tabd, { policy: { confine: [await createTempDirectory(t)] } });
  await client.open(here);
  await client.assertFails('denied', 'clear_cookies', { all: true });
  await client.assertFails('denied', 'get_cookies', { url: there });
});

test('a saved login is private, replaces the file whole, and contacts no server', async (t) => {
  const [client, directory] = [await isolated(t), await createTempDirectory(t)];
  const path = join(directory, 'state.json');
  await writeFile(path, 'old', { mode: 0o644 });
  const before = await stat(path);
  await client.open(`${site.other}/login`);
  await client.open(here);
  const contacts = () => site.requests.filter(({ url }) => url === `${site.other}/`);
  await client.call('save_state', { path });
  await (await isolated(t)).call('load_state', { path });
  const { mode, ino } = await stat(path);
  assert.ok((mode & 0o777) === 0o600 && ino !== before.ino);
  assert.deepEqual([await readdir(directory), contacts(), (await client.tabs()).length], [['state.json'], [], 1]);
});

test('a file that is no login, or has a cookie that the browser refuses, is not reported as loaded', async (t) => {
  const [client, path] = [await isolated(t), join(await createTempDirectory(t), 'state.json')];
  await client.assertFails('io', 'load_state', { path });
  for (const text of ['', '[]', '{"cookies": [{"name": "a"}]}']) {
    await writeFile(path, text);
    await client.assertFails('invalid_params', 'load_state', { path });
  }
  const cookie = { name: 'old', value: '1', domain: 'localhost', path: '/', expires: 1000 };
  await writeFile(path, JSON.stringify({ cookies: [cookie, { ...cookie, name: 'new', expires: -1 }] }));
  assert.equal((await client.call('load_state', { path })).cookies, (await names(client)).length);
});

async function assertLoggedIn(open, js) {
  for (const url of [here, there]) {
    await open(url);
    assert.deepEqual(lastCookies(url), ['keep=1', 'sid=a1b2c3']);
    assert.deepEqual(await js('[document.cookie, localStorage.user]'), ['keep=1', `Zoë at ${new URL(url).hostname}`]);
  }
}

test('Playwright loads what tabd saved, and tabd what Playwright saved', async (t) => {
  const [browser, directory] = [await startPlaywright(t), await createTempDirectory(t)];
  const [ours, theirs] = [join(directory, 'tabd.json'), join(directory, 'playwright.json')];
  const [saver, page] = [await isolated(t), await browser.newPage()];
  for (const origin of [site.url, site.other])
    await Promise.all([saver.open(`${origin}/login`), page.goto(`${origin}/login`)]);
  await saver.call('save_state', { path: ours });
  await page.context().storageState({ path: theirs });

  const restored = await browser.newPage({ storageState: ours });
  await assertLoggedIn(
    (url) => restored.goto(url),
    (expression) => restored.evaluate(expression),
  );
  const loader = await isolated(t);
  await loader.call('load_state', { path: theirs });
  await assertLoggedIn(loader.open, loader.js);

  const comparable = async (path) => {
    const { cookies, origins } = JSON.parse(await readFile(path, 'utf8'));
    return new Set([...origins, ...cookies.map((cookie) => ({ ...cookie, expires: Math.sign(cookie.expires) }))]);
  };
  assert.deepEqual(await comparable(ours), await comparable(theirs));
});

test('a partitioned cookie is still sent after a save and a load', async (t) => {
  const [saver, loader, path] = [
    await isolated(t),
    await isolated(t),
    join(await createTempDirectory(t), 'state.json'),
  ];
  await saver.open(there);
  await saver.js(`document.cookie = 'part=1; Secure; Partitioned'; document.cookie`);
  await saver.call('save_state', { path });
  await loader.call('load_state', { path });
  await loader.open(there);
  assert.deepEqual(lastCookies(there), ['part=1']);
});
