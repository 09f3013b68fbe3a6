// A task passes on a working application and fails on a broken one.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { connectAs } from '../../fixtures/support/callers.js';
import { createEndpoint } from '../../fixtures/support/endpoints.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { assertExit } from '../../fixtures/support/own-daemon.js';
import { createDeferredEndpoint } from '../../fixtures/support/servers.js';

const { tabd, site, call, open, assertFails } = await startFixture();

let fileCount = 0;
const createPath = (extension) => join(tabd.home, `file${++fileCount}.${extension}`);

function writeTask(steps, header = 'version: 1') {
  const lines = steps.map((step) => `  - ${step}\n`).join('');
  return writeTestFile(tabd.home, `file${++fileCount}.task.yaml`, `${header}\nsteps:\n${lines}`);
}

const runPassingTask = async (path, params) => (await call('run_task', { paths: [path], ...params })).tasks[0];
const runFailingTask = async (path, params) =>
  (await assertFails('expectation_failed', 'run_task', { paths: [path], ...params })).tasks[0].failure;

async function recordTask(t, url, calls) {
  const client = await connectAs(t, tabd);
  const path = createPath('task.yaml');
  await client.call('record_start');
  await client.open(url);
  for (const [method, params] of calls) await client.call(method, params);
  const { text } = await client.call('record_stop', { path });
  return { path, text, source: await readFile(path, 'utf8') };
}

const CLICK = ['click', { element: 'Go' }];
const createButton = (script) => `<button onclick="${script}">Go</button>`;
const ROWS = '<ul id=list><li>Pear<li>Apple<li>Mango</ul>';

/** Each has the page for a handler, the working handler, the broken handler, and the calls to record. */
const APPLICATIONS = {
  'new text': [(script) => `${createButton(script)}<p id=out></p>`, `out.textContent = 'Order placed'`, ''],
  'a changed value': [
    (script) => `${createButton(script)}<p id=out>Total: none</p>`,
    `out.textContent = 'Total: 3'`,
    '',
  ],
  'a changed count': [
    (script) => `${createButton(script)}<p>Items: <b id=out>2</b></p>`,
    'out.textContent = 3',
    'out.textContent = 4',
  ],
  'text beside a timestamp': [
    (script) => `${createButton(script)}<p id=out></p>`,
    `out.textContent = 'Stored at ' + new Date().toISOString()`,
    `out.textContent = 'Failed at ' + new Date().toISOString()`,
  ],
  'text that becomes opaque': [
    (script) => `${createButton(script)}<p id=out style="opacity: 0">Draft stored</p>`,
    'out.style.opacity = 1',
    '',
  ],
  'the deletion of its own row': [
    (script) => `<ul><li>Pear <button>Keep</button><li>Apple ${createButton(script)}</ul>`,
    'parentNode.remove()',
    '',
  ],
  'the deletion of another row': [(script) => createButton(script) + ROWS, 'list.lastChild.remove()', ''],
  'a checkbox': [
    (script) => `<label><input type=checkbox onclick="${script}">Go</label>`,
    '',
    'return false',
    [['click', { element: 'role=checkbox' }]],
  ],
  'a sort': [(script) => createButton(script) + ROWS, 'list.append(list.firstChild)', ''],
  'a modal dialog': [(script) => `${createButton(script)}<dialog id=box>Rename file</dialog>`, 'box.showModal()', ''],
  'a confirm dialog': [
    (script) => `${createButton(`if (confirm('Sure?')) { ${script} }`)}<p id=out></p>`,
    `out.textContent = 'Archive emptied'`,
    '',
    [CLICK, ['handle_dialog', { action: 'accept' }]],
  ],
  'raw mouse calls': [
    (script) => `<div style="height: 200px" onmouseup="${script}"></div><p id=out></p>`,
    `out.textContent = 'Shape drawn'`,
    '',
    [
      ['mouse_down', { x: 30, y: 30 }],
      ['mouse_move', { x: 90, y: 90 }],
      ['mouse_up', {}],
    ],
  ],
};

