// A client is refused once when another client has changed the page of the session that they share.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runCommand } from '../../fixtures/run.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { assertExit } from '../../fixtures/support/own-daemon.js';

const { tabd, site, call, js, assertFails } = await startFixture();

const createPage = (title) =>
  site.page(`<h1>${title}</h1><button onclick="hit('delete')">Delete all</button>
    <input aria-label=Note oninput="hit('input')" onkeydown="if (event.key === 'Escape') hit('key')">`);
const [DRAFTS_URL, CUSTOMERS_URL] = ['Drafts', 'Customers'].map(createPage);

/** Runs the CLI under another Node process, which makes it another client. */
async function runAsOtherClient(...args) {
  const source = `require('node:child_process').execFileSync(process.argv[1], process.argv.slice(2), { stdio: 'inherit' })`;
  assertExit(await runCommand(process.execPath, ['-e', source, tabd.binary, ...args], { env: tabd.env }), 0);
}

/** Runs the CLI in a new shell, as a coding agent does. The trailing `exit` keeps the shell from calling `exec`. */
const runInShell = (...args) =>
  runCommand('sh', ['-c', '"$@"; exit $?', 'sh', tabd.binary, ...args], { env: tabd.env });

const ACTIONS = [
  ['click', { element: 'Delete all' }, ['delete']],
  ['fill', { element: 'Note', text: 'a' }, ['input']],
  ['press_key', { element: 'Note', key: 'Escape' }, ['key']],
  ['execute_js', { expression: 'hit("script")' }, ['script']],
  ['act', { instruction: 'click "Delete all"' }, ['delete']],
  ['batch', { calls: [{ method: 'browser_click', params: { element: 'Delete all' } }] }, ['delete']],
];

for (const [method, params, expectedLog] of ACTIONS) {
  test(`${method} is refused once, with the current page, after another client navigated`, async () => {
    await call('navigate', { url: DRAFTS_URL });
    await runAsOtherClient('open', CUSTOMERS_URL);
    const error = await assertFails('conflict', method, params);
    assert.match(error.message, /another client[^]*Customers/);
    assert.equal(error.inputDispatched, false);
    assert.deepEqual(await js('log'), []);
    await call(method, params);
    assert.deepEqual(await js('log'), expectedLog);
  });
}

test('input and a new tab of another client are changes, and its reads are not', async () => {
  await call('navigate', { url: DRAFTS_URL });
  await runAsOtherClient('snapshot');
  await call('click', { element: 'Delete all' });
  await runAsOtherClient('fill', 'Note', 'a');
  await assertFails('conflict', 'click', { element: 'Delete all' });
  await runAsOtherClient('new-tab', CUSTOMERS_URL);
  assert.match((await assertFails('conflict', 'click', { element: 'Delete all' })).message, /Customers/);
});

test('a snapshot reports the change, after which the client may act', async () => {
  await call('navigate', { url: DRAFTS_URL });
  await runAsOtherClient('open', CUSTOMERS_URL);
  assert.match((await call('snapshot')).text, /another client/);
  await call('click', { element: 'Delete all' });
  assert.deepEqual(await js('log'), ['delete']);
});

test('a read-only call that does not show the page does not lift the refusal silently', async () => {
  await call('navigate', { url: DRAFTS_URL });
  await runAsOtherClient('open', CUSTOMERS_URL);
  const { text } = await call('console');
  const outcome = await call('click', { element: 'Delete all' }).catch((error) => error);
  assert.match(`${text}\n${outcome.message}`, /another client/);
});

test('commands that one process runs in separate shells are one client', async () => {
  assertExit(await runInShell('open', DRAFTS_URL), 0);
  assertExit(await runInShell('fill', 'Note', 'a'), 0);
  await call('click', { element: 'Delete all' });
  assertExit(await runInShell('click', 'Delete all'), 0);
  await runAsOtherClient('open', CUSTOMERS_URL);
  assertExit(await runInShell('click', 'Delete all'), 1, /another client/);
});

test('a change in another session causes no refusal', async () => {
  await call('navigate', { url: DRAFTS_URL });
  await runAsOtherClient('open', CUSTOMERS_URL, '--session', 'separate');
  await call('click', { element: 'Delete all' });
  assert.deepEqual(await js('[location.href, log]'), [DRAFTS_URL, ['delete']]);
});

test('only a read that shows the page brings a client up to date', async () => {
  await call('navigate', { url: DRAFTS_URL });
  await runAsOtherClient('open', CUSTOMERS_URL);
  assert.match((await call('console')).text, /another client/);
  await assertFails('conflict', 'click', { element: 'Delete all' });
  await runAsOtherClient('open', DRAFTS_URL);
  await call('snapshot');
  await call('click', { element: 'Delete all' });
  assert.deepEqual(await js('log'), ['delete']);
});
