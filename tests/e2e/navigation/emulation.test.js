// Emulation and permissions: as methods, session options and config, in every tab of a session.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { connectAs } from '../../fixtures/support/callers.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { startTestTabd } from '../../fixtures/support/own-daemon.js';

const { tabd, site } = await startFixture();
const VIEWPORT = '<meta name=viewport content="width=device-width">';
const POSITION = `new Promise(done => navigator.geolocation.getCurrentPosition(at => done(at.coords.latitude), error => done(error.message)))`;
const stateOf = (name) => `navigator.permissions.query({ name: '${name}' }).then(({ state }) => state)`;

/** Each setting, how a page reads it, and what it reads. */
const SETTINGS = {
  viewport: [{ width: 500, height: 600 }, '[innerWidth, innerHeight]', [500, 600]],
  scale: [2, 'devicePixelRatio', 2],
  touch: [true, 'navigator.maxTouchPoints > 0', true],
  colorScheme: ['dark', `matchMedia('(prefers-color-scheme: dark)').matches`, true],
  reducedMotion: [true, `matchMedia('(prefers-reduced-motion)').matches`, true],
  locale: ['de-DE', '[navigator.language, (1.5).toLocaleString()]', ['de-DE', '1,5']],
  timezone: ['Asia/Tokyo', 'new Date(0).getHours()', 9],
  userAgent: ['Probe/1', 'navigator.userAgent', 'Probe/1'],
  geolocation: [{ latitude: 48.1, longitude: 11.5 }, POSITION, 48.1],
};
const column = (index) => Object.fromEntries(Object.entries(SETTINGS).map(([name, row]) => [name, row[index]]));
const [ALL, EXPECTED] = [column(0), column(2)];
const reads = Object.entries(column(1)).map(([name, code]) => `${name}: await ${code}`);
// It reads them in its first script, so a setting that comes late is missed.
const probe = site.page(
  `${VIEWPORT}<script>read = async () => ({ ${reads} }); first = read()</script>
   <button onclick="window.open(location.href)">Popup</button> <a href="?" target=_blank>Link</a>`,
);

async function opened(t, url = probe, options = {}) {
  const client = await connectAs(t, tabd);
  await client.call('session_new', { isolated: true, ...options });
  await client.open(url);
  return client;
}

test('each setting takes effect, adds to the others, and is undone by reset', async (t) => {
  const { call, js } = await opened(t);
  const before = await js('first');
  for (const [name, [value, code, expected]] of Object.entries(SETTINGS)) {
    await call('emulate', { [name]: value });
    assert.deepEqual(await js(code), expected, name);
  }
  await call('reload');
  assert.deepEqual(await js('first'), EXPECTED);
  const { headers } = site.requests.findLast(({ url }) => url === probe);
  assert.match(`${headers['user-agent']} ${headers['accept-language']}`, /^Probe\/1 de-DE,de/);
  await call('emulate', { reset: true });
  assert.notEqual(await js(stateOf('geolocation')), 'granted', 'the real position was never granted');
  await call('reload');
  assert.deepEqual(await js('first'), before);
});

test('settings reach earlier tabs, later tabs, other sites and popups, and no other session', async (t) => {
  const [{ call, js, open }, other] = [await opened(t), await opened(t)];
  const [earlier, untouched] = [await call('current_tab'), await other.js('first')];
  await call('new_tab');
  await call('emulate', ALL);
  assert.deepEqual(await js('read()', { targetId: earlier.targetId }), EXPECTED, 'earlier tab');
  await call('new_tab', { url: probe });
  assert.deepEqual(await js('first'), EXPECTED, 'later tab');
  await open(probe.replace(site.url, site.other));
  assert.deepEqual(await js('first'), EXPECTED, 'other site');
  for (const element of ['Popup', 'Link']) {
    const [{ targetId }] = (await call('click', { element })).newTabs;
    await call('wait_for', { targetId, element: 'Popup' });
    assert.deepEqual(await js('first', { targetId }), EXPECTED, element);
  }
  assert.deepEqual(await other.js('read()'), untouched);
});

test('settings reach frames of other sites and workers', async (t) => {
  const facts = '[new Date(0).getHours(), (1.5).toLocaleString(), navigator.userAgent]';
  const frame = site.page(`<script>parent.postMessage(${facts}, '*')</script>`).replace(site.url, site.other);
  const page = site.page(`<iframe src="${frame}"></iframe>
    <script>new Worker(URL.createObjectURL(new Blob(['postMessage(${facts})']))).onmessage = ({ data }) => hit(data)</script>`);
  const { call, js } = await opened(t, page, { emulate: ALL });
  await call('wait_for', { predicate: 'js', args: ['log.length === 2'] });
  assert.deepEqual(await js('log'), Array(2).fill([9, '1,5', 'Probe/1']));
});

test('a locale and a time zone outlast the tab that had them first', async (t) => {
  const { call, js } = await opened(t, probe, { emulate: ALL });
  const opener = await call('current_tab');
  const [{ targetId }] = (await call('click', { element: 'Popup' })).newTabs;
  await call('switch_tab', { targetId });
  await call('emulate', { timezone: 'Asia/Dubai', locale: 'en-GB' });
  assert.deepEqual(await js('[new Date(0).getHours(), (1.5).toLocaleString()]'), [4, '1.5']);
  await call('emulate', { locale: 'de-DE' });
  await call('close_tab', { targetId: opener.targetId });
  assert.deepEqual(await js('[new Date(0).getHours(), (1.5).toLocaleString()]'), [4, '1,5']);
});

