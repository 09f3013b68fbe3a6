// Site lists, confinement and the names of downloads.
import assert from 'node:assert/strict';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { startTabd } from '../../fixtures/index.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { startSite } from '../../fixtures/support/site.js';
import { startUsersBrowser } from '../../fixtures/support/users-browser.js';

const { tabd, site } = await startFixture();
const CANARY = 'canary-outside-the-directory';

/** A site that counts connections too, since a blocked one must not even be dialled. */
async function startTarget(t) {
  const target = await startSite();
  t.after(() => target.stop());
  target.connections = 0;
  target.server.on('connection', () => target.connections++);
  target.server.on('upgrade', (request, socket) => {
    target.requests.push({ url: `ws://${request.headers.host}${request.url}` });
    socket.destroy();
  });
  target.reached = () => new Set(target.requests.map(({ url }) => new URL(url).pathname.slice(1)));
  return target;
}

const redirect = site.page((_, response, url) =>
  response.writeHead(302, { location: url.searchParams.get('to') }).end(),
);
site.page((_, response, url) => {
  const work = `fetch(${JSON.stringify(url.searchParams.get('to'))}, {mode: 'no-cors'}).catch(() => {})`;
  response.writeHead(200, { 'content-type': 'text/javascript' }).end(`
    const done = ${work};
    if (self.registration) oninstall = (event) => event.waitUntil(done);
    else if (self.postMessage) done.then(() => postMessage(1));
    else onconnect = (event) => done.then(() => event.ports[0].postMessage(1));`);
}, '/worker.js');

/** Each is run in a page with a URL, and ends once its request has been answered or has failed. */
const REQUEST_TYPES = {
  fetch: `fetch(url, {mode: 'no-cors'})`,
  image: `added('img', {src: url})`,
  frame: `added('iframe', {src: url})`,
  redirect: `added('iframe', {src: '${redirect}?to=' + url})`,
  prefetch: `added('link', {rel: 'prefetch', href: url})`,
  beacon: `navigator.sendBeacon(url, 'x')`,
  preconnect: `void added('link', {rel: 'preconnect', href: url})`,
  speculation: `void added('script', {type: 'speculationrules', text: JSON.stringify({prefetch: [{urls: [url]}]})})`,
  websocket: `new Promise((done) => (new WebSocket(url.replace('http', 'ws')).onclose = done))`,
  worker: `new Promise((done) => (new Worker('/worker.js?to=' + url).onmessage = done))`,
  shared: `new Promise((done) => (new SharedWorker('/worker.js?to=' + url).port.onmessage = done))`,
  service: `navigator.serviceWorker.register('/worker.js?to=' + url, {scope: '/none' + Math.random()})
    .then(({installing}) => new Promise((done) => (installing.onstatechange = done)))`,
};
const createRequestTypesPage = site.page(`<body><script>
  const added = (tag, members) => new Promise((done) =>
    document.body.append(Object.assign(document.createElement(tag), members, {onload: done, onerror: done})));
  const roads = {${Object.entries(REQUEST_TYPES).map(([name, code]) => `${name}: async (url) => ${code}`)}};
  travel = (origin) => Promise.allSettled(Object.entries(roads).map(([name, go]) => go(origin + '/' + name))).then(() => 1);
</script>`);
const NAVIGATIONS = {
  script: (url) => `<button onclick="location = '${url}'">Go</button>`,
  refresh: (url) =>
    `<button onclick="location = '${site.page(`<meta http-equiv=refresh content="0;${url}">`)}'">Go</button>`,
  popup: (url) => `<button onclick="window.open('${url}')">Go</button>`,
  link: (url) => `<a href="${url}" target=_blank rel=noopener>Go</a>`,
};
const REQUESTS = [...Object.keys(REQUEST_TYPES), ...Object.keys(NAVIGATIONS)].filter(
  (name) => !['preconnect', 'speculation'].includes(name),
);

