// Task files: what their values mean, how they are checked, and what a run reports.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { writeTestFile } from '../../fixtures/support/files.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { assertExit } from '../../fixtures/support/own-daemon.js';

const { tabd, site, call, js, assertFails } = await startFixture({ env: { TABD_SECRET_ADMIN: 'open-sesame' } });

let tasks = 0;
const yaml = (steps, head = '') => `version: 1\n${head}\nsteps:\n${steps.map((step) => `  - ${step}\n`).join('')}`;
const task = (steps, head) => writeTestFile(tabd.home, `task${++tasks}.task.yaml`, yaml(steps, head));
const outputsOf = async (path, params) => (await call('run_task', { paths: [path], params })).tasks[0].outputs;
const output = (name, expression) => `execute_js: ${JSON.stringify(expression)}\n    output: ${name}`;
const FIELD = site.page('<input aria-label=Field onchange="hit(value)">');

test('a task logs in with a param and a secret', async () => {
  const login = site.page(`<form action=/reply><label>Username <input name=u></label>
    <label>Password <input name=p type=password></label><button>Log in</button></form>`);
  const path = task(
    [
      `navigate: ${login}`,
      `fill: {element: "role=textbox text='Username'", text: "\${user}"}`,
      `fill: {element: "role=textbox text='Password'", text: "\${secret.ADMIN}"}`,
      `click: "role=button text='Log in'"`,
      'expect: {url_contains: /reply}',
    ],
    'name: Log in\nparams: {user: admin}',
  );
  assertExit(await tabd.cli('run', path, '--param', 'user=007'), 0, /passed Log in/);
  assert.ok(site.requests.some(({ url }) => url.endsWith('?u=007&p=open-sesame')));
});

test('a value stays what was typed', async () => {
  const values = ['007', 'no', '1.10', '1e3', 'true', 'null', '0x1F', '2024-01-02'];
  const steps = [...values, '"${code}"'].flatMap((text, n) => [
    `fill: {element: Field, text: ${text}}`,
    output(`v${n}`, 'document.querySelector("input").value'),
  ]);
  const outputs = await outputsOf(task([`navigate: ${FIELD}`, ...steps], 'params: {code: 010}'));
  assert.deepEqual(Object.values(outputs), [...values, '010']);
});

test('a substituted value stays text in a query and in a script', async () => {
  const value = 'O\'Neil" >> `a` \\ ${b}';
  const page = site.page(`<button onclick=hit(1)>O</button><button onclick=hit(2)>${value}</button>`);
  const path = task(
    [
      `navigate: ${page}`,
      `click: "role=button text='\${v}'"`,
      output('log', 'log'),
      output('all', '[${v}, \'${v}\', "${v}", `${v}`]'),
    ],
    'params: {v: }',
  );
  assert.deepEqual(await outputsOf(path, { v: value }), { log: [2], all: Array(4).fill(value) });
});

test('steps save results, are optional, and include tasks', async () => {
  writeTestFile(tabd.home, 'parts/fill.yaml', yaml(['fill: {element: Field, text: "${text}"}'], 'params: {text: }'));
  const path = task([
    `navigate: ${FIELD}`,
    'execute_js: "({list: [5, 6]})"\n    save: found',
    'click: {element: "text=Absent", timeoutMs: 700}\n    optional: true',
    'include: parts/fill.yaml\n    params: {text: "n${found.value.list[1]}"}',
    output('typed', 'document.querySelector("input").value'),
  ]);
  assert.deepEqual(await outputsOf(path), { typed: 'n6' });
});

test('the whole file is checked before anything runs', async () => {
  const untouched = site.page('');
  for (const [step, words] of [
    ['clik: Save', /did you mean click/],
    ['click: {elemnt: Save}', /elemnt/],
    ['fill: {element: Field}', /text/],
    ['navigate: "${nobody}"', /nobody/],
    ['click: {element: Save, timeoutMs: soon}', /number/],
    ['click: "text=\'open"', /quot/],
    ['expect: {url_contain: a}', /url_contain/],
    ['include: absent.yaml', /absent/],
    ['execute_js: "${secret.ADMIN}"', /secret/],
    ['click: a: b', /./],
  ]) {
    const error = await assertFails('bad_file', 'run_task', { paths: [task([`navigate: ${untouched}`, step])] });
    assert.match(error.message, /\.task\.yaml:5: /);
    assert.match(error.message.split('\n')[0], words);
  }
  assert.match((await assertFails('bad_file', 'run_task', { paths: [task([], 'version: 2')] })).message, /version/);
  assert.ok(!site.requests.some(({ url }) => url === untouched));
});

test('a task has a fresh session, unless it names one', async () => {
  const steps = [`navigate: ${FIELD}`, output('runs', 'localStorage.runs = Number(localStorage.runs ?? 0) + 1')];
  const [fresh, named] = [task(steps), task(steps, 'session: kept')];
  const runs = [];
  for (const path of [named, fresh, fresh, named]) runs.push((await outputsOf(path)).runs);
  assert.deepEqual(runs, [1, 1, 1, 2]);
  assert.equal(await js('location.href', { session: 'kept' }), FIELD);
});

test('a directory runs in parallel, and JUnit tells its failures', async () => {
  const held = [];
  const meeting = site.page((_, response) => held.push(response) === 2 && held.forEach((each) => each.end('met')));
  for (const name of ['a', 'deep/b'])
    writeTestFile(tabd.home, `suite/${name}.task.yaml`, yaml([`navigate: ${meeting}`]));
  writeTestFile(tabd.home, 'suite/z.task.yaml', yaml(['execute_js: missing()'], 'name: <a> & b'));
  const junit = join(tabd.home, 'junit.xml');
  assertExit(await tabd.cli('run', join(tabd.home, 'suite'), '--jobs', '2', '--junit', junit), 1, /1 of 3 tasks/);
  assert.match(readFileSync(junit, 'utf8'), /tests="3"[^>]* failures="1"[^]*name="&lt;a&gt; &amp; b"[^]*<failure/);
});

test('a failure gives the step, the reason, a snapshot and a screenshot', async () => {
  const never = site.page('');
  const path = task([`navigate: ${FIELD}`, 'click: {element: "text=Absent", timeoutMs: 700}', `navigate: ${never}`]);
  const result = await tabd.cli('run', path);
  assertExit(result, 1, /step 2 at \S+\.task\.yaml:5: .*Absent[^]*screenshot [^]*Field/);
  assert.ok(existsSync((result.stdout + result.stderr).match(/screenshot (\S+)/)[1]));
  assert.ok(!site.requests.some(({ url }) => url === never));
});
