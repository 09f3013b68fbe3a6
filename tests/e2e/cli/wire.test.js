import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { captureOutput } from '../../fixtures/run.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { connectRawSocket, createRequest } from '../../fixtures/support/lines.js';
import { createDeferredEndpoint } from '../../fixtures/support/servers.js';

const { tabd, site, call, assertFails } = await startFixture();
const { pid } = await call('status');
const connect = (t) => connectRawSocket(t, tabd.socketPath);
const curl = (...args) =>
  captureOutput('curl', ['-sS', '--unix-socket', tabd.socketPath, ...args, 'http://localhost/']);
const post = async (message) => JSON.parse(await curl('-d', JSON.stringify(message)));

test('ids of every kind come back as they went', async (t) => {
  const client = await connect(t);
  for (const id of [0, -1, 1.5, 'é"\\', null]) {
    client.send(createRequest(id, 'status'));
    const response = await client.next();
    assert.deepEqual([response.jsonrpc, response.id, response.result.pid], ['2.0', id, pid]);
  }
});

test('a batch answers each request, and a notification runs without an answer', async (t) => {
  const client = await connect(t);
  const held = createDeferredEndpoint(site);
  client.send(createRequest(undefined, 'http_get', { url: held.url }), [createRequest(undefined, 'nonsense')]);
  await held.asked;
  held.release();
  client.send([createRequest(1, 'status'), createRequest(undefined, 'status'), createRequest(2, 'nonsense'), 5]);
  assert.deepEqual(
    (await client.next()).map(({ id, error }) => `${id} ${error?.code}`),
    ['1 undefined', '2 -32601', 'null -32600'],
  );
});

test('a slow call holds up no other, and can be cancelled', async (t) => {
  const client = await connect(t);
  const held = createDeferredEndpoint(site);
  client.send(createRequest('slow', 'http_get', { url: held.url }), createRequest('quick', 'status'));
  assert.equal((await client.next()).id, 'quick');
  await held.asked;
  await assertFails('not_found', 'cancel', { id: 'slow' });
  client.send(createRequest('cancel', 'cancel', { id: 'slow' }));
  const responses = [await client.next(), await client.next()];
  assert.equal(responses.find(({ id }) => id === 'slow').error.data.kind, 'cancelled');
  await held.dropped;
});

test('a thousand calls in flight are each answered once', async (t) => {
  const client = await connect(t);
  const ids = Array.from({ length: 1000 }, (_, id) => id);
  client.send(...ids.map((id) => createRequest(id, 'wait', { seconds: 0.01 })));
  const answered = await Promise.all(ids.map(async () => (await client.next()).id));
  assert.deepEqual(new Set(answered), new Set(ids));
});

test('a half-closed socket gets its answer, even without a final newline', async (t) => {
  const client = await connect(t);
  client.socket.end(JSON.stringify(createRequest(1, 'wait', { seconds: 0.3 })));
  assert.match((await client.next()).result.text, /waited/);
  assert.equal(await client.next(), undefined);
});

test('a closed socket cancels its calls', { timeout: 30_000 }, async (t) => {
  const client = await connect(t);
  const held = createDeferredEndpoint(site);
  client.send(createRequest(1, 'http_get', { url: held.url, timeout: 600 }));
  await held.asked;
  client.socket.destroy();
  await held.dropped;
});

test('HTTP POST carries calls, batches and errors', async () => {
  assert.equal((await post(createRequest(1, 'status'))).result.pid, pid);
  assert.equal((await post([createRequest(1, 'status'), createRequest(2, 'status')])).length, 2);
  assert.equal((await post(createRequest(1, 'wait', { second: 1 }))).error.data.kind, 'invalid_params');
  assert.equal((await post(createRequest(1, 'nonsense'))).error.code, -32601);
  assert.equal(JSON.parse(await curl('-d', '{')).error.code, -32700);
  assert.match(await curl(), /POST/);
});

test('rpc.discover is the committed document', async () => {
  const committed = JSON.parse(readFileSync(new URL('../../../proto/openrpc.json', import.meta.url), 'utf8'));
  assert.deepEqual(await tabd.call('rpc.discover'), committed);
});

test('bad requests get errors, and the connection goes on', async (t) => {
  const client = await connect(t);
  const nested = '['.repeat(100_000) + ']'.repeat(100_000);
  const withParams = (params) => `{"jsonrpc":"2.0","id":1,"method":"browser_cdp","params":${params}}`;
  for (const [line, codes] of [
    ['{"jsonrpc":', [-32700]],
    ['\0', [-32700]],
    ['[]', [-32600]],
    ['"words"', [-32600]],
    ['{"id":1,"method":"browser_status"}', [-32600]],
    ['{"jsonrpc":"2.0","id":{},"method":"browser_status"}', [-32600]],
    [withParams('[1]'), [-32602]],
    [withParams(`{"method":"A.b","params":{"deep":${nested}}}`), [-32700, -32600, -32602]],
    [`{"jsonrpc":"2.0","method":"browser_status","id":${nested}}`, [-32700, -32600]],
    [withParams(`{"method":"${'x'.repeat(40e6)}"}`), [-32600]],
  ]) {
    client.send(line);
    const { error } = await client.next();
    assert.ok(codes.includes(error.code) && error.message.length < 1000, `${line.slice(0, 80)}: ${error.message}`);
  }
  client.socket.write(Buffer.from([0x22, 0xff, 0x22, 0x0a]));
  assert.equal((await client.next()).error.code, -32700);
  client.send(createRequest(2, 'status'));
  assert.equal((await client.next()).result.pid, pid);
});

test('an invalid request is answered under its id, so that its caller does not wait for ever', async (t) => {
  const client = await connect(t);
  for (const message of [
    { id: 3, method: 'browser_status' },
    { jsonrpc: '2.0', id: 3 },
  ]) {
    client.send(message);
    assert.equal((await client.next()).id, 3);
  }
});

test('an unknown, missing or ill-typed param is named, and starts no browser', async () => {
  for (const [method, params, name] of [
    ['navigate', { url: 'about:blank', wait_until: 'load' }, /wait_until/],
    ['navigate', {}, /url/],
    ['navigate', { url: 5 }, /url/],
    ['navigate', { url: 'about:blank', waitUntil: 'soon' }, /waitUntil/],
    ['status', { verbose: true }, /verbose/],
    ['status', { timeoutMs: -1 }, /timeoutMs/],
    ['status', { session: 1 }, /session/],
    ['open_urls', { urls: ['about:blank', 2] }, /urls/],
    ['click', { element: true }, /element/],
  ])
    assert.match((await assertFails('invalid_params', method, params)).message, name);
  assert.match((await assertFails('invalid_params', 'navigat')).hint, /browser_navigate/);
  assert.deepEqual((await call('status')).browsers, []);
});

test('a client that never reads holds up nobody, and its answers do not pile up', async (t) => {
  const residentMb = async () => Number(await captureOutput('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
  const before = await residentMb();
  const { socket } = await connect(t);
  socket.pause().on('error', () => {});
  socket.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'rpc.discover' })}\n`.repeat(5000));
  for (let round = 0; round < 20; round++) assert.equal((await call('status', { timeoutMs: 60_000 })).pid, pid);
  const growth = (await residentMb()) - before;
  assert.ok(growth < 100, `${growth} MB`);
});
