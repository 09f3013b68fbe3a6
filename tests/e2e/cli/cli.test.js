import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { captureOutput, runCommand } from '../../fixtures/run.js';
import { assertExit, startTestTabd } from '../../fixtures/support/own-daemon.js';
import { writeScript } from '../../fixtures/support/processes.js';
import { getClosedPortUrl } from '../../fixtures/support/servers.js';
import { startSite } from '../../fixtures/support/site.js';

const site = await startSite();
after(() => site.stop());

test('record and trace commands take either spelling', async (t) => {
  const tabd = await startTestTabd(t);
  assert.equal((await tabd.cli('trace', 'start')).code, 0);
  assert.equal((await tabd.cli('trace-stop', '--timeout-ms', '5000')).code, 0);
});

test('help, completions, wrong usage and stop start no daemon', async (t) => {
  const { cli, socketPath } = await startTestTabd(t);
  const { stdout } = await cli('--help');
  for (const command of ['open', 'snapshot', 'click', 'fill', 'press', 'eval', 'status', 'stop', 'call', 'doctor'])
    assert.match(stdout, new RegExp(`^  ${command} +\\S`, 'm'));
  assertExit(await cli('open', '--help'), 0, /<URL>[^]*--wait-until/);
  assertExit(await cli('help', 'open'), 0, /--wait-until/);
  for (const shell of ['bash', 'zsh', 'fish']) assertExit(await cli('completions', shell), 0, /wait-until/);
  assertExit(await cli('stop'), 0, /no daemon/);
  for (const [args, words] of [
    [[], /Usage/],
    [['opne'], /open/],
    [['open', 'a', 'b'], /too many/],
    [['open', 'a', '--wait-until', 'soon'], /networkidle/],
    [['status', '--nonsense'], /--nonsense/],
    [['wait', 'long'], /number/],
    [['call', 'status', '{'], /JSON/],
    [['open'], /url/i],
  ])
    assertExit(await cli(...args), 2, words);
  assert.ok(!existsSync(socketPath));
});

test('bash completes commands', async (t) => {
  const { binary } = await startTestTabd(t);
  const script = 'eval "$("$0" completions bash)"; COMP_WORDS=(tabd sna) COMP_CWORD=1; _tabd tabd sna tabd';
  assert.equal(await captureOutput('bash', ['-c', `${script}; echo "\${COMPREPLY[@]}"`, binary]), 'snapshot\n');
});