// A failing assertion waits for its whole timeout, so these run concurrently.
describe('a recorded task detects a regression in', { concurrency: 6 }, () => {
  for (const [name, [createHtml, working, broken, calls = [CLICK]]] of Object.entries(APPLICATIONS)) {
    test(name, async (t) => {
      const url = site.page(createHtml(working));
      const { path, source } = await recordTask(t, url, calls);
      assert.match(source, /^ {4}then: /m);
      await runPassingTask(path);
      site.page(createHtml(broken), new URL(url).pathname);
      assert.equal((await runFailingTask(path)).step, calls.length + 1, source);
    });
  }
});

const PAGE_ERRORS = {
  'an uncaught exception': ['null.total', 'TypeError'],
  'an unhandled rejection': [`Promise.reject(RangeError('too far'))`, 'RangeError'],
  'a 5xx response': [`fetch('/reply?status=503', { method: 'POST' })`, '503 POST /reply'],
};

for (const [name, [script, description]] of Object.entries(PAGE_ERRORS)) {
  test(`${name} fails a task, unless the recorder listed it as expected`, async (t) => {
    const url = site.page(createButton(script));
    const junit = createPath('xml');
    const failure = await runFailingTask(writeTask([`navigate: ${url}`, 'click: Go']), { junit });
    assert.equal(failure.step, 2);
    assert.ok(failure.reason.includes(description), failure.reason);
    assert.ok((await readFile(junit, 'utf8')).includes(description));

    const { path, source } = await recordTask(t, url, [CLICK]);
    assert.match(source, new RegExp(`expected_errors:\\n.*${description}`));
    const { text, tasks } = await call('run_task', { paths: [path] });
    assert.ok(text.includes(description), text);
    assert.equal(tasks[0].pageErrors.length, 1);
  });
}

test('a 4xx response and console.error do not fail a task, and a 5xx document does', async () => {
  const url = site.page(createButton(`fetch('/reply?status=404'); console.error('logged')`));
  const steps = [`navigate: ${url}`, 'click: Go', `navigate: ${site.url}/reply?status=500&body=Error`];
  assert.equal((await runFailingTask(writeTask(steps))).step, 3);
});

test('a field that lost part of its text fails a task', async () => {
  const url = site.page('<input aria-label=Code maxlength=4>');
  for (const method of ['fill', 'type']) {
    const createTask = (text) => writeTask([`navigate: ${url}`, `${method}: { element: Code, text: ${text} }`]);
    await runPassingTask(createTask('abcd'));
    assert.equal((await runFailingTask(createTask('abcdefgh'))).step, 2);
  }
});

test('reports show a skipped optional step', async () => {
  const junit = createPath('xml');
  const path = writeTask([`navigate: ${site.page('Empty')}`, 'click: Dismiss\n    optional: true']);
  const { text, tasks } = await call('run_task', { paths: [path], junit });
  assert.deepEqual(
    tasks[0].skipped.map(({ line }) => line),
    [4],
  );
  for (const report of [text, await readFile(junit, 'utf8')]) assert.match(report, /skipped .* line 4/);
});

test('a run that times out names its step and replaces the earlier JUnit report', async () => {
  const junit = createPath('xml');
  const firstStep = `http_get: ${site.url}/reply`;
  await runPassingTask(writeTask([firstStep]), { junit });
  assert.doesNotMatch(await readFile(junit, 'utf8'), /<(failure|error)/);
  const path = writeTask([firstStep, `http_get: ${createDeferredEndpoint(site).url}`]);
  const failure = await runFailingTask(path, { junit, timeoutMs: 3000 });
  assert.deepEqual([failure.step, failure.line], [2, 4]);
  assert.match(await readFile(junit, 'utf8'), /<failure[^]*timed out/);
});

test('a missing secret is reported before the first step', async (t) => {
  const page = createEndpoint(site, '<input aria-label=Key>');
  const paths = [writeTask([`navigate: ${page.url}`, 'fill: { element: Key, text: "${secret.API_KEY}" }'])];
  await assert.rejects(call('run_task', { paths }), /API_KEY/);
  assert.equal(page.countRequests(), 0);
  const client = await connectAs(t, tabd, { env: { TABD_SECRET_API_KEY: 'key-Value-6610' } });
  await client.call('run_task', { paths });
  assert.equal(page.countRequests(), 1);
});