async function travel(client, origin) {
  await client.open(createRequestTypesPage);
  await client.js(`travel('${origin}')`);
  for (const [name, html] of Object.entries(NAVIGATIONS)) {
    await client.open(site.page(html(`${origin}/${name}`)));
    await client.call('click', { element: 'Go' });
    const hasArrived = async () => (await client.tabs()).some(({ url }) => url === `${origin}/${name}`);
    await waitUntil(`a tab has tried ${name}`, hasArrived, 10_000);
  }
}

/** The allowed site goes second, so that a request to the other has had time to arrive. */
async function assertEnforced(t, daemon, policy) {
  const [allowed, forbidden] = [await startTarget(t), await startTarget(t)];
  const client = await connectAs(t, daemon, { policy });
  await travel(client, forbidden.other);
  await client.assertFails('denied', 'navigate', { url: forbidden.other });
  await client.assertFails('denied', 'http_get', { url: forbidden.other });
  await client.assertFails('denied', 'http_get', { url: `${redirect}?to=${forbidden.other}` });
  await travel(client, allowed.url);
  const missing = () => REQUESTS.filter((name) => !allowed.reached().has(name));
  await waitUntil('the allowed site is reached', () => missing().length === 0).catch(() => {});
  assert.deepEqual(missing(), []);
  assert.equal((await client.call('http_get', { url: `${redirect}?to=${allowed.url}/reply` })).status, 200);
  assert.deepEqual([...forbidden.reached()], []);
  assert.equal(forbidden.connections, 0);
}

test('an allow-list holds on every request type', (t) => assertEnforced(t, tabd, { allow: ['127.0.0.1'] }));

test('a deny-list holds on every request type', (t) => assertEnforced(t, tabd, { deny: ['localhost'] }));

test('a policy holds in an attached browser, and leaves the user free', async (t) => {
  const [browser, daemon] = [await startUsersBrowser(), await startTabd()];
  t.after(() => daemon.stop().finally(browser.stop));
  const usersTab = await browser.openTab(site.page('<title>Mine</title>'));
  await daemon.call('browser_connect', { endpoint: browser.port });
  await t.test('every request type', (t) => assertEnforced(t, daemon, { allow: ['127.0.0.1'] }));
  await t.test("the user's tabs", async (t) => {
    const client = await connectAs(t, daemon, { policy: { deny: ['localhost'] } });
    await client.open(site.page('hello'));
    await client.assertFails('denied', 'switch_tab', { targetId: usersTab });
    await browser.openTab(site.page('free').replace(site.url, site.other));
  });
});

test('rules tell hosts, subdomains and ports apart, in the browser as in tabd', async (t) => {
  const { port } = new URL(site.url);
  const second = await startTarget(t);
  const hosts = ['localhost', 'a.localhost', 'b.a.localhost', 'ba.localhost', 'a.localhost.'];
  const urls = [...hosts.map((host) => `http://${host}:${port}/reply`), `${second.url}/reply`];
  for (const [policy, expected] of [
    [{ allow: ['127.0.0.1', 'a.localhost'] }, [0, 1, 0, 0, 1, 1]],
    [{ allow: [`127.0.0.1:${port}`, '*.a.localhost'] }, [0, 1, 1, 0, 1, 0]],
    [{ deny: ['a.localhost'] }, [1, 0, 0, 1, 0, 1]],
    [{ allow: ['127.0.0.1', '*.localhost'], deny: ['b.a.localhost'] }, [1, 1, 0, 1, 1, 1]],
  ]) {
    const client = await connectAs(t, tabd, { policy });
    await client.open(site.page('hello'));
    const script = `Promise.all(${JSON.stringify(urls)}.map((url) => fetch(url, {mode: 'no-cors'}).then(() => 1, () => 0)))`;
    assert.deepEqual(await client.js(script), expected, JSON.stringify(policy));
  }
});

