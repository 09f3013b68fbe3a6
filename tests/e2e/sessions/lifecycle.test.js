import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { captureOutput } from '../../fixtures/run.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { assertExit, startTestTabd } from '../../fixtures/support/own-daemon.js';
import { isRunning, listProcesses, writeScript } from '../../fixtures/support/processes.js';
import { createDeferredEndpoint } from '../../fixtures/support/servers.js';
import { startSite } from '../../fixtures/support/site.js';

const site = await startSite();
after(() => site.stop());

const SET_COOKIES = 'document.cookie = "brief=1"; document.cookie = "lasting=1; max-age=9999"';
const COOKIE_NAMES = '(await cookieStore.getAll()).map(({ name, expires }) => `${name} ${!!expires}`).sort()';
const BOTH_COOKIES = ['brief false', 'lasting true'];

const ended = (pid) => waitUntil(`process ${pid} has ended`, async () => !(await isRunning(pid)));
const browserProcesses = async (tabd) =>
  (await listProcesses()).filter(({ command }) => command.includes(`--user-data-dir=${tabd.home}`));

/** Starts a script that never ends, and gives the outcome of its command once it runs. */
async function startEndless(tabd, ending = 'await new Promise((resolve) => (window.kept = resolve))') {
  const held = createDeferredEndpoint(site);
  held.release();
  const script = `const request = new XMLHttpRequest(); request.open('GET', '${held.url}', false); request.send();`;
  const outcome = tabd.cli('eval', script + ending, '--timeout-ms', '120000');
  await held.asked;
  return { outcome };
}

/** Starts a process that is stopped with the test. */
function startProcess(t, command, args, options) {
  const child = spawn(command, args, { stdio: 'ignore', ...options });
  t.after(() => child.kill());
  return child;
}

test('twenty clients at once get one daemon, with or without a stale socket', async (t) => {
  const tabd = await startTestTabd(t);
  for (const isStale of [false, true]) {
    assert.equal(existsSync(tabd.socketPath), isStale);
    const statuses = await Promise.all(Array.from({ length: 20 }, () => tabd.ok('status')));
    const [pid, ...others] = new Set(statuses.map((status) => status.pid));
    assert.deepEqual(others, []);
    // A daemon that lost the race must be gone, or it would take over from the one that is killed.
    const lock = `${tabd.socketPath}.lock`;
    const holders = () => captureOutput('sh', ['-c', 'ls -l /proc/[0-9]*/fd 2>/dev/null | grep -cF "$0"', lock]);
    await waitUntil('the other daemons have given up', async () => Number(await holders()) === 1);
    process.kill(pid, 'SIGKILL');
    await ended(pid);
  }
});

test('the socket is private, and a second daemon or a foreign file in its place is refused', async (t) => {
  const tabd = await startTestTabd(t);
  const inRuntime = { env: { TABD_SOCKET: '', XDG_RUNTIME_DIR: tabd.home } };
  const { socket } = await tabd.okWith(inRuntime, 'status');
  const second = await tabd.cliWith(inRuntime, 'serve');
  const modes = [socket, join(tabd.home, 'tabd')].map((path) => statSync(path).mode & 0o777);
  await tabd.okWith(inRuntime, 'stop');
  assert.deepEqual([socket, ...modes], [join(tabd.home, 'tabd/tabd.sock'), 0o600, 0o700]);
  assertExit(second, 3, /already running/);
  writeFileSync(socket, 'notes');
  assertExit(await tabd.cliWith(inRuntime, 'status'), 3, /not a socket/);
  assert.equal(readFileSync(socket, 'utf8'), 'notes');
});

test('a daemon whose socket file was removed can be reached again', async (t) => {
  const tabd = await startTestTabd(t);
  const { pid } = await tabd.ok('status');
  t.after(async () => (await isRunning(pid)) && process.kill(pid));
  rmSync(tabd.socketPath);
  await tabd.ok('status');
});

test('nothing listens on TCP, and SIGKILL leaves no Chrome', async (t) => {
  const tabd = await startTestTabd(t);
  await tabd.ok('open', site.page('Page'));
  const { pid } = await tabd.ok('status');
  const browsers = await browserProcesses(tabd);
  assert.ok(browsers.length > 0);
  const listening = await captureOutput('ss', ['-ltnp']);
  for (const each of [{ pid }, ...browsers]) assert.ok(!listening.includes(`pid=${each.pid},`), listening);
  const { outcome } = await startEndless(tabd, 'for (;;);');
  process.kill(pid, 'SIGKILL');
  assertExit(await outcome, 3, /outcome is unknown/);
  await waitUntil('Chrome has gone', async () => (await browserProcesses(tabd)).length === 0);
  assert.equal((await tabd.ok('eval', '1 + 1')).value, 2);
});

