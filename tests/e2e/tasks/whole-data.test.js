// Data is whole and unaltered, or the response says what happened to it.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { createEndpoint } from '../../fixtures/support/endpoints.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { assertExit } from '../../fixtures/support/own-daemon.js';

const { tabd, site, call, open, js, assertFails } = await startFixture({ env: { TABD_SECRET_KEY: 'key-Value-4419' } });

const serveBytes = (type, bytes) => site.page((_, response) => response.setHeader('content-type', type).end(bytes));

async function saveHar() {
  const path = join(tabd.home, 'out.har');
  await call('har', { path });
  return JSON.parse(await readFile(path, 'utf8')).log;
}

test("a task's outputs are whole, and its report says that it shortened them", async () => {
  const rows = Array.from({ length: 1000 }, (_, index) => `Row ${index} of the quarterly stock report`);
  const body = rows.join('\n').repeat(10);
  const task = `version: 1
steps:
  - navigate: ${site.page(`<main>${rows.map((row) => `<p>${row}</p>`).join('')}</main>`)}
  - read: role=main
    output: page
  - execute_js: "'x'.repeat(100000)"
    output: value
  - http_get: ${serveBytes('text/plain', body)}
    output: body
`;
  const { text, tasks } = await call('run_task', { paths: [writeTestFile(tabd.home, 'rows.task.yaml', task)] });
  const { outputs } = tasks[0];
  assert.deepEqual(outputs.page.split(/\n+/).filter(Boolean), rows);
  assert.deepEqual([outputs.value.length, outputs.body.length], [100_000, body.length]);
  assert.match(text, /`outputs` in the JSON/);
});

test('captured output of eval is the whole value', async () => {
  await open('Empty');
  const string = await tabd.cli('eval', '"y".repeat(50000)');
  assert.equal(string.stdout.trimEnd().length, 50_000);
  assert.equal((await tabd.cli('eval', String.raw`"a,b\r\n1,2"`)).stdout, 'a,b\r\n1,2\n');
  const array = await tabd.cli('eval', '[...Array(10000).keys()]');
  assert.deepEqual(JSON.parse(array.stdout), [...Array(10_000).keys()]);
});

test("captured output of a script's result is whole, or says that it is not", async () => {
  const result = await tabd.cli('run', writeTestFile(tabd.home, 'long.js', 'return "z".repeat(50000)'));
  assertExit(result, 0);
  if (result.stdout.trimEnd() !== 'z'.repeat(50_000)) assert.match(result.stdout + result.stderr, /JSON|json|cut|more/);
});

test('a HAR file holds 600 requests, and binary bodies in base64', async () => {
  const bytes = Buffer.concat([Buffer.from([0xff, 0xfe]), randomBytes(500)]);
  const binaryUrl = serveBytes('application/octet-stream', bytes);
  const endpoint = createEndpoint(site);
  await call('new_tab', { url: site.page('Requests') });
  await js(`await (await fetch('${binaryUrl}')).arrayBuffer();
    await Promise.all(Array.from({ length: 600 }, async (_, n) => (await fetch('${endpoint.path}?' + n)).text()))`);
  const { entries } = await saveHar();
  const bodies = entries.filter(({ request }) => request.url.startsWith(`${endpoint.url}?`));
  assert.deepEqual(
    bodies.map(({ response }) => response.content.text),
    Array(600).fill('real'),
  );
  const { content } = entries.find(({ request }) => request.url === binaryUrl).response;
  assert.deepEqual([content.encoding, content.text], ['base64', bytes.toString('base64')]);
});

test("request with a path writes a PDF's own bytes", async () => {
  const [source, saved] = ['source.pdf', 'saved.pdf'].map((name) => join(tabd.home, name));
  await call('new_tab', { url: site.page('<h1>Statement</h1>') });
  await call('pdf', { path: source });
  const bytes = await readFile(source);
  const url = serveBytes('application/pdf', bytes);
  await call('navigate', { url });
  const { requests } = await call('network', { url });
  await call('request', { id: requests[0].id, path: saved });
  assert.ok(bytes.equals(await readFile(saved)));
  await call('close_tab');
});

test('task params are percent-encoded in the URL of every method', async () => {
  const endpoint = createEndpoint(site);
  const url = `${endpoint.url}?q=\${term}`;
  const task = `version: 1
params: { term: "a&b#c d+%" }
steps:
  - navigate: ${url}
  - navigate: ${endpoint.url}?key=\${secret.KEY}&q=\${term}
  - new_tab: ${url}
  - open_urls: ["${url}"]
  - http_get: ${url}
`;
  assertExit(await tabd.cli('run', writeTestFile(tabd.home, 'url.task.yaml', task)), 0);
  const terms = endpoint.listRequests().map((request) => new URL(request.url).searchParams.get('q'));
  assert.deepEqual(terms, Array(5).fill('a&b#c d+%'));
});

test('export replaces an existing file only when it is named', async () => {
  const path = writeTestFile(tabd.home, 'order.task.yaml', `version: 1\nsteps:\n  - navigate: ${site.url}/reply\n`);
  for (const [name, language] of [['order.spec.ts'], ['test_order.py', 'python']]) {
    const to = writeTestFile(tabd.home, name, 'edited by hand');
    await assertFails('conflict', 'export', { path, language });
    assert.equal(await readFile(to, 'utf8'), 'edited by hand');
    await call('export', { path, language, to });
    assert.match(await readFile(to, 'utf8'), /goto/);
  }
});

test('record stop says when it replaces a file', async () => {
  const path = join(tabd.home, 'recorded.task.yaml');
  async function recordTask() {
    await call('record_start');
    await open('Empty');
    return (await call('record_stop', { path })).text;
  }
  assert.doesNotMatch(await recordTask(), /replac/);
  assert.match(await recordTask(), /replac/);
});

test("a script's fetch changes its method on a redirect only as the Fetch standard says", async () => {
  const endpoint = createEndpoint(site);
  const url = site.page((_, response, { search }) =>
    response.writeHead(Number(search.slice(1)), { location: endpoint.url }).end(),
  );
  const source = `for (const status of [301, 302, 303, 307, 308])
    for (const method of ['POST', 'PUT', 'DELETE']) await fetch('${url}?' + status, { method });`;
  await call('run_script', { path: writeTestFile(tabd.home, 'redirect.js', source) });
  const methods = endpoint.listRequests().map(({ method }) => method);
  assert.equal(methods.join(' '), 'GET PUT DELETE GET PUT DELETE GET GET GET POST PUT DELETE POST PUT DELETE');
});

test('a trace entry describes the tab that its call named', async () => {
  const { targetId } = await call('new_tab', { url: site.page('Background') });
  await call('new_tab', { url: site.page('Current') });
  const url = site.page('Destination');
  const { path } = await call('trace_start');
  await call('navigate', { url, targetId });
  await call('trace_stop');
  const lines = (await readFile(path, 'utf8')).split('\n');
  assert.equal(JSON.parse(lines.find((line) => line.includes(url))).url, url);
});