test('WebRTC and WebTransport send no packet to a forbidden site', async (t) => {
  const socket = createSocket('udp4');
  let packets = 0;
  socket.on('message', () => packets++);
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  t.after(() => socket.close());
  const address = `127.0.0.1:${socket.address().port}`;
  const client = await connectAs(t, tabd, { policy: { allow: ['localhost'] } });
  await client.open(site.page('hello').replace(site.url, site.other));
  await client.js(`
    ended = false;
    (async () => {
      await new WebTransport('https://${address}').ready.catch(() => {});
      const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:${address}'}]});
      peer.onicecandidate = ({candidate}) => (ended ||= !candidate);
      peer.createDataChannel('');
      await peer.setLocalDescription();
    })().catch(() => (ended = true));
    null`);
  await waitUntil('the attempts end', async () => packets > 0 || (await client.js('ended')));
  assert.equal(packets, 0);
});

test('a long deny-list is enforced too', async (t) => {
  const deny = Array.from({ length: 50 }, (_, index) => `${index}-some-tracking-host-${index}.localhost`);
  const client = await connectAs(t, tabd, { policy: { deny } });
  assert.equal((await client.open(site.page('hello'))).status, 200);
  const url = site.other.replace('localhost', deny[7]);
  assert.equal(await client.js(`fetch('${url}', {mode: 'no-cors'}).then(() => 1, () => 0)`), 0);
});

test('what the policy blocked is said to be blocked by it', async (t) => {
  const client = await connectAs(t, tabd, { policy: { allow: ['127.0.0.1'] } });
  await client.open(site.page(`<a href="{other}/x">Go</a><button onclick="fetch('{other}/api')">Load</button>`));
  for (const element of ['Load', 'Go']) {
    const { text, message } = await client.call('click', { element }).catch((error) => error);
    assert.match(text ?? message, /policy/);
  }
  await client.assertFails('denied', 'navigate', { url: `${redirect}?to=${site.other}/x` });
});

test("a policy's context starts with the allowed sites' logins only", async (t) => {
  const user = await connectAs(t, tabd);
  for (const url of [site.url, site.other]) await user.call('set_cookie', { url, name: 'login', value: 'yes' });
  const client = await connectAs(t, tabd, { policy: { allow: ['127.0.0.1'] } });
  const { cookies } = await client.call('get_cookies');
  assert.deepEqual(
    cookies.map(({ domain }) => domain),
    ['127.0.0.1'],
  );
});

test('a policy is never loosened from inside', async (t) => {
  const free = await connectAs(t, tabd);
  await free.open(site.page('hello'));
  const client = await connectAs(t, tabd, { policy: { allow: ['127.0.0.1'] } });
  await assert.rejects(client.hello({ policy: {} }), /first policy/);
  await client.assertFails('denied', 'navigate', { session: free.session, url: site.url });
  await client.call('session_new', { allow: ['127.0.0.1', 'localhost'] });
  await client.assertFails('denied', 'navigate', { url: site.other });
  await client.assertFails('denied', 'batch', { calls: [{ method: 'browser_navigate', params: { url: site.other } }] });
  await client.assertFails('denied', 'cdp', { method: 'Target.createBrowserContext' });
});

test('a policy that cannot be enforced is refused', async (t) => {
  const client = await connectAs(t, tabd);
  await client.assertFails('invalid_params', 'session_new', { deny: ['localhost:80'] });
  await client.assertFails('invalid_params', 'session_new', { allow: ['localhost/only/this'] });
  await client.assertFails('denied', 'session_new', { allow: ['localhost'], isolated: true, proxy: site.url });
});

test('the command line takes a policy', async (t) => {
  const directory = await createTempDirectory(t);
  for (const [name, value, url] of [
    ['--allow-sites', '127.0.0.1', site.other],
    ['--deny-sites', 'localhost', site.other],
    ['--confine', directory, import.meta.url],
  ]) {
    const cli = (...args) => tabd.cli(...args, name, value, '--session', 'flags');
    assert.equal((await cli('open', site.page('hello'))).code, 0);
    assert.equal(JSON.parse((await cli('open', url, '--json')).stdout).error.kind, 'denied');
    await cli('session-close');
  }
});