test('stop and SIGTERM keep cookies, with and without expiry', async (t) => {
  const tabd = await startTestTabd(t);
  const url = site.page('Page');
  for (const stop of [() => tabd.ok('stop'), (pid) => process.kill(pid, 'SIGTERM')]) {
    await tabd.ok('open', url);
    await tabd.ok('clear-cookies');
    await tabd.ok('eval', SET_COOKIES);
    await stop((await tabd.ok('status')).pid);
    await waitUntil('the socket has gone', () => !existsSync(tabd.socketPath));
    await tabd.ok('open', url);
    assert.deepEqual((await tabd.ok('eval', COOKIE_NAMES)).value, BOTH_COOKIES);
  }
  const { outcome } = await startEndless(tabd);
  await tabd.ok('stop');
  assertExit(await outcome, 3, /stopping/);
  assert.deepEqual(await browserProcesses(tabd), []);
});

test('when a tab or Chrome dies, calls fail at once and the next says what was lost', async (t) => {
  const tabd = await startTestTabd(t);
  const { url } = await tabd.ok('open', site.page('<title>Work</title>Page'));
  const inTab = await startEndless(tabd);
  for (const { pid, command } of await browserProcesses(tabd))
    if (command.includes('--type=renderer')) process.kill(pid, 'SIGKILL');
  assertExit(await inTab.outcome, 1, /crashed/);
  assertExit(await tabd.cli('snapshot'), 1, /crashed/);
  assert.equal((await tabd.ok('reload')).title, 'Work');

  const inBrowser = await startEndless(tabd);
  process.kill((await tabd.ok('status')).browser.pid, 'SIGKILL');
  assertExit(await inBrowser.outcome, 3, /browser exited/);
  const [notice] = (await tabd.ok('open', site.page('Page'))).notices;
  assert.ok(notice.includes('started again') && notice.includes(url), notice);
});

test('an endless loop blocks only its tab, is named, and can be recovered or closed', async (t) => {
  const tabd = await startTestTabd(t);
  const stuck = await tabd.ok('open', site.page('<title>Busy</title><button onclick="for (;;);">Spin</button>'));
  assertExit(await tabd.cli('eval', 'for (;;);', '--timeout-ms', '1500'), 1);
  assert.equal((await tabd.ok('eval', '1')).value, 1);

  const spin = () => tabd.cli('click', 'role=button', '--timeout-ms', '2500');
  assertExit(await spin(), 1, /does not respond.*"Busy"/);
  assert.equal((await tabd.ok('status')).page.url, stuck.url);
  assert.equal((await tabd.ok('new-tab', site.page('<title>Free</title>Page'))).title, 'Free');
  await tabd.ok('switch-tab', stuck.targetId);
  assert.equal((await tabd.ok('reload')).title, 'Busy');
  await spin();
  await tabd.ok('close-tab');
  assert.equal((await tabd.ok('eval', 'document.title')).value, 'Free');
});

test('a page that loops as it loads is named, and can be left', async (t) => {
  const tabd = await startTestTabd(t);
  await tabd.ok('eval', '1');
  assertExit(await tabd.cli('open', site.page('<script>for (;;);</script>'), '--timeout-ms', '3000'), 1, /not respond/);
  assert.equal((await tabd.ok('open', site.page('<title>Next</title>Page'))).title, 'Next');
});

test('a loop that a timer starts again and again is left by reloading', async (t) => {
  const tabd = await startTestTabd(t);
  await tabd.ok(
    'open',
    site.page('<title>Busy</title><button onclick="setInterval(() => { for (;;); })">Spin</button>'),
  );
  await tabd.cli('click', 'role=button', '--timeout-ms', '1500');
  assert.equal((await tabd.ok('reload', '--timeout-ms', '15000')).title, 'Busy');
});

