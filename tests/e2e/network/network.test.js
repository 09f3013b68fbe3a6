// Requests: the list, one in detail, streams, HAR, routes and authentication.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { validateHar } from '../../fixtures/vite.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { createDeferredEndpoint, redirectTo, startSelfSignedServer } from '../../fixtures/support/servers.js';

const { tabd, site } = await startFixture();
/** Under 1,000 tokens, even of URLs and numbers. */
const LIST_BYTES = 2400;

const serve = (body, headers, path) => site.page((_, response) => response.writeHead(200, headers).end(body), path);
const elsewhere = (url) => url.replace(site.url, site.other);
const sentTo = (url) => site.requests.findLast((request) => request.url === url);

async function opened(t, html = '', caller = {}) {
  const client = await connectAs(t, tabd, caller);
  const page = await client.open(site.page(html));
  const list = async (filter) => (await client.call('network', filter)).requests;
  return {
    ...client,
    page,
    list,
    /** The status and body that the page gets, or `failed`. */
    get: (url, init = {}) =>
      client.js(
        `fetch('${url}', ${JSON.stringify(init)}).then(async r => r.status + ' ' + await r.text(), () => 'failed')`,
      ),
    async detail(filter, params) {
      await waitUntil('the request is listed', async () => (await list(filter)).length > 0, 5000);
      return client.call('request', { id: (await list(filter)).at(-1).id, ...params });
    },
    shows: (pattern) =>
      waitUntil(`network shows ${pattern}`, async () => pattern.test((await client.call('network')).text), 5000),
  };
}

test('the list is of this page, with failures first and static files folded', async (t) => {
  const { call, get, open, list } = await opened(t);
  await get('/reply?body=earlier');
  await open(site.page(`<script src="${serve('')}"></script><link rel=stylesheet href="${serve('')}">`));
  await get('/reply?body=fine');
  await get('/reply?status=500', { method: 'POST' });
  const { text } = await call('network');
  assert.match(text, /^! POST \/reply\?status=500 500 \(request \d+\)/);
  assert.match(text, /^GET \/reply\?body=fine 200[^]*static files loaded/m);
  assert.equal(text.split('\n').length, 4, text);
  assert.equal((await list({ all: true, url: 'earlier' })).length, 1);
});

test('the list is filtered by URL, method, status and type', async (t) => {
  const { get, js, list, assertFails } = await opened(t);
  const held = createDeferredEndpoint(site);
  await get('/reply?status=201', { method: 'PUT' });
  await get('/reply?status=503');
  await js(`void fetch('${held.url}')`);
  await held.asked;
  const statuses = async (filter) => (await list(filter)).map(({ status }) => status ?? 'none');
  assert.deepEqual(await statuses({ url: '/reply*' }), [201, 503]);
  assert.deepEqual(await statuses({ method: 'put' }), [201]);
  for (const status of [503, '5xx', 'failed']) assert.deepEqual(await statuses({ status }), [503]);
  assert.deepEqual(await statuses({ status: 'pending', type: 'fetch' }), ['none']);
  assert.deepEqual(await statuses({ type: 'document' }), [200]);
  await assertFails('invalid_params', 'network', { status: 'bad' });
  held.release('');
});

test('a flood is counted, stays within the budget and spares the failure', async (t) => {
  const { call, get, js } = await opened(t);
  await get('/reply?status=500');
  await js(
    `for (let n = 0; n < 51; n++)
    await Promise.all(Array.from({ length: 100 }, (_, m) => fetch('/reply?n=' + n + m).then(r => r.text())))`,
    { timeoutMs: 120_000 },
  );
  const { text, dropped, requests } = await call('network');
  assert.ok(dropped > 0 && dropped + requests.length >= 5102 && text.length < LIST_BYTES, text);
  assert.match(text, new RegExp(`^! GET /reply\\?status=500[^]* more[^]*${dropped} older`));
});