test('commands take words by position, and print text or JSON', async (t) => {
  const tabd = await startTestTabd(t);
  const { cli, cliWith, ok, home } = tabd;
  const opened = await cli('open', site.page('<input id=field aria-label=Name><p style="height:3000px">'));
  const [, id] = opened.stdout.match(/\[(\d+)\] textbox "Name"/);

  await t.test('text that looks like a number or a command stays text', async () => {
    for (const words of [['-5'], ['007'], ['status'], ['--', '--json'], ['']]) {
      await ok('fill', id, ...words);
      assert.equal((await ok('eval', 'field.value')).value, words.at(-1));
    }
    await ok('type', '42');
    assert.deepEqual(await cli('eval', 'field.value'), { code: 0, stdout: '42\n', stderr: '' });
    await ok('scroll', '--delta-y', '200');
    await ok('scroll', '--delta-y', '-50');
    assert.equal((await cli('eval', 'scrollY')).stdout, '150\n');
  });

  await t.test('call takes any method, and - is standard input', async () => {
    for (const method of ['execute_js', 'browser_execute_js'])
      assert.equal((await ok('call', method, '{"expression": "6 * 7"}')).value, 42);
    assert.ok((await ok('call', 'rpc.discover')).openrpc);
    assertExit(await cli('call', 'navigat'), 2, /browser_navigate/);
    const piped = await runCommand('sh', ['-c', 'echo "return 3" | "$0" eval -', tabd.binary], { env: tabd.env });
    assert.equal(piped.stdout, '3\n');
  });

  await t.test("paths are relative to the command's directory", async () => {
    const saved = await cliWith({ cwd: home }, 'eval', '[1]', '--output', 'result.json');
    assert.equal(saved.stdout, '[1]\n');
    assert.deepEqual(JSON.parse(readFileSync(join(home, 'result.json'), 'utf8')).value, [1]);
    assertExit(await cliWith({ cwd: home }, 'screenshot', 'shot.jpg'), 0);
    assert.equal(readFileSync(join(home, 'shot.jpg')).readUInt16BE(0), 0xffd8);
    writeFileSync(join(home, 'page.html'), '<title>Local</title>');
    assertExit(await cliWith({ cwd: home }, 'open', 'page.html'), 0, /"Local"/);
  });

  await t.test('a failed call exits with 1, on stderr and with --json as an object', async () => {
    const failed = await cli('open', await getClosedPortUrl());
    assert.deepEqual([failed.code, failed.stdout], [1, '']);
    assert.match(failed.stderr, /^error: .*ERR_CONNECTION_REFUSED/);
    const asJson = await cli('eval', 'missing', '--json');
    assert.deepEqual([asJson.code, JSON.parse(asJson.stdout).error.kind], [1, 'script']);
  });

  await t.test('each git work tree has its own session, unless one is named', async () => {
    for (const directory of ['a/app/.git', 'a/app/src', 'b/app']) mkdirSync(join(home, directory), { recursive: true });
    writeFileSync(join(home, 'b/app/.git'), 'gitdir: elsewhere');
    const sessionIn = async (directory, named, ...flags) =>
      (await tabd.okWith({ cwd: join(home, directory), env: { TABD_SESSION: named } }, 'current-tab', ...flags))
        .session;
    const session = await sessionIn('a/app');
    assert.equal(await sessionIn('a/app/src'), session);
    assert.notEqual(await sessionIn('b/app'), session);
    assert.equal(await sessionIn('.'), 'default');
    assert.equal(await sessionIn('a/app', 'default'), 'default');
    assert.equal(await sessionIn('a/app', 'other', '--session', 'default'), 'default');
  });

  await t.test('doctor finds nothing wrong', async () => assertExit(await cli('doctor'), 0, /ok +page/));
});

test('no browser and no daemon exit with 3, and doctor says what is wrong', async (t) => {
  const { cliWith, home } = await startTestTabd(t);
  const noBrowser = { env: { TABD_CHROME: join(home, 'missing') } };
  assertExit(await cliWith(noBrowser, 'eval', '1'), 3, /missing/);
  assertExit(await cliWith(noBrowser, 'doctor'), 3, /FAIL +browser[^]*TABD_CHROME/);
  assertExit(await cliWith({ env: { TABD_SOCKET: join(home, 'x'.repeat(120)) } }, 'status'), 3, /too long/);
});

test('a broken config is named with its place, and status and stop still work', async (t) => {
  const { cli, configure } = await startTestTabd(t);
  for (const [text, words] of [
    ['headles = true', /config\.toml[^]*headles/],
    ['\nheadless = "yes"', /config\.toml.*line 2/],
    ['headless =', /config\.toml/],
    ['version = 2', /version/],
  ]) {
    configure(text);
    assertExit(await cli('eval', '1'), 1, words);
  }
  assertExit(await cli('doctor'), 1, /FAIL +config/);
  for (const command of ['status', 'stop']) assertExit(await cli(command), 0);
});

test('flags beat the environment, which beats a config file with a BOM and CRLF', async (t) => {
  const { cliWith, configure, home } = await startTestTabd(t, { env: { TABD_CHROME: '' } });
  const fake = (name) =>
    writeScript(join(home, name), `case "$*" in *--headless*) m=headless;; *) m=headed;; esac; echo ${name} $m >&2`);
  const launch = (env, ...flags) => cliWith({ env }, 'eval', '1', ...flags);
  fake('from-file');
  const chrome = '\ufeffchrome = "./from-file"\r\n';
  configure(`${chrome}headless = false\r\n`);
  assertExit(await launch({}), 3, /from-file headed/);
  assertExit(await launch({ TABD_CHROME: fake('from-env') }, '--headless'), 3, /from-env headless/);
  configure(chrome);
  const display = { DISPLAY: ':987', CI: '' };
  assertExit(await launch(display), 3, /headed/);
  assertExit(await launch({ ...display, CI: '1' }), 3, /headless/);
  assertExit(await launch({ CI: '', DISPLAY: '', WAYLAND_DISPLAY: '' }), 3, /headless/);
  assertExit(await launch({}, '--headed'), 3, /headed/);
});
