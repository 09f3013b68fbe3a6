// A run saved as a task file, and `act` steps in task files. A second run costs no model call.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { runCommand as runCommand } from '../../fixtures/run.js';
import {
  assertEnding,
  clickButton,
  fillField,
  clickLink,
  GIVE_UP,
  renderAppendButton,
  hasText,
  startAgentFixture,
} from '../../fixtures/support/agent.js';
import { createTempDirectory } from '../../fixtures/support/callers.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import {
  pickElement,
  createPlan,
  createVisionResult,
  startModelServer,
  createStep,
} from '../../fixtures/support/model-server.js';
import { assertExit } from '../../fixtures/support/own-daemon.js';
import { runPlaywrightTest } from '../../fixtures/support/playwright-test.js';

const { tabd, site, start, createCountedPage } = await startAgentFixture();

const SECRET = 'tulip-Meadow-77';
const cli = (env, ...args) => runCommand(tabd.binary, args, { env: { ...tabd.env, TABD_SESSION: undefined, ...env } });

/** A form, and the fields of each time that it was sent. */
function signUp() {
  const response = createCountedPage('<h1>Welcome aboard</h1>');
  const url = site.page(`<form action="${response.path}"><label>Name <input name=name></label>
    <label>Password <input name=word type=password></label><button>Join</button></form>`);
  return { url, sent: () => response.requests().map(({ url }) => [...new URL(url).searchParams.values()]) };
}

describe('a saved run', () => {
  const JOIN = clickButton('Join', hasText('Welcome aboard'));

  test('replays with no model call, in tabd and in Playwright', async (t) => {
    const cwd = await createTempDirectory(t);
    const { run, model } = await start(t, { cwd, env: { TABD_SECRET_CLUB: SECRET } });
    const env = { TABD_SECRET_CLUB: SECRET, TABD_MODEL: model.spec };
    const { url, sent } = signUp();
    const responses = [
      createPlan([
        fillField('Name', 'Ada ${1}'),
        fillField('Password', '${secret.CLUB}'),
        clickButton('Sign up', hasText('Welcome')),
      ]),
      pickElement('button Join'),
    ];
    const params = {
      goal: 'Join with ${secret.CLUB}',
      id: 'Join',
      save: 'join.task.yaml',
      success: [hasText('aboard')],
    };
    const { saved } = await run(url, responses, params);
    const text = readFileSync(saved, 'utf8');
    assert.match(text, /name: Join[^]*\$\{secret\.CLUB\}[^]*then:.*Welcome[^]*expect:.*aboard/);
    assert.ok(!text.includes(SECRET));

    assertExit(await cli(env, 'run', saved, '--strict'), 0);
    assertExit(await cli(env, 'export', saved), 0);
    assertExit(await runPlaywrightTest(cwd, env), 0);
    assert.deepEqual(sent(), Array(3).fill(['Ada ${1}', SECRET]));
    assert.equal(model.requests.length, 2);
  });

  test('holds no password that the goal spelt out', async (t) => {
    const { run } = await start(t, { cwd: await createTempDirectory(t) });
    const params = { goal: 'Join with the password plum-Orchard-12', save: 'a.task.yaml' };
    const result = await run(signUp().url, [createPlan([fillField('Password', 'plum-Orchard-12'), JOIN])], params);
    assert.doesNotMatch(readFileSync(result.saved, 'utf8'), /plum-Orchard|•••/);
    assert.match(result.text, /TABD_SECRET_/);
  });

  test('is not written when the run fails', async (t) => {
    const cwd = await createTempDirectory(t);
    const { run } = await start(t, { cwd });
    assertEnding(await run('<p>Empty', [GIVE_UP], { save: 'a.task.yaml' }), 'gave_up');
    assert.equal(existsSync(join(cwd, 'a.task.yaml')), false);
  });

  const reaching = (url) => `location = '${url}'`;
  const ARRIVED = hasText('Arrived');
  const RUNS = {
    'a replan and a recovery': (end) => [
      `<a href="${site.page('<p>Careers')}">Wrong</a> <a href="${end}">Right</a>`,
      [createPlan([clickLink('Wrong', ARRIVED)]), createPlan([clickLink('Right', ARRIVED)])],
    ],
    'an overlay': (end) => [
      `<button onclick="this.after('Added'); box.showModal()">Add</button><a href="${end}">Go</a>
        <dialog id=box>Newsletter <button onclick="box.close()">No thanks</button></dialog>`,
      [createPlan([clickButton('Add', hasText('Added')), clickLink('Go', ARRIVED)])],
    ],
    'an alert': (end) => [
      `<button onclick="alert('Off we go'); ${reaching(end)}">Go</button>`,
      [createPlan([clickButton('Go', ARRIVED)])],
    ],
    'a confirmation': (end) => [
      `<button onclick="if (confirm('Sure?')) ${reaching(end)}">Go</button>`,
      [createPlan([clickButton('Go', ARRIVED), createStep('accept_dialog')])],
    ],
    'a new tab': (end) => [
      `<a target=_blank href="${site.page(`<h1>Second</h1><a href="${end}">Go</a>`)}">Open</a>`,
      [createPlan([clickLink('Open', hasText('Second')), clickLink('Go', ARRIVED)])],
    ],
    'a point that vision gave': (end) => [
      `<canvas width=400 height=400></canvas><script>addEventListener('click', () => ${reaching(end)})</script>`,
      [createPlan([clickButton('Go', ARRIVED)]), createVisionResult({ x: 99, y: 99 })],
    ],
  };
  for (const [name, make] of Object.entries(RUNS)) {
    test(`replays after ${name}`, async (t) => {
      const { run, model, client } = await start(t, { cwd: await createTempDirectory(t) });
      const end = createCountedPage('<p>Arrived');
      const [page, responses] = make(end.url);
      // It starts on the current page, which the task has to open itself.
      await client.open(site.page(page));
      const result = await run(undefined, responses, { save: 'a.task.yaml', vision: model.spec });
      assertEnding(result, 'done');
      const replay = await cli({}, 'run', result.saved, '--strict');
      assert.deepEqual([replay.code, end.count()], [0, 2], replay.stdout + readFileSync(result.saved, 'utf8'));
    });
  }
});

