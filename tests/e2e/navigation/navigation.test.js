import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import {
  createDeferredEndpoint,
  redirectTo,
  getClosedPortUrl,
  startSelfSignedServer,
} from '../../fixtures/support/servers.js';

const { tabd, site, call, open, js, assertFails } = await startFixture();
afterEach(() => call('session_close'));

test('navigate gives the status, URL, title and snapshot, for error statuses too', async () => {
  const url = site.page('<title>Orders</title><button>Save</button>');
  for (const status of [200, 404, 500]) {
    const page = await call('navigate', { url: `${url}?status=${status}` });
    assert.deepEqual([page.status, page.url, page.title], [status, `${url}?status=${status}`, 'Orders']);
    assert.match(page.text, /\[\d+\] button "Save"/);
  }
  const empty = await call('navigate', { url: `${site.url}/reply?status=503` });
  assert.deepEqual([empty.status, empty.url], [503, `${site.url}/reply?status=503`]);
  assert.equal((await call('navigate', { url: `${site.url}/reply?status=401&body=no` })).status, 401);
});

test('without a snapshot, the title is still that of the page', async () => {
  const page = await open('<title>Quiet</title><button>Save</button>', { snapshot: false });
  assert.equal(page.title, 'Quiet');
  assert.doesNotMatch(page.text, /Save/);
});

test('an address needs no scheme, and may be a file', async () => {
  const url = site.page('<title>Bare</title>Page');
  assert.equal((await call('navigate', { url: url.replace('http://127.0.0.1', 'localhost') })).title, 'Bare');
  const file = join(tabd.home, 'my page.html');
  writeFileSync(file, '<title>File</title>Page');
  assert.equal((await call('navigate', { url: file })).title, 'File');
  assert.equal((await call('navigate', { url: 'data:text/html,<title>Data</title>Page' })).title, 'Data');
  assert.equal((await call('navigate', { url: 'about:blank' })).url, 'about:blank');
  assert.match((await assertFails('network', 'navigate', { url: `${file}.missing` })).message, /ERR_FILE_NOT_FOUND/);
  for (const words of ['two words', '', 'javascript:1'])
    await assertFails('invalid_params', 'navigate', { url: words });
});

test('commit does not wait for the parser', async () => {
  const script = createDeferredEndpoint(site);
  const page = await open(`<script src="${script.url}"></script>`, { waitUntil: 'commit' });
  assert.equal(page.status, 200);
  assert.equal(await js('document.readyState'), 'loading');
});

test('domcontentloaded and the default do not wait for an image; wait_for_load does', async () => {
  const image = createDeferredEndpoint(site);
  await open(`<img src="${image.url}">`, { waitUntil: 'domcontentloaded' });
  assert.equal(await js('document.readyState'), 'interactive');
  await open(`<img src="${image.url}">`);
  const started = performance.now();
  await assertFails('timeout', 'wait_for_load', { timeout: 0.2 });
  assert.ok(performance.now() - started < 10_000);
  const loading = call('wait_for_load');
  image.release();
  await loading;
  assert.equal(await js('document.readyState'), 'complete');
});