/** A confined caller, whose directory has links to a file and a directory outside it. */
async function confined(t) {
  const root = await createTempDirectory(t);
  const [inside, outside] = [join(root, 'project'), join(root, 'project-not')];
  await Promise.all([mkdir(inside), mkdir(outside)]);
  const secret = join(outside, 'secret.html');
  await writeFile(secret, `<title>${CANARY}</title>${CANARY}`);
  await symlink(secret, join(inside, 'link.html'));
  await symlink(outside, join(inside, 'door'));
  await symlink(join(outside, 'new.png'), join(inside, 'dangling.png'));
  const client = await connectAs(t, tabd, { cwd: inside, policy: { confine: [inside] } });
  const openFile = async (html) => {
    await writeFile(join(inside, 'index.html'), html);
    return client.open(`file://${inside}/index.html`);
  };
  return { client, inside, outside, secret, openFile };
}

test('a confined caller opens files only under its directories', async (t) => {
  const { client, inside, secret, openFile } = await confined(t);
  assert.equal((await openFile('<title>Inside</title>')).title, 'Inside');
  const paths = [secret, `${inside}/link.html`, `${inside}/door/`, `${inside}/%2e%2e/project-not/secret.html`];
  const urls = [secret, ...paths.map((path) => `file://${path}`), `view-source:file://${secret}`, 'chrome://version'];
  for (const url of urls) {
    await client.assertFails('denied', 'navigate', { url });
    await client.assertFails('denied', 'new_tab', { url });
  }
});

for (const [requestType, html] of Object.entries({
  link: (url) => `<a href="${url}">Go</a>`,
  'link to a new tab': (url) => `<a href="${url}" target=_blank>Go</a>`,
  popup: (url) => `<button onclick="window.open('${url}')">Go</button>`,
  iframe: (url) => `<iframe src="${url}"></iframe><button>Go</button>`,
  symlink: () => `<iframe src="link.html"></iframe><button>Go</button>`,
})) {
  test(`a confined file page reaches no outside file by ${requestType}`, async (t) => {
    const { client, inside, secret } = await confined(t);
    await writeFile(join(inside, 'index.html'), html(`file://${secret}`));
    const receivesCanary = async (caller) => {
      await caller.open(`file://${inside}/index.html`, { waitUntil: 'load' });
      await caller.call('click', { element: 'Go' }).catch(() => {});
      for (const { targetId } of await caller.tabs()) await caller.call('read', { targetId }).catch(() => {});
      return caller.received.includes(CANARY);
    };
    assert.ok(!(await receivesCanary(client)), client.received);
    // Positive control: the same steps expose the file to an unconfined caller.
    const unconfined = await connectAs(t, tabd);
    assert.ok(await receivesCanary(unconfined), unconfined.received);
  });
}

test('a confined caller uploads and writes only under its directories', async (t) => {
  const { client, inside, outside, secret, openFile } = await confined(t);
  await openFile('<input type=file>');
  const element = "css='input'";
  for (const path of [secret, 'link.html', 'door/secret.html', '../project-not/secret.html']) {
    await client.assertFails('denied', 'upload', { element, paths: [path] });
    await client.assertFails('denied', 'load_state', { path });
  }
  for (const path of [join(outside, 'a.png'), 'door/a.png', 'dangling.png', 'none/../../project-not/a.png'])
    await client.assertFails('denied', 'screenshot', { path });
  assert.deepEqual(await readdir(outside), ['secret.html']);
  await client.call('upload', { element, paths: ['index.html'] });
  await client.call('screenshot', { path: 'new/a.png' });
  assert.ok(existsSync(join(inside, 'new/a.png')));
});