test('a call that gives up while the browser or a tab starts strands neither', async (t) => {
  const tabd = await startTestTabd(t);
  // A slow starter that fails, as Chrome does, while another has its profile.
  const body = `exec flock -no "$0.lock" sh -c 'sleep 0.5; exec chromium "$@"' sh "$@"`;
  const slow = { env: { TABD_CHROME: writeScript(join(tabd.home, 'chrome'), body) } };
  assertExit(await tabd.cliWith(slow, 'eval', '1', '--timeout-ms', '50'), 1, /timed out/);
  assert.equal((await tabd.okWith(slow, 'eval', '1')).value, 1);
  await tabd.cli('new-tab', '--timeout-ms', '5');
  await tabd.ok('new-tab');
  for (const tab of (await tabd.ok('list-tabs')).tabs) assert.equal(tab.session, 'default');
});

test('a client that meets another version says so, and stops nothing', async (t) => {
  const tabd = await startTestTabd(t);
  const methods = [];
  const mock = createServer((socket) =>
    createInterface({ input: socket }).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      methods.push(method);
      socket.write(`${JSON.stringify({ jsonrpc: '2.0', id, result: { version: '0.0.0-old', text: 'old' } })}\n`);
    }),
  );
  await once(mock.listen(tabd.socketPath), 'listening');
  const [status, doctor] = [await tabd.cli('status'), await tabd.cli('doctor')];
  await once(mock.close(), 'close');
  assert.match(status.stderr, /0\.0\.0-old.*tabd stop/);
  assertExit(doctor, 1, /FAIL\s+daemon.*0\.0\.0-old/);
  assert.ok(!methods.includes('browser_stop'));
});

test('an idle browser is closed, never under a call, and comes back with its cookies and tabs', async (t) => {
  const tabd = await startTestTabd(t, { config: 'idle_seconds = 2' });
  let loads = 0;
  const restoredSlowly = site.page((_, response) => setTimeout(() => response.end('Page'), loads++ * 2500));
  const urls = [restoredSlowly, site.page('Page')];
  for (const url of urls) await tabd.ok('new-tab', url);
  await tabd.ok('eval', SET_COOKIES);
  const { pid } = (await tabd.ok('status')).browser;
  const long = await startEndless(tabd, 'await new Promise((resolve) => setTimeout(resolve, 3500))');
  await tabd.ok('eval', '1');
  assertExit(await long.outcome, 0);
  await waitUntil('the browser is closed', async () => !(await isRunning(pid)), 20_000);
  const { value, notices } = await tabd.ok('eval', COOKIE_NAMES);
  assert.deepEqual(value, BOTH_COOKIES);
  assert.match(notices.join(), /idle.*2 tabs/);
  assert.deepEqual(
    (await tabd.ok('list-tabs')).tabs.map(({ url, current }) => [url, current]),
    urls.map((url, index) => [url, index === 1]),
  );
});

test('when a call gives up while tabs are restored, the next restores the rest', async (t) => {
  const tabd = await startTestTabd(t);
  const { promise: isRestoring, resolve } = Promise.withResolvers();
  let loads = 0;
  const urls = [site.page((_, response) => (++loads === 2 ? resolve(response) : response.end('Page'))), site.page('B')];
  for (const url of urls) await tabd.ok('new-tab', url);
  const env = { ...process.env, ...tabd.env };
  const restart = startProcess(t, tabd.binary, ['reconnect'], { env });
  const held = await isRestoring;
  restart.kill();
  await once(restart, 'exit');
  held.end('Page');
  const { value, notices } = await tabd.ok('eval', 'location.href');
  assert.equal(value, urls[1]);
  assert.match(notices.join(), /2 tabs were restored/);
});

test('a profile that another process holds names the holder', async (t) => {
  const tabd = await startTestTabd(t);
  await tabd.ok('eval', '1');
  const { pid } = (await tabd.ok('status')).browser;
  const second = { env: { TABD_SOCKET: join(tabd.home, 'second.sock') } };
  const refused = await tabd.cliWith(second, 'eval', '1', '--timeout-ms', '2000');
  await tabd.okWith(second, 'stop');
  assertExit(refused, 3, new RegExp(`in use by process ${pid}`));
});

