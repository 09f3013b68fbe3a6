// Traces: what they hold, what they never hold, and the page that shows one.
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { assertExit } from '../../fixtures/support/own-daemon.js';

const SECRET = 'Zq7canary-secret';
const { tabd, site, call, open, js, assertFails } = await startFixture();
writeTestFile(tabd.home, 'config.toml', `[secrets.KEY]\ncommand = "echo ${SECRET}"`);

const entriesOf = (path) => readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse);
async function traced(work) {
  await call('trace_start');
  try {
    await work();
  } catch (error) {
    await call('trace_stop');
    throw error;
  }
  return (await call('trace_stop')).path;
}

test("a task's run leaves a versioned trace", async () => {
  const path = writeTestFile(tabd.home, 'a.task.yaml', `version: 1\nsteps:\n  - navigate: ${site.page('Hello')}`);
  const [head, ...steps] = entriesOf((await call('run_task', { paths: [path] })).tasks[0].trace);
  assert.deepEqual([head.format, head.version], ['tabd-trace', 1]);
  assert.deepEqual(
    steps.map(({ method, ok }) => [method, ok]),
    [['browser_navigate', true]],
  );
  const newer = writeTestFile(tabd.home, 'newer.jsonl', JSON.stringify({ ...head, version: 2 }));
  await assertFails('bad_file', 'trace_show', { trace: newer });
});

test("the page shows each step, and a site's text stays text", async () => {
  const markup = '</pre><img src=x><script>alert(1)</script>';
  const trace = await traced(async () => {
    await open(`<h1>${markup.replaceAll('<', '&lt;')}</h1>
      <button onclick="console.error(document.querySelector('h1').textContent); fetch('/reply?status=503')">Save</button>`);
    await call('click', { element: 'text=Save' });
    await assertFails('not_found', 'click', { element: 'text=Absent', timeoutMs: 700 });
  });
  const html = readFileSync((await call('trace_show', { trace })).path);
  await call('navigate', {
    url: site.page((_, response) => response.setHeader('content-type', 'text/html').end(html)),
  });
  const count = (selector) => js(`document.querySelectorAll('${selector}').length`);
  assert.deepEqual(await Promise.all(['nav a', 'section.failed', '#step2 figure i'].map(count)), [3, 1, 1]);
  assert.equal(await count('script, img:not([src^=data])'), 0);
  const text = await js('step2.innerText');
  assert.ok(text.includes(markup), text);
  assert.match(text, /\d+ ms[^]*Console[^]*Network\s+503 GET/);
  assert.ok(await js('document.images[0].decode().then(() => true)'));
});

test('no password or secret is in a trace or its page', async () => {
  const passwords = ['Zq7long-password', 'q~7', 'w~8', 'e~9', 'r~0'];
  const trace = await traced(async () => {
    await open(`<input aria-label=Key oninput="console.log(value); fetch('/reply?body=' + value)">
      <input type=password aria-label=Password>`);
    await call('fill', { element: 'Key', text: '${secret.KEY}' });
    for (const text of passwords.slice(0, 2)) await call('fill', { element: 'Password', text });
    await call('fill_form', { fields: [{ element: 'Password', value: passwords[2] }] });
    await call('click', { element: 'Password' });
    await call('type', { text: passwords[3] });
    await assertFails('not_found', 'fill', { element: 'Absent', text: passwords[4], timeoutMs: 700 });
    await call('snapshot');
  });
  for (const file of [trace, (await call('trace_show', { trace })).path]) {
    const text = readFileSync(file, 'utf8');
    for (const canary of [SECRET, ...passwords])
      assert.ok(!text.includes(canary), text.substr(Math.max(0, text.indexOf(canary) - 150), 200));
  }
});

test('only the newest hundred traces are kept', async () => {
  const directory = join(tabd.home, 'traces');
  for (let n = 100; n < 220; n++) writeTestFile(directory, `1000000000000${n}-old.trace.jsonl`, '');
  const page = writeTestFile(directory, '1000000000000100-old.trace.html', '');
  const newest = await traced(() => {});
  assert.equal(readdirSync(directory).filter((name) => name.endsWith('.jsonl')).length, 100);
  assert.deepEqual([newest, page].map(existsSync), [true, false]);
});

test('a trace is readable after the daemon is killed', async () => {
  const { path } = await call('trace_start');
  await open('Before the crash');
  process.kill((await call('status')).pid, 'SIGKILL');
  await waitUntil('a new daemon', () => call('status').catch(() => false));
  appendFileSync(path, '{"method": "browser_cl');
  assertExit(await tabd.cli('trace', 'show', path), 0, /1 step/);
});