test('a replay repeats every recorded call that changes state', async (t) => {
  const endpoint = createEndpoint(site);
  const toUrl = (name) => `${endpoint.url}?${name}`;
  const html = `${createButton(`fetch('${toUrl('script')}')`)}
    <div style="height: 200px" onmousemove="window.sent ??= fetch('${toUrl('mouse')}')"></div>`;
  const { path, source } = await recordTask(t, site.page(html), [
    ['mouse_move', { x: 100, y: 150 }],
    ['cdp', { method: 'Runtime.evaluate', params: { expression: `fetch('${toUrl('cdp')}')`, awaitPromise: true } }],
    ['http_get', { url: toUrl('get') }],
    ['run_script', { path: writeTestFile(tabd.home, 'click.js', `await browser.click({ element: 'Go' });`) }],
    ['open_urls', { urls: [toUrl('tab')] }],
  ]);
  await runPassingTask(path);
  const expected = ['mouse', 'cdp', 'get', 'script', 'tab'].map(toUrl);
  assert.deepEqual(
    endpoint.listRequests().map(({ url }) => url),
    [...expected, ...expected],
    source,
  );
});

test('a call that cannot be recorded makes the replay fail at that point', async (t) => {
  const script = writeTestFile(tabd.home, 'post.js', `await fetch('${site.url}/reply', { method: 'POST' });`);
  const { path, text } = await recordTask(t, site.page(createButton('')), [['run_script', { path: script }], CLICK]);
  assert.match(text, /not be recorded|unrecorded/);
  const failure = await runFailingTask(path);
  assert.equal(failure.step, 2);
  assert.match(failure.reason, /POST/);
});

test('compare-screenshot fails on a difference, and under CI on a missing baseline', async () => {
  const baseline = createPath('png');
  const url = site.page('<body style="background: white">');
  const path = writeTask([`navigate: ${url}`, `compare_screenshot: ${baseline}`]);
  assert.match((await runFailingTask(path)).reason, /baseline/);
  assert.equal(existsSync(baseline), false);
  await call('navigate', { url });
  await call('compare_screenshot', { baseline, update: true });
  assertExit(await tabd.cli('compare-screenshot', baseline), 0);
  await runPassingTask(path);

  await open('<body style="background: navy">');
  assertExit(await tabd.cli('compare-screenshot', baseline), 1);
  site.page('<body style="background: navy">', new URL(url).pathname);
  assert.equal((await runFailingTask(path)).step, 2);
});

test('a script that ends in main() runs to completion, and its rejection fails it', async () => {
  const endpoint = createEndpoint(site);
  const runMain = (ending) => {
    const body = `await browser.httpGet({ url: '${site.url}/reply' }); await fetch('${endpoint.url}'); ${ending}`;
    return tabd.cli('run', writeTestFile(tabd.home, 'main.js', `async function main() { ${body} }\nmain();`));
  };
  assertExit(await runMain(''), 0);
  assertExit(await runMain(`throw Error('total is wrong')`), 1, /total is wrong/);
  assert.equal(endpoint.countRequests(), 2);
});

test('a browser crash fails a task, even in an optional step', async () => {
  await open('Ready');
  const { browser } = await call('status');
  const held = createDeferredEndpoint(site);
  const steps = [`navigate: ${site.page('First')}`, `navigate: ${held.url}\n    optional: true`];
  const failure = runFailingTask(writeTask([...steps, `navigate: ${site.page('Last')}`]));
  await held.asked;
  process.kill(browser.pid, 'SIGKILL');
  assert.equal((await failure).step, 2);
});

test('the trace of a task that failed on a page error shows the failure', async () => {
  const url = site.page(createButton(`throw new Error('handler broke')`));
  const path = await writeTask([`navigate: ${url}`, 'click: Go']);
  const { tasks } = await assertFails('expectation_failed', 'run_task', { paths: [path] });
  const lines = (await readFile(tasks[0].trace, 'utf8')).trimEnd().split('\n');
  const failures = lines.map((line) => JSON.parse(line)).filter(({ ok }) => ok === false);
  assert.equal(failures.length, 1);
  assert.match(failures[0].text, /handler broke/);
});
