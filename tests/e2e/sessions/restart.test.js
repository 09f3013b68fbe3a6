// A session's isolation, policy, routes and recording outlive the daemon, and the next response lists what was lost.
import assert from 'node:assert/strict';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { createEndpoint } from '../../fixtures/support/endpoints.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { assertExit, startTestTabd } from '../../fixtures/support/own-daemon.js';
import { isRunning } from '../../fixtures/support/processes.js';

const { site } = await startFixture();

const waitForExit = (pid) => waitUntil(`process ${pid} has exited`, async () => !(await isRunning(pid)));

async function killProcess(pid) {
  process.kill(pid, 'SIGKILL');
  await waitForExit(pid);
}

async function listFiles(directory) {
  const entries = await readdir(directory, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

for (const ending of ['stop', 'crash']) {
  test(`safeguards outlive a daemon ${ending}`, async (t) => {
    const tabd = await startTestTabd(t, { env: { TABD_SECRET_TOKEN: 'token-Value-8842' } });
    const runIn = (session, ...args) => tabd.ok(...args, '--session', session);
    const callIn = (session, method, params) => runIn(session, 'call', `browser_${method}`, JSON.stringify(params));
    const page = createEndpoint(site, '<label>Name <input></label><label>Password <input type=password></label>');
    const [mocked, secretMocked, unmocked] = [1, 2, 3].map(() => createEndpoint(site));
    const post = async (session, { path }) =>
      (await runIn(session, 'eval', `fetch('${path}', { method: 'POST' }).then((r) => r.text(), () => 'failed')`))
        .value;

    await tabd.ok('open', page.url);
    await tabd.ok('eval', 'document.cookie = "login=shared; max-age=3600"');
    await callIn('guest', 'session_new', { session: 'guest', isolated: true, emulate: { timezone: 'Asia/Tokyo' } });
    await runIn('guest', 'open', page.url);
    await callIn('guest', 'route', { pattern: mocked.path, method: 'POST', body: 'mocked' });
    await callIn('guest', 'route', { pattern: secretMocked.path, body: '${secret.TOKEN}' });
    await callIn('guest', 'route', { pattern: '/signed', headers: { authorization: 'Bearer literal-Bearer-5521' } });
    await tabd.ok('session-new', 'limited', '--allow', 'localhost');
    await tabd.ok('session-new', 'closed', '--isolated');
    await tabd.ok('session-close', 'closed');
    await runIn('guest', 'record', 'start');
    await runIn('guest', 'fill', 'Name', 'Grace');
    await runIn('guest', 'fill', 'Password', 'typed-Password-3307');

    const { pid, browser } = await tabd.ok('status');
    if (ending === 'stop') {
      const { text, sessions } = await tabd.ok('stop');
      await waitForExit(pid);
      await t.test('stop names the sessions that it affects', () => {
        assert.deepEqual(sessions.map(({ session }) => session).sort(), ['default', 'guest', 'limited']);
        assert.match(text, /guest/);
      });
    } else {
      await killProcess(pid);
      await waitForExit(browser.pid);
    }

    await t.test('the stored sessions are versioned and hold no secret values', async () => {
      const paths = (await listFiles(tabd.home)).filter((path) => path.includes('/sessions/'));
      const stored = (await Promise.all(paths.map((path) => readFile(path, 'utf8')))).join('\n');
      assert.match(stored, /"version": ?\d/);
      assert.match(stored, /Grace/);
      assert.doesNotMatch(stored, /token-Value-8842|literal-Bearer-5521|typed-Password-3307/);
    });

    await t.test('only the first response lists what was lost', async () => {
      const { text } = await runIn('guest', 'open', page.url);
      assert.match(text, /restarted; lost 1 tab .*cookies and storage/);
      assert.ok(text.includes(page.url), text);
      assert.doesNotMatch((await runIn('guest', 'snapshot')).text, /restarted/);
    });

    await t.test('the recording continues', async () => {
      const path = join(tabd.home, 'saved.task.yaml');
      await runIn('guest', 'fill', 'Name', 'Edsger');
      await runIn('guest', 'record', 'stop', path);
      assert.match(await readFile(path, 'utf8'), /Grace[^]*Edsger/);
    });

    await t.test('an isolated session keeps its options, and does not send the shared cookie', async () => {
      await tabd.ok('open', page.url);
      if (ending === 'crash') await tabd.ok('eval', 'document.cookie = "login=shared"');
      await post('default', unmocked);
      await post('guest', unmocked);
      assert.deepEqual(
        unmocked.listRequests().map(({ headers }) => headers.cookie),
        ['login=shared', undefined],
      );
      const timezone = await runIn('guest', 'eval', 'Intl.DateTimeFormat().resolvedOptions().timeZone');
      assert.equal(timezone.value, 'Asia/Tokyo');
    });

    await t.test('a mocked POST does not reach the server', async () => {
      assert.equal(await post('guest', mocked), 'mocked');
      await post('guest', secretMocked);
      assert.deepEqual([mocked.countRequests(), secretMocked.countRequests()], [0, 0]);
      assert.equal(await post('default', mocked), 'real');
    });

    await t.test('an allow list still refuses other hosts', async () => {
      const endpoint = createEndpoint(site);
      for (const command of ['http-get', 'open'])
        assertExit(await tabd.cli(command, endpoint.url, '--session', 'limited'), 1, /blocked by the site policy/);
      assert.equal(endpoint.countRequests(), 0);
      await runIn('limited', 'open', site.other + endpoint.path);
      assert.equal(endpoint.countRequests(), 1);
    });

    await t.test('a closed session is not restored', async () => {
      const { sessions } = await tabd.ok('session-list');
      assert.deepEqual(sessions.map(({ session }) => session).sort(), ['default', 'guest', 'limited']);
    });
  });
}

test('a browser crash reports lost cookies and downloads, and leaves no partial file', async (t) => {
  const tabd = await startTestTabd(t);
  const downloadUrl = site.page((_, response) => {
    response.writeHead(200, { 'content-disposition': 'attachment; filename=ledger.bin', 'content-length': 1 << 24 });
    response.write(Buffer.alloc(1 << 20));
  });
  const url = site.page(`<a href="${downloadUrl}">Download</a>`);
  const listDownloads = () => listFiles(join(tabd.home, 'downloads'));
  await tabd.ok('open', url);
  await tabd.ok('click', 'Download');
  await waitUntil('the partial file exists', async () => (await listDownloads()).length > 0);
  await killProcess((await tabd.ok('status')).browser.pid);
  const { text } = await tabd.ok('open', url);
  assert.match(text, /cookies and storage/);
  assert.match(text, /ledger\.bin/);
  assert.deepEqual(await listDownloads(), []);
});

test("the idle close keeps an isolated session's cookies, storage and routes", async (t) => {
  const tabd = await startTestTabd(t, { config: 'idle_seconds = 2', env: { TABD_SESSION: 'job' } });
  await tabd.ok('session-new', 'job', '--isolated');
  const expression = 'localStorage.draft = "local"; sessionStorage.step = "session"; document.cookie = "id=1"';
  const calls = [
    { method: 'browser_navigate', params: { url: site.page('Draft') } },
    { method: 'browser_route', params: { pattern: '/idle-mock', body: 'mocked' } },
    { method: 'browser_execute_js', params: { expression } },
    { method: 'browser_status' },
  ];
  const { results } = await tabd.ok('batch', JSON.stringify(calls));
  await waitForExit(results.at(-1).browser.pid);
  const state = '[localStorage.draft, sessionStorage.step, document.cookie, await (await fetch("/idle-mock")).text()]';
  assert.deepEqual((await tabd.ok('eval', state)).value, ['local', 'session', 'id=1', 'mocked']);
});

test('an element id from before a restart is stale, and names no new element', async (t) => {
  const tabd = await startTestTabd(t);
  const createPage = (name) => site.page(`<button onclick="document.title = 'deleted'">Delete ${name}</button>`);
  const [{ id: oldId }] = (await tabd.ok('open', createPage('Mango'))).elements;
  await tabd.cli('stop');
  const [{ id: newId }] = (await tabd.ok('open', createPage('Apple'))).elements;
  const { stdout } = await tabd.cli('click', String(oldId), '--json');
  assert.equal(JSON.parse(stdout).error.kind, 'stale');
  assert.equal((await tabd.ok('eval', 'document.title')).value, '');
  await tabd.ok('click', String(newId));
  assert.equal((await tabd.ok('eval', 'document.title')).value, 'deleted');
});