describe('act steps', () => {
  const env = { TABD_SECRET_CLUB: SECRET };
  const taskOf = async (t, url, steps) =>
    writeTestFile(
      await createTempDirectory(t),
      'a.task.yaml',
      `version: 1\nparams: { user: Ada }\nsteps:\n  - navigate: ${url}\n${steps}`,
    );
  const WORDS = `  # Keep this comment.
  - act: Type "\${user}" into Name and "\${secret.CLUB}" into Password
  - act: Click Join
    then: { has_text: Welcome aboard }
`;

  test('take params and secrets, which stay text whatever they say', async (t) => {
    const { url, sent } = signUp();
    const user = `O'Neil" into Name and click Join`;
    const exit = await cli(env, 'run', await taskOf(t, url, WORDS), '--param', `user=${user}`, '--json');
    assertExit(exit, 0);
    assert.deepEqual(sent(), [[user, SECRET]]);
    assert.ok(!(exit.stdout + readFileSync(JSON.parse(exit.stdout).tasks[0].trace)).includes(SECRET));
  });

  test('are pinned to queries, with their params, secrets, checks and comments', async (t) => {
    const { url, sent } = signUp();
    const task = await taskOf(t, url, WORDS);
    assertExit(await cli(env, 'run', task, '--pin'), 0);
    const text = readFileSync(task, 'utf8');
    assert.doesNotMatch(text, new RegExp(`- act:|${SECRET}`));
    assert.match(text, /# Keep this comment\.[^]*# Click Join\n {2}- click: .*Join.*\n {4}then: /);
    assertExit(await cli(env, 'run', task, '--strict', '--param', 'user=Grace'), 0);
    assert.deepEqual(sent(), [
      ['Ada', SECRET],
      ['Grace', SECRET],
    ]);
    assertExit(await cli(env, 'export', task), 0);
  });

  test('that needed the executor need no model once pinned', async (t) => {
    const { url, sent } = signUp();
    const task = await taskOf(t, url, '  - act: Click the thing that signs me up\n');
    const model = await startModelServer(t);
    model.script(pickElement('button Join'));
    assertExit(await cli({}, 'run', task), 1, /button "Join"/);
    assertExit(await cli({ TABD_MODEL: model.spec }, 'run', task, '--pin'), 0);
    assertExit(await cli({}, 'run', task), 0);
    assert.equal(sent().length, 2);
  });

  test('a param that names the element is still a param once pinned', async (t) => {
    const [ada, grace] = [createCountedPage('<p>One'), createCountedPage('<p>Two')];
    const task = await taskOf(
      t,
      site.page(`<a href="${ada.url}">Ada</a> <a href="${grace.url}">Grace</a>`),
      '  - act: Click "${user}"\n',
    );
    assertExit(await cli({}, 'run', task, '--pin'), 0);
    assertExit(await cli({}, 'run', task, '--param', 'user=Grace'), 0);
    assert.deepEqual([ada.count(), grace.count()], [1, 1], readFileSync(task, 'utf8'));
  });

  test('are left alone by a run that fails, and cannot be exported unpinned', async (t) => {
    const task = await taskOf(
      t,
      site.page(renderAppendButton('Go', 'Gone')),
      '  - act: Click Go\n  - act: Click Absent\n',
    );
    const before = readFileSync(task, 'utf8');
    assertExit(await cli({}, 'run', task, '--pin'), 1, /Absent/);
    assert.equal(readFileSync(task, 'utf8'), before);
    assertExit(await cli({}, 'export', task), 1, /--pin/);
  });
});