test('load waits for images, and networkidle for later requests but not for streams', async () => {
  await open('<img src="/reply?ms=400">', { waitUntil: 'load' });
  assert.equal(await js('document.readyState'), 'complete');
  const stream = site.page((_, reply) => reply.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n'));
  const script = `new EventSource('${stream}'); onload = () => fetch('/reply?ms=400').then(() => hit('fetched'))`;
  await open(`<script>${script}</script>`, { waitUntil: 'networkidle' });
  assert.deepEqual(await js('log'), ['fetched']);
});

test('redirects by the server and by script end at the last page', async () => {
  const last = site.page('<title>Last</title>Page').replace(site.url, site.other);
  for (const url of [redirectTo(site, redirectTo(site, last)), site.page(`<script>location = '${last}'</script>`)]) {
    const page = await call('navigate', { url });
    assert.deepEqual([page.url, page.title, page.status], [last, 'Last', 200]);
  }
});

test('a network failure is an error that names it, and the tab lives on', async (t) => {
  const failures = [
    [await getClosedPortUrl(), /ERR_CONNECTION_REFUSED/],
    [redirectTo(site, await getClosedPortUrl()), /ERR_CONNECTION_REFUSED/],
    [await startSelfSignedServer(t), /ERR_CERT_AUTHORITY_INVALID/],
    [site.page((request) => request.socket.destroy()), /ERR_EMPTY_RESPONSE/],
    [site.page((_, reply) => reply.writeHead(302, { location: '/loop' }).end(), '/loop'), /ERR_TOO_MANY_REDIRECTS/],
  ];
  for (const [url, name] of failures) assert.match((await assertFails('network', 'navigate', { url })).message, name);
  await assertFails('network', 'reload');
  assert.equal((await open('<title>Well</title>Page')).title, 'Well');
});

test('a fragment keeps the document, and is a step in history', async () => {
  const { url } = await open('<div style="height:3000px"></div><p id=end>End</p>');
  await js('hit("kept")');
  assert.equal((await call('navigate', { url: `${url}#end` })).url, `${url}#end`);
  assert.ok((await call('page_info')).scrollY > 2000);
  assert.equal((await call('go_back')).url, url);
  assert.deepEqual(await js('log'), ['kept']);
});

test('a download and a 204 leave the tab where it was', async () => {
  const { url } = await open('<title>Stay</title>Page');
  const { download } = await call('navigate', { url: `${site.url}/reply?attachment=a.txt&body=hello` });
  assert.equal(readFileSync(download.path, 'utf8'), 'hello');
  assert.match((await assertFails('network', 'navigate', { url: `${site.url}/reply?status=204` })).message, /stays at/);
  assert.equal((await call('page_info')).url, url);
  await call('wait_for_load');
});

test('a server that never answers is named at the deadline, and the old page stays usable', async () => {
  await open('<title>Old</title>Page');
  const silent = createDeferredEndpoint(site);
  const { message } = await assertFails('timeout', 'navigate', { url: silent.url, timeoutMs: 1500 });
  assert.ok(message.includes(silent.url), message);
  assert.equal(await js('document.title'), 'Old');
});

test('a navigation replaces one that the page began and that hangs', async () => {
  await open('Page');
  const silent = createDeferredEndpoint(site);
  await js(`void setTimeout(() => (location = '${silent.url}'))`);
  await silent.asked;
  assert.equal((await open('<title>Next</title>Page')).title, 'Next');
});

test('history goes back and forward across sites, and its end is an error', async () => {
  await open('<title>One</title>Page');
  await call('navigate', { url: site.page('<title>Two</title>Page').replace(site.url, site.other) });
  await assertFails('not_found', 'go_forward');
  const back = await call('go_back');
  assert.deepEqual([back.title, back.status], ['One', 200]);
  assert.equal((await call('go_forward')).title, 'Two');
});

test('history leaves an error page, and steps through the pages of a frame', async () => {
  await open(`<iframe id=frame src="${site.page('First')}"></iframe>`, { waitUntil: 'load' });
  await js(`frame.src = '${site.page('Second')}'; await new Promise((resolve) => (frame.onload = resolve))`);
  await assertFails('network', 'navigate', { url: await getClosedPortUrl() });
  assert.deepEqual((await call('go_back')).errors, []);
  await call('wait_for_load');
  await call('go_back', { timeoutMs: 10_000 });
  await call('expect', { predicate: 'js', args: ['frame.contentDocument.body?.innerText === "First"'] });
});

test('going back within an app shows the view that it draws', async () => {
  const { url } = await open(
    '<h1>Detail</h1><script>onpopstate = () => (document.body.innerHTML = "<h1>List")</script>',
  );
  await js('history.pushState({}, "", "/detail")');
  const page = await call('go_back');
  assert.equal(page.url, url);
  assert.match(page.text, /heading "List"/);
});

test('reload answers with the new document, and a hard one skips the cache', async () => {
  let visits = 0;
  const url = site.page((_, reply) =>
    reply.setHeader('content-type', 'text/html').end(`<title>${++visits}</title>Page`),
  );
  await call('navigate', { url });
  for (const title of ['2', '3', '4']) assert.equal((await call('reload')).title, title);
  await call('reload', { hard: true });
  assert.equal(site.requests.findLast((request) => request.url === url).headers['cache-control'], 'no-cache');
});

test('errors while loading come with the page', async () => {
  const { errors } = await open('<script>throw new Error("boom")</script>');
  assert.match(errors.join('\n'), /boom/);
});

test('a navigation by the page is told in the next answer', async () => {
  await open('Page');
  const [gate, next] = [createDeferredEndpoint(site), site.page('<title>Next</title>Page')];
  await js(`void fetch('${gate.url}').then(() => (location = '${next}'))`);
  gate.release();
  await waitUntil('the page has moved', async () => (await call('status')).page.url === next);
  assert.match((await call('execute_js', { expression: '1' })).notices.join(), /the page loaded/);
});

test('wait is in seconds, within limits', async () => {
  await open('Page');
  const started = performance.now();
  await call('wait', { seconds: 0.2 });
  assert.ok(performance.now() - started >= 190);
  for (const seconds of [-1, 1e9]) await assertFails('invalid_params', 'wait', { seconds });
});