test('a browser that fails to start is quoted, and one that floods stderr runs', async (t) => {
  const tabd = await startTestTabd(t);
  const wrapped = (body) => ({ env: { TABD_CHROME: writeScript(join(tabd.home, 'chrome'), body) } });
  const real = (await tabd.cli('doctor')).stdout.match(/browser +(.+?) \(/)[1];
  await tabd.ok('stop');
  assertExit(await tabd.cliWith(wrapped('echo libnss3 is missing >&2; exit 127'), 'eval', '1'), 3, /libnss3/);
  const flooding = wrapped(`yes noise | head -c 20000000 >&2; exec "${real}" "$@"`);
  assert.equal((await tabd.okWith(flooding, 'eval', '1')).value, 1);
  assert.ok(statSync(join(tabd.home, 'logs/tabd.log')).size < 3e6);
});

test('a daemon whose stderr has no reader any more still stops', async (t) => {
  const tabd = await startTestTabd(t);
  const env = { ...process.env, TABD_HOME: tabd.home, TABD_SOCKET: tabd.socketPath };
  const daemon = spawn(tabd.binary, ['serve'], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  t.after(() => daemon.kill('SIGKILL'));
  await once(daemon.stderr, 'data');
  await once(daemon.stderr.destroy(), 'close');
  daemon.kill();
  assert.deepEqual(await once(daemon, 'exit', { signal: AbortSignal.timeout(10_000) }), [0, null]);
});

test('the daemon takes its socket from systemd, and leaves it in place', async (t) => {
  const tabd = await startTestTabd(t);
  const args = ['-l', tabd.socketPath, '-E', `TABD_HOME=${tabd.home}`, '-E', `TABD_SOCKET=${tabd.socketPath}`];
  const activator = startProcess(t, 'systemd-socket-activate', [...args, tabd.binary, 'serve']);
  await waitUntil('the socket exists', () => existsSync(tabd.socketPath));
  assert.equal((await tabd.ok('eval', '1')).value, 1);
  assert.equal((await tabd.ok('status')).pid, activator.pid);
  const exit = once(activator, 'exit');
  await tabd.ok('stop');
  assert.deepEqual(await exit, [0, null]);
  assert.ok(existsSync(tabd.socketPath));
});

test('service install writes valid units and enables the socket; uninstall removes them', async (t) => {
  const tabd = await startTestTabd(t);
  const [bin, calls] = [join(tabd.home, 'bin'), join(tabd.home, 'calls')];
  mkdirSync(bin);
  writeScript(join(bin, 'systemctl'), `echo "$@" >> "${calls}"`);
  const env = { XDG_CONFIG_HOME: tabd.home, XDG_RUNTIME_DIR: tabd.home, PATH: `${bin}:${process.env.PATH}` };
  const units = ['socket', 'service'].map((kind) => join(tabd.home, `systemd/user/tabd.${kind}`));
  assertExit(await tabd.cliWith({ env }, 'service', 'install'), 0);
  assert.match(readFileSync(calls, 'utf8'), /--user enable --now tabd.socket/);
  await captureOutput('systemd-analyze', ['--user', 'verify', '--recursive-errors=no', ...units], { env });
  assertExit(await tabd.cliWith({ env }, 'service', 'uninstall'), 0);
  assert.deepEqual(units.filter(existsSync), []);
});

test('with a display there is a window of 1280x800, whose hidden tabs can be used', async (t) => {
  const tabd = await startTestTabd(t, { env: { CI: '', WAYLAND_DISPLAY: '' } });
  const xvfbArgs = ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1920x1200x24'];
  const xvfb = startProcess(t, 'Xvfb', xvfbArgs, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await once(createInterface({ input: xvfb.stdout }), 'line');
  const page = site.page('<button onclick="hit(1)">Go</button>');
  const behind = await tabd.okWith({ env: { DISPLAY: `:${number}` } }, 'open', page);
  assert.equal((await tabd.ok('status')).browser.headless, false);
  const size = ({ width, height }) => [width, height];
  assert.deepEqual(size(await tabd.ok('page-info')), [1280, 800]);
  assert.equal((await tabd.ok('eval', 'navigator.webdriver')).value, false);
  await tabd.ok('new-tab', site.page('<h1>Front</h1>'));
  const inTab = ['--target-id', behind.targetId];
  await tabd.ok('click', 'role=button', ...inTab);
  assert.deepEqual((await tabd.ok('eval', 'log', ...inTab)).value, [1]);
  assert.deepEqual(size(await tabd.ok('screenshot', ...inTab)), [1280, 800]);
  assertExit(await tabd.cli('snapshot', '--headless'), 1, /already running with a window/);
});