test('the requests of frames and workers are listed, and end', async (t) => {
  const fetching = (name) => `fetch('/reply?body=${name}').then(r => r.text())`;
  const script = (code) => serve(code, { 'content-type': 'text/javascript' });
  const { page, shows, detail } = await opened(
    t,
    `<iframe src="${elsewhere(site.page(`<script>${fetching('frame')}</script>`))}"></iframe>
     <script>new Worker('${script(fetching('worker'))}'); new SharedWorker('${script('')}')</script>`,
  );
  for (const name of ['frame', 'worker']) {
    await shows(new RegExp(`body=${name} 200.* ms`));
    assert.equal((await detail({ url: `body=${name}` })).responseBody, name);
  }
  assert.doesNotMatch(page.text, /still loading/);
});

test('a request has headers, timing and both bodies, and each hop of a redirect its own', async (t) => {
  const { get, detail, assertFails } = await opened(t);
  await get('/reply?status=422&body=no+quantity&ms=100', { method: 'POST', headers: { 'x-app': 'a' }, body: 'n=1' });
  const request = await detail({ method: 'POST' });
  assert.deepEqual(
    [request.requestHeaders['x-app'], request.responseHeaders['content-type'], request.status],
    ['a', 'text/plain', 422],
  );
  assert.match(request.text, /^> body "n=1"$[^]*^< body "no quantity"$/m);
  assert.ok(request.timing.wait >= 90, request.text);
  const moved = redirectTo(site, '/reply?body=arrived');
  await get(moved);
  assert.equal((await detail({ url: moved })).responseHeaders.location, '/reply?body=arrived');
  assert.equal((await detail({ url: 'arrived' })).responseBody, 'arrived');
  await assertFails('not_found', 'request', { id: 9999 });
});

test('long bodies are cut and say so, and go whole to a file', async (t) => {
  const { get, js, detail } = await opened(t);
  const [path, long] = [join(await createTempDirectory(t), 'body'), 'word '.repeat(60_000)];
  const url = serve(long, { 'content-type': 'text/plain' });
  await get(url, { method: 'POST', body: 'sent '.repeat(4000) });
  const { text, truncated, requestBody } = await detail({ url }, { path });
  assert.ok(truncated && text.length < LIST_BYTES && text.includes('in all'), text);
  assert.deepEqual([requestBody.length, readFileSync(path, 'utf8').length], [20_000, long.length]);
  const bytes = Buffer.from([0, 255, 254, 128]);
  const binary = serve(bytes, { 'content-type': 'application/octet-stream' });
  await js(`fetch('${binary}').then(r => r.arrayBuffer()).then(() => {})`);
  assert.match((await detail({ url: binary }, { path })).text, /not text/);
  assert.deepEqual(readFileSync(path), bytes);
});

test('a body that the browser did not keep does not pass for an empty one', async (t) => {
  const { js, detail } = await opened(t);
  await js(`fetch('/reply?body=something').then(r => r.blob()).then(() => {})`);
  assert.notEqual((await detail({ url: 'something' })).responseBody, '');
});