test('a confined caller uploads no outside file as part of a directory', async (t) => {
  const { client, inside, openFile } = await confined(t);
  await openFile('<input type=file webkitdirectory>');
  await client.call('upload', { element: "css='input'", paths: [inside] }).catch(() => {});
  const texts = await client.js(
    `Promise.all([...document.querySelector('input').files].map((file) => file.text().catch(() => '')))`,
  );
  assert.ok(!texts.join().includes(CANARY));
});

test('a confined caller controls neither the daemon nor the sessions of others', async (t) => {
  const policy = { confine: [await createTempDirectory(t)] };
  const [free, twin] = [await connectAs(t, tabd), await connectAs(t, tabd, { policy, identity: 'twin' })];
  const client = await connectAs(t, tabd, { policy, identity: 'client' });
  await client.assertFails('denied', 'cdp', { method: 'Browser.getVersion' });
  await client.assertFails('denied', 'connect', { endpoint: site.url });
  for (const method of ['stop', 'reconnect', 'disconnect']) await client.assertFails('denied', method);
  await client.assertFails('denied', 'batch', { calls: [{ method: 'browser_stop' }] });
  await client.assertFails('denied', 'subscribe', { allSessions: true });
  for (const other of [free, twin]) {
    const { targetId } = await other.open(site.page('private', '/private'));
    for (const method of ['snapshot', 'session_close', 'session_new', 'subscribe', 'get_cookies'])
      await client.assertFails('denied', method, { session: other.session });
    await client.assertFails('denied', 'snapshot', { targetId });
  }
  for (const method of ['status', 'session_list', 'list_tabs']) await client.call(method);
  assert.ok(!client.received.includes('/private'));
});

test("a confined subscriber hears nothing of a later session that takes its session's name", async (t) => {
  const client = await connectAs(t, tabd, { policy: { confine: [await createTempDirectory(t)] } });
  await client.call('subscribe');
  await client.call('session_close');
  const free = await connectAs(t, tabd, {}, client.session);
  await free.open(site.page('private'));
  await client.call('status');
  assert.deepEqual(
    client.events.map(({ event, data }) => [event, data.change]),
    [['session', 'closed']],
  );
});

test("a confined caller's download is written under its directories", async (t) => {
  const { client, inside } = await confined(t);
  await client.call('subscribe', { events: ['download'] });
  await client.open(site.page('<a href="/reply?body=x&attachment=mine.txt">Get</a>'));
  await client.call('click', { element: 'Get' });
  await waitUntil('the download ends', () => client.events.some(({ data }) => data.path));
  const { path } = client.events.at(-1).data;
  t.after(() => rm(path, { force: true }));
  assert.ok(path.startsWith(`${inside}/`), path);
});

test('a download keeps a safe name in the download directory, and overwrites nothing', async (t) => {
  const client = await connectAs(t, tabd);
  await client.call('subscribe', { events: ['download'] });
  const names = ['report.txt', 'report.txt', '../../escape.txt', '.hidden', '-rf'];
  const links = names.map((name, index) => `<a href="/reply?body=${index}&attachment=${name}">File${index}</a>`);
  await client.open(site.page(links.join(' ')));
  const paths = () => client.events.map(({ data }) => data.path).filter(Boolean);
  for (const index of names.keys()) {
    await client.call('click', { element: `File${index}` });
    await waitUntil(`download ${index} ends`, () => paths().length > index);
  }
  assert.deepEqual(await Promise.all(paths().map((path) => readFile(path, 'utf8'))), ['0', '1', '2', '3', '4']);
  const directory = dirname(paths()[0]);
  assert.ok(directory.startsWith(tabd.home) && paths().every((path) => dirname(path) === directory));
  const found = await readdir(directory);
  assert.ok(found.length === names.length && found.every((name) => !/^[.-]/.test(name)), found.join());
  assert.ok(found.includes('report.txt') && found.includes('report (1).txt'), found.join());
});
