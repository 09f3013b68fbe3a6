// `tabd do`, `tabd act` and `tabd chat` at a terminal.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text as readText } from 'node:stream/consumers';
import { test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { clickButton, GIVE_UP, renderAppendButton, hasText, startAgentFixture } from '../../fixtures/support/agent.js';
import { createAnswer, createPredicate, createPlan, startModelServer } from '../../fixtures/support/model-server.js';
import { assertExit } from '../../fixtures/support/own-daemon.js';

const { tabd, site, open, js, call } = await startAgentFixture();

const PAGE = renderAppendButton('Go', 'Gone') + renderAppendButton('Stop', 'Stopped');
const GO = createPlan([clickButton('Go', hasText('Gone'))]);
const ASK = createPlan([], { question: true });

/** Gives the flags that name a model with these answers. */
async function scripted(t, ...responses) {
  const model = await startModelServer(t);
  model.script(...responses);
  return { model, flags: ['--model', model.spec, '--url', site.page(PAGE)] };
}

function spawnTabd(t, ...args) {
  const child = spawn(tabd.binary, args, { env: { ...process.env, ...tabd.env } });
  t.after(() => child.kill());
  return child;
}

/** An answer that never comes. `held.response` is its request's, once that is made. */
function heldAnswer() {
  const held = { respond: (response) => (held.response = response) };
  return held;
}

test('do prints its progress to standard error, and exits with 0 on success', async (t) => {
  const { flags } = await scripted(t, GO);
  const exit = await tabd.cli('do', 'Go', ...flags, '--success', JSON.stringify(hasText('Gone')));
  assertExit(exit, 0);
  assert.match(exit.stdout, /^succeeded[^]*1 model call, 120 tokens/);
  assert.match(exit.stderr, /plan of 1 step[^]*click Go: clicked/);
});

test('--quiet prints no progress, and --json only the result', async (t) => {
  const { flags } = await scripted(t, GO);
  const { stdout, stderr } = await tabd.cli('do', 'Go', ...flags, '--quiet', '--json');
  assert.deepEqual([JSON.parse(stdout).success, stderr], [true, '']);
});

test('do exits with 1 for a run that fails, and with 2 for wrong usage', async (t) => {
  const { flags } = await scripted(t, GIVE_UP, GIVE_UP);
  assertExit(await tabd.cli('do', 'Go', ...flags), 1, /failed \(gave_up\)[^]*no way/);
  const exit = await tabd.cli('do', 'Go', ...flags, '--json');
  assert.deepEqual([exit.code, JSON.parse(exit.stdout).ending], [1, 'gave_up']);
  assertExit(await tabd.cli('do', 'Go', ...flags, '--category', 'chores'), 2, /navigation/);
  assertExit(await tabd.cli('do', 'Go', ...flags, '--success', JSON.stringify(createPredicate('shines'))), 2, /shines/);
});

test('progress comes while the run goes on, and Ctrl-C stops the run and its trace', async (t) => {
  const held = heldAnswer();
  const { flags } = await scripted(t, GO, held);
  const child = spawnTabd(t, 'do', 'Go, then stop', ...flags, '--planning', 'stepwise');
  let progress = '';
  child.stderr.on('data', (chunk) => (progress += chunk));
  await waitUntil('the first step is reported', () => held.response && progress.includes('click Go'));
  const ended = Promise.all([once(child, 'exit'), once(held.response, 'close')]);
  child.kill('SIGINT');
  const [[code, signal]] = await ended;
  assert.ok(code === 130 || signal === 'SIGINT', `${code} ${signal}`);
  assert.deepEqual(await js('log'), ['Go']);
  await waitUntil('a new trace can start', () => call('trace_start').catch(() => false));
  await call('trace_stop');
});

test('do forgets each run', async (t) => {
  const { model, flags } = await scripted(t, ASK, createAnswer('Two buttons.'), GIVE_UP);
  assertExit(await tabd.cli('do', 'What is here?', ...flags), 0, /answer: Two buttons\./);
  await tabd.cli('do', 'Press the first', ...flags);
  assert.doesNotMatch(model.requests[2].raw, /What is here|Two buttons/);
});

test('chat keeps the conversation and the page, goes on after a failure, and forgets on /clear', async (t) => {
  const { model, flags } = await scripted(t, ASK, createAnswer('Two buttons.'), GO, GIVE_UP, GIVE_UP);
  const child = spawnTabd(t, 'chat', ...flags);
  child.stdin.end('What is here?\n\nPress the first\r\nFly\n/clear\nSwim\n/quit\nUnread\n');
  const [stdout, [code]] = await Promise.all([readText(child.stdout), once(child, 'exit')]);
  assert.equal(code, 0);
  assert.match(stdout, /Two buttons\.[^]*click Go[^]*gave_up[^]*gave_up/);
  const [, , second, third, fourth] = model.requests.map(({ prompt }) => prompt);
  assert.match(second, /What is here\?[^]*Two buttons\.[^]*Goal: Press the first$/);
  assert.match(third, /What is here\?[^]*Press the first[^]*Gone/);
  assert.doesNotMatch(fourth, /What is here|Press the first|Fly/);
});

test('chat with no model says how to set one', async (t) => {
  const child = spawnTabd(t, 'chat');
  child.stdin.end('Go\nGo\n');
  const [stderr, [code]] = await Promise.all([readText(child.stderr), once(child, 'exit')]);
  assert.deepEqual([code, stderr.match(/TABD_MODEL/g).length], [1, 1]);
});

test('act needs no model, and exits with 1 for what it cannot place', async () => {
  await open(PAGE);
  assertExit(await tabd.cli('act', 'click Go and then click Stop'), 0, /clicked.*"Go"\nclicked.*"Stop"/);
  assertExit(await tabd.cli('act', 'click the floppy disk'), 1, /button "Go"/);
  assert.deepEqual(await js('log'), ['Go', 'Stop']);
});
