// Large transfers, authentication challenges, busy pages and full queues block nothing, and resources are released.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { captureOutput } from '../../fixtures/run.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs } from '../../fixtures/support/callers.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { connectRawSocket, createRequest } from '../../fixtures/support/lines.js';
import { assertExit } from '../../fixtures/support/own-daemon.js';
import { createDeferredEndpoint } from '../../fixtures/support/servers.js';

const { tabd, site, call, open, assertFails } = await startFixture();

const MEBIBYTE = 1 << 20;
const countContexts = async () =>
  (await call('cdp', { method: 'Target.getBrowserContexts' })).result.browserContextIds.length;
const getResidentBytes = async (pid) => 1024 * Number(await captureOutput('ps', ['-o', 'rss=', '-p', String(pid)]));

const CONFIGURATIONS = {
  'default settings': async () => {},
  // Isolated, because the shared context caches the HTTP login of the previous test.
  'a route for another URL': async (client) => {
    await client.call('session_new', { isolated: true });
    await client.call('route', { pattern: '/unrelated', body: 'mocked' });
  },
  'a site policy': (client) => client.call('session_new', { allow: ['127.0.0.1'] }),
};

for (const [name, configure] of Object.entries(CONFIGURATIONS)) {
  test(`a 100 MB upload does not pass through the daemon with ${name}`, async (t) => {
    const client = await connectAs(t, tabd);
    await configure(client);
    const { pid } = await call('status');
    const url = site.page(async (incoming, response) => {
      let byteCount = 0;
      for await (const chunk of incoming) byteCount += chunk.length;
      response.end(String(byteCount));
    });
    await client.open(site.page('Upload'));
    const initialBytes = await getResidentBytes(pid);
    const body = `new Blob([new Uint8Array(${100 * MEBIBYTE})])`;
    let isDone = false;
    const upload = client
      .js(`(await fetch('${url}', { method: 'POST', body: ${body} })).text()`, { timeoutMs: 20_000 })
      .catch((error) => error.message)
      .finally(() => (isDone = true));
    let peakBytes = initialBytes;
    await waitUntil('the upload has ended', async () => {
      peakBytes = Math.max(peakBytes, await getResidentBytes(pid));
      return isDone;
    });
    assert.equal(await upload, String(100 * MEBIBYTE));
    assert.ok(peakBytes - initialBytes < 50 * MEBIBYTE, `resident bytes rose from ${initialBytes} to ${peakBytes}`);
  });

  test(`an authentication challenge does not hang with ${name}`, async (t) => {
    const client = await connectAs(t, tabd);
    await configure(client);
    const url = site.page(({ headers }, response) =>
      response.writeHead(headers.authorization ? 200 : 401, { 'www-authenticate': 'Basic realm=test' }).end('Body'),
    );
    const fetchStatus = () => client.js(`(await fetch('${url}')).status`, { timeoutMs: 8000 });
    await client.open(site.page('Challenge'));
    assert.equal(await fetchStatus(), 401);
    await client.open(site.page(`<img src="${url}"><iframe src="${url}"></iframe>`), { waitUntil: 'load' });
    assert.equal((await client.open(url)).status, 401);
    await client.call('authenticate', { username: 'ada', password: 'basic-Password-1', origin: site.url });
    await client.open(site.page('Challenge'));
    assert.equal(await fetchStatus(), 200);
  });
}

test("a busy page gets the call's whole timeout", async (t) => {
  const client = await connectAs(t, tabd);
  const held = createDeferredEndpoint(site);
  await client.open(site.page('<h1>Report</h1>'));
  await client.js(`setTimeout(() => {
    const xhr = new XMLHttpRequest(); xhr.open('GET', '${held.url}', false); xhr.send();
  }, 100)`);
  await held.asked;
  const waiting = client.call('wait_for', { predicate: 'has_text', args: ['Report'], timeoutMs: 30_000 });
  const startTime = performance.now();
  const [, elapsedMs] = await Promise.all([
    waiting,
    client
      .assertFails('page_unresponsive', 'snapshot', { timeoutMs: 7000 })
      .then(() => performance.now() - startTime)
      .finally(() => held.release('')),
  ]);
  assert.ok(elapsedMs > 6000, `failed after ${elapsedMs} ms with timeoutMs 7000`);
});

for (const callCount of [256, 300]) {
  test(`cancel is processed with ${callCount} calls sent before it`, { timeout: 15_000 }, async (t) => {
    await call('status');
    const client = await connectRawSocket(t, tabd.socketPath);
    client.send(...Array.from({ length: callCount }, (_, id) => createRequest(id, 'wait', { seconds: 25 })));
    client.send(createRequest('cancel', 'cancel', { id: 0 }));
    const responses = new Map();
    while (!responses.has('cancel') || !responses.has(0)) {
      const response = await client.next();
      responses.set(response.id, response);
    }
    assert.equal(responses.get(0).error.data.kind, 'cancelled');
  });
}

test('a session that fails to open releases its browser context', async () => {
  await open('Empty');
  const initialCount = await countContexts();
  await assert.rejects(call('session_new', { session: 'failed', isolated: true, permissions: { grant: ['bogus'] } }));
  await call('session_new', { session: 'opened', isolated: true });
  await waitUntil('only the open session has a context', async () => (await countContexts()) === initialCount + 1);
  await call('session_close', { session: 'opened' });
  assert.equal(await countContexts(), initialCount);
});

test('a failed task releases its browser context', async () => {
  const initialCount = await countContexts();
  const held = createDeferredEndpoint(site);
  const path = writeTestFile(tabd.home, 'fails.task.yaml', `version: 1\nsteps:\n  - navigate: ${held.url}\n`);
  const failure = assertFails('expectation_failed', 'run_task', { paths: [path] });
  await held.asked;
  assert.equal(await countContexts(), initialCount + 1);
  held.release('<script>null.total</script>');
  await failure;
  assert.equal(await countContexts(), initialCount);
});

test('an ephemeral session releases its context and its trace when its client disconnects', async (t) => {
  const initialCount = await countContexts();
  const first = await connectAs(t, tabd, {}, 'job');
  await first.call('session_new', { isolated: true, ephemeral: true });
  const { path } = await first.call('trace_start');
  await first.open(site.page('First', '/first-client'));
  assert.equal(await countContexts(), initialCount + 1);
  first.socket.destroy();
  await waitUntil('the context is released', async () => (await countContexts()) === initialCount);

  const second = await connectAs(t, tabd, {}, 'job');
  await second.open(site.page('Second', '/second-client'));
  await second.call('trace_start');
  const trace = await readFile(path, 'utf8');
  assert.match(trace, /first-client/);
  assert.doesNotMatch(trace, /second-client/);
});

test('only the newest 200 unnamed screenshots are kept', async () => {
  await open('Empty');
  const { path } = JSON.parse((await tabd.cli('screenshot', '--json', join(tabd.home, 'named.png'))).stdout);
  assertExit(await tabd.cli('screenshot'), 0);
  const directory = join(dirname(path), 'screenshots');
  const [newest] = await readdir(directory);
  const oldPaths = Array.from({ length: 250 }, (_, index) => writeTestFile(directory, `${1e15 + index}.png`, ''));
  const namedPath = writeTestFile(directory, 'homepage.png', '');
  assertExit(await tabd.cli('screenshot'), 0);
  assert.equal((await readdir(directory)).length, 201);
  assert.deepEqual([oldPaths[0], join(directory, newest), namedPath].map(existsSync), [false, true, true]);
});