test('settings and permissions are session options', async (t) => {
  const { js } = await opened(t, probe, { emulate: ALL, permissions: { grant: ['notifications'] } });
  assert.deepEqual([await js('first'), await js(stateOf('notifications'))], [EXPECTED, 'granted']);
});

test('settings and permissions are config', async (t) => {
  const config = `
    [emulate]
    viewport = { width = 500, height = 600 }
    scale = 2
    touch = true
    colorScheme = "dark"
    reducedMotion = true
    locale = "de-DE"
    timezone = "Asia/Tokyo"
    userAgent = "Probe/1"
    geolocation = { latitude = 48.1, longitude = 11.5 }
    [permissions]
    grant = ["notifications"]`;
  const { ok } = await startTestTabd(t, { config });
  await ok('open', probe);
  assert.deepEqual((await ok('eval', 'first')).value, EXPECTED);
  assert.equal((await ok('eval', stateOf('notifications'))).value, 'granted');
  await ok('emulate', '--viewport', '400x300');
  assert.deepEqual((await ok('eval', 'read()')).value, { ...EXPECTED, viewport: [400, 300] });
});

test('on a phone a click is a tap, with or without a viewport tag', async (t) => {
  const body = `<button style="margin: 900px 0 0 250px" ontouchstart="hit('touch')" onclick="hit(event.pointerType)">Buy</button>`;
  const { call, js, open } = await opened(t, probe, { emulate: { device: 'iphone-15' } });
  assert.deepEqual(await js(`[innerWidth, devicePixelRatio, /iPhone/.test(navigator.userAgent)]`), [393, 3, true]);
  for (const head of [VIEWPORT, '']) {
    await open(site.page(head + body));
    await call('click', { element: 'Buy' });
    assert.deepEqual(await js('log'), ['touch', 'touch'], head);
  }
});

test('offline cuts the network, in later tabs too', async (t) => {
  const { call, js } = await opened(t);
  const reach = `[navigator.onLine, await fetch('/reply').then(() => true, () => false)]`;
  await call('emulate', { offline: true });
  assert.deepEqual(await js(reach), [false, false]);
  await assert.rejects(call('new_tab', { url: probe }), /DISCONNECTED|offline/);
  await call('emulate', { offline: false });
  await call('navigate', { url: probe });
  assert.deepEqual(await js(reach), [true, true]);
});

test('the network and the processor are slowed', async (t) => {
  const { call, js } = await opened(t);
  const timed = (code) => js(`const start = performance.now(); ${code}; return performance.now() - start`);
  await call('emulate', { network: 'slow-4g' });
  assert.ok((await timed(`await fetch('/reply')`)) > 500);
  const work = 'for (let n = 0; n < 2e6; n++) window.sum = Math.random()';
  const usual = Math.min(await timed(work), await timed(work), await timed(work));
  await call('emulate', { cpu: 20 });
  assert.ok((await timed(work)) > usual * 2);
});

test('a wrong setting is refused and changes nothing', async (t) => {
  const { assertFails, js } = await opened(t);
  const before = await js('first');
  for (const wrong of [{ device: 'brick' }, { timezone: 'Mars/Base' }, { locale: 'de_DE!' }, { cpu: 0 }])
    await assertFails('invalid_params', 'emulate', { colorScheme: 'dark', ...wrong });
  assert.deepEqual(await js('read()'), before);
});

test('permissions are granted and denied, for later tabs and no other session', async (t) => {
  const [{ call, js, assertFails }, other] = [await opened(t), await opened(t)];
  const names = ['geolocation', 'notifications', 'clipboard-read', 'clipboard-write', 'camera', 'microphone', 'midi'];
  const states = `[...new Set(await Promise.all([${names.map(stateOf)}]))]`;
  await call('permissions', { grant: names });
  await call('new_tab', { url: probe });
  assert.deepEqual(await js(states), ['granted']);
  assert.equal(await js(`await navigator.clipboard.writeText('copied'); navigator.clipboard.readText()`), 'copied');
  assert.notEqual(await other.js(stateOf('camera')), 'granted');
  await call('permissions', { deny: names });
  assert.deepEqual(await js(states), ['denied']);
  await assertFails('invalid_params', 'permissions', { grant: ['telepathy'] });
});

test('a denial holds although a position is emulated', async (t) => {
  const { call, js } = await opened(t, probe, { emulate: ALL });
  await call('permissions', { deny: ['geolocation'] });
  assert.match(String(await js(POSITION)), /denied/);
  await call('reload');
  assert.match(String(await js(POSITION)), /denied/);
});

test('no permission prompt blocks a call', async (t) => {
  const { js } = await opened(t);
  const asks = [POSITION, 'Notification.requestPermission()', 'navigator.clipboard.readText()'];
  assert.equal(await js(`(await Promise.allSettled([${asks}])).length`, { timeoutMs: 5000 }), 3);
});