test('CORS and CSP blocks state their reason', async (t) => {
  const { call, get, shows } = await opened(
    t,
    `<meta http-equiv=Content-Security-Policy content="img-src 'self'"><img src="{other}/logo.png">`,
  );
  await shows(/logo.png blocked by the Content Security Policy/);
  await get(`${site.other}/reply`);
  await shows(/GET \S+ blocked by CORS \(MissingAllowOriginHeader\)/);
  await get(`${site.other}/reply`, { method: 'PUT' });
  await shows(/PUT \S+ blocked by CORS \(Preflight/);
  assert.match((await call('console')).text, /img-src 'self'/);
});

test('a mixed-content block states its reason', async (t) => {
  const { call, open, get, shows } = await opened(t);
  const secure = await startSelfSignedServer(t);
  // Loopback is never mixed content, so the insecure side is a name that only a route answers for.
  const insecure = 'http://insecure.test/data';
  await call('route', { pattern: secure, body: '<p>Secure</p>' });
  await call('route', { pattern: insecure, body: 'reached' });
  await open(secure);
  assert.equal(await get(insecure), 'failed');
  await shows(/insecure.test\/data blocked as mixed content/);
});

test('WebSocket messages are listed', async (t) => {
  site.server.once('upgrade', ({ headers }, socket) => {
    t.after(() => socket.destroy());
    const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash('sha1').update(key).digest('base64');
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    socket.on('error', () => {}).once('data', () => socket.write(Buffer.from('\x81\x04pong', 'latin1')));
  });
  const { shows, detail } = await opened(
    t,
    `<script>socket = new WebSocket('ws://' + location.host); socket.onopen = () => socket.send('ping')</script>`,
  );
  await shows(/101 .*websocket, 2 messages/);
  assert.deepEqual((await detail({ type: 'websocket' })).messages, [
    { sent: true, data: 'ping' },
    { sent: false, data: 'pong' },
  ]);
});

const eventStream = () =>
  site.page((_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: one\n\nevent: price\ndata: two\n\n'),
  );

test('the messages of an event source are listed', async (t) => {
  const { shows, detail } = await opened(t, `<script>source = new EventSource('${eventStream()}')</script>`);
  await shows(/eventsource, 2 messages/);
  assert.match((await detail({ type: 'eventsource' })).text, /< "price: two"\n< "one"/);
});

test('an open event stream that is read with fetch shows what has come', async (t) => {
  const { js, detail } = await opened(t);
  const url = eventStream();
  await js(`reader = (await fetch('${url}')).body.getReader(); await reader.read(); 0`);
  assert.match((await detail({ url })).text, /two/);
});

test('a HAR is valid, and has no credentials or secrets', async (t) => {
  const secrets = ['bearer-4f9a1c77e2', 'cookie-81b3d0aa45', 'named-5c2e9b1f03'];
  const { call, get, js } = await opened(t, '<input aria-label=Key>', { env: { TABD_SECRET_KEY: secrets[2] } });
  await get(serve('', { 'set-cookie': `sid=${secrets[1]}; Max-Age=5` }));
  await get('/reply?body=hello&list[]={a|b}', { headers: { authorization: `Bearer ${secrets[0]}` } });
  await call('fill', { element: 'Key', text: '${secret.KEY}' });
  await js(
    `const body = document.querySelector('input').value; await fetch('/reply?q=' + body, { method: 'POST', body })`,
  );
  for (const url of [redirectTo(site, '/reply'), `${site.other}/reply`, '/reply?share=100%']) await get(url);
  const path = join(await createTempDirectory(t), 'tab.har');
  await call('har', { path });
  const text = readFileSync(path, 'utf8');
  await validateHar(JSON.parse(text));
  assert.ok(JSON.parse(text).log.entries.some(({ response }) => response.content.text === 'hello'));
  for (const secret of secrets) assert.ok(!text.includes(secret), secret);
});

test("a HAR masks the page's own passwords and tokens by name", async (t) => {
  const { call, get } = await opened(t);
  const login = serve('{"access_token":"issued-77c1e0b2"}', { 'content-type': 'application/json' });
  const headers = { 'content-type': 'application/json' };
  await get(`${login}?api_key=query-90ab34cd`, { method: 'POST', headers, body: '{"password":"typed-1f2e3d4c"}' });
  const path = join(await createTempDirectory(t), 'tab.har');
  await call('har', { path });
  assert.equal(readFileSync(path, 'utf8').match(/(issued|query|typed)-\w{8}/g), null);
});

test('a route answers with JSON, a status or a file, and the newest wins', async (t) => {
  const { call, get, shows, detail } = await opened(t);
  const path = join(await createTempDirectory(t), 'users.csv');
  writeFileSync(path, 'id\n1');
  await call('route', { pattern: '/api/*', body: { users: [] } });
  await call('route', { pattern: '/api/*', method: 'POST', status: 503, times: 1 });
  await call('route', { pattern: '/api/export', path, responseHeaders: { 'X-Total': '1' } });
  assert.equal(await get('/api/users'), '200 {"users":[]}');
  assert.equal(await get('/api/users', { method: 'POST' }), '503 ');
  assert.equal(await get('/api/users', { method: 'POST' }), '200 {"users":[]}');
  assert.equal(await get(`${site.other}/api/users`, { method: 'PUT', credentials: 'include' }), '200 {"users":[]}');
  assert.equal(await get('/api/export'), '200 id\n1');
  const { responseHeaders } = await detail({ url: 'export' });
  assert.deepEqual([responseHeaders['content-type'], responseHeaders['x-total']], ['text/csv', '1']);
  await shows(/POST \/api\/users 503 mocked/);
  assert.ok(!site.requests.some(({ url }) => url.includes('/api/')));
});

test("a page can read a mock's headers across origins", async (t) => {
  const { call, js } = await opened(t);
  await call('route', { pattern: '/paged', body: [], responseHeaders: { 'X-Total': '9' } });
  assert.equal(await js(`(await fetch('${site.other}/paged')).headers.get('x-total')`), '9');
});

test('a route delays, fails or adds headers', async (t) => {
  const { call, get, js, shows } = await opened(t);
  await call('route', { pattern: 'slow', delayMs: 300 });
  await call('route', { pattern: 'broken', fail: 'refused' });
  await call('route', { pattern: 'tagged', headers: { 'X-Tenant': 'acme' } });
  assert.ok((await js(`const start = Date.now(); await fetch('/reply?slow'); return Date.now() - start`)) >= 295);
  assert.equal(await get('/reply?broken'), 'failed');
  await shows(/broken net::ERR_CONNECTION_REFUSED/);
  await js(`document.cookie = 'kept=1; Max-Age=5'`);
  await get('/reply?tagged');
  const { headers } = sentTo(`${site.url}/reply?tagged`);
  assert.equal(headers['x-tenant'], 'acme');
  assert.match(headers.cookie, /kept=1/);
});

test('routes are listed and removed, beat the cache, and belong to one session', async (t) => {
  const [{ call, get, assertFails }, other] = [await opened(t), await opened(t)];
  const url = serve('real', { 'cache-control': 'max-age=600' });
  await get(url);
  const { id } = await call('route', { pattern: url, body: 'mock' });
  assert.deepEqual([await get(url), await other.get(url)], ['200 mock', '200 real']);
  assert.match((await call('list_routes')).text, /^route 1 .* answers 200 with 4 B; 1 hit$/);
  assert.deepEqual((await call('unroute', { id })).routes, []);
  assert.equal(await get(url), '200 real');
  await assertFails('not_found', 'unroute', { id });
});

test('routes reach frames, workers, later tabs and popups', async (t) => {
  const fetching = `fetch('/mocked').then(r => r.text())`;
  const [reporter, worker] = [
    site.page(`<script>${fetching}.then(text => (opener ?? parent).postMessage(text, '*'))</script>`),
    serve(`${fetching}.then(postMessage)`, { 'content-type': 'text/javascript' }),
  ];
  const { call, js } = await opened(t);
  await call('route', { pattern: '/mocked', body: 'mock' });
  await call('new_tab', {
    url: site.page(`<iframe src="${elsewhere(reporter)}"></iframe><button onclick="window.open('${reporter}')">Open</button>
      <script>new Worker('${worker}').onmessage = ({ data }) => hit(data)</script>`),
  });
  await call('click', { element: 'Open' });
  await call('wait_for', { predicate: 'js', args: ['log.length === 3'], timeoutMs: 5000 });
  assert.deepEqual(await js('log'), ['mock', 'mock', 'mock']);
});

test('HTTP authentication is answered for one origin, and never blocks', async (t) => {
  const guarded = site.page(({ headers }, response) => {
    if (headers.authorization === `Basic ${btoa('ada:right-horse')}`) return response.end('Welcome');
    response.writeHead(401, { 'www-authenticate': 'Basic realm="staff"', 'content-type': 'text/html' }).end('Who?');
  });
  const { call, open } = await connectAs(t, tabd);
  await call('session_new', { isolated: true });
  const statusOf = async (url) => (await open(url, { timeoutMs: 5000 })).status;
  await call('authenticate', { origin: site.url, username: 'ada', password: 'wrong-horse' });
  assert.equal(await statusOf(guarded), 401);
  await call('authenticate', { username: 'ada', password: 'right-horse' });
  assert.equal(await statusOf(guarded), 200);
  assert.equal(await statusOf(elsewhere(guarded)), 401);
  assert.equal(sentTo(elsewhere(guarded)).headers.authorization, undefined);
});

test('a challenge with no credentials is a 401, for a page and for a fetch', async (t) => {
  const guarded = site.page((_, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic realm="other"', 'content-type': 'text/html' }).end('Who?'),
  );
  const { open, js } = await opened(t);
  assert.equal(await js(`(await fetch('${guarded}')).status`, { timeoutMs: 5000 }), 401);
  assert.equal((await open(guarded, { timeoutMs: 5000 })).status, 401);
});
