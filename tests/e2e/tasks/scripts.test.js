// Script files on the embedded engine: their bindings, their policy, and how they end.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { projectRoot } from '../../fixtures/paths.js';
import { captureOutput } from '../../fixtures/run.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { assertExit } from '../../fixtures/support/own-daemon.js';

const { tabd, site, call, assertFails } = await startFixture();

let scripts = 0;
const script = (source, directory = tabd.home) => writeTestFile(directory, `script${++scripts}.js`, source);
const valueOf = async (source, params) => (await call('run_script', { path: script(source), params })).value;
const thrownBy = async (source) => (await assertFails('script', 'run_script', { path: script(source) })).message;

test('a script gives content and details, or any JSON value', async () => {
  const content = [{ type: 'text', text: 'one' }];
  const path = script('console.log("a", {b: 1}); return {content: params.content, details: {n: 1}}');
  const result = await call('run_script', { path, params: { content } });
  assert.deepEqual([result.text, result.content, result.details], ['one', content, { n: 1 }]);
  assert.deepEqual(result.logs, ['a { b: 1 }']);
  for (const value of [0, false, 'é😀', [1, null], { content: 'plain' }])
    assert.deepEqual(await valueOf('return params.value', { value }), value);
  assert.equal(await valueOf('const params = 1, fs = 2; return params + fs // end'), 3);
  assertExit(await tabd.cli('run', script('return `<${params.n}>`'), '--param', 'n=007'), 0, /<007>/);
});

test('a failure names the file and the line, also with a BOM and CRLF', async () => {
  for (const [source, words] of [
    ['\n\nthrow new Error("boom")', /boom[^]*script\d+\.js:3/],
    ['\ufeff#!/usr/bin/env tabd\r\n\r\nnull.x\r\n', /TypeError[^]*script\d+\.js:3/],
    ['\nlet = = 1', /SyntaxError[^]*script\d+\.js:2/],
    ['\nawait browser.click({nonsense: 1})', /nonsense[^]*script\d+\.js:2/],
    ['\nrequire("fs").readFileSync("/no/such/file")', /script\d+\.js:2/],
    ['\nawait require("fs/promises").readFile("/no/such/file")', /script\d+\.js:2/],
    ['await new Promise(() => setTimeout(() => {\nthrow new Error("late")}))', /late[^]*script\d+\.js:2/],
    ['throw "words"', /words/],
    ['const a = {}; a.a = a; return a', /circular/],
    ['await new Promise(() => {})', /nothing can settle/],
  ])
    assert.match(await thrownBy(source), words);
  assertExit(await tabd.cli('run', script('throw new Error("boom")')), 1, /boom/);
});

test('an un-awaited async function runs to completion', async () => {
  const path = script(`async function main() {
      await browser.navigate({url: params.url});
      await new Promise((resolve) => setTimeout(resolve, 1));
      console.log(await (await fetch(params.url + '?body=fetched')).text());
    }
    main();`);
  assert.deepEqual((await call('run_script', { path, params: { url: `${site.url}/reply` } })).logs, ['fetched']);
});

test('an unhandled rejection or an exception in a callback fails the script', async () => {
  for (const source of [
    'async function main() { await browser.status();\nthrow new Error("boom") } main()',
    '\nPromise.reject(new Error("boom")); return 1',
    '\nPromise.reject(new Error("boom")); await new Promise(() => setTimeout(() => {}, 1e9))',
    '\nbrowser.click({boom: 1}); return 1',
    'setTimeout(() => {\nthrow new Error("boom") })',
    'queueMicrotask(() => {\nthrow new Error("boom") })',
    'require("fs").stat(".", () => {\nthrow new Error("boom") })',
  ])
    assert.match(await thrownBy(source), /boom[^]*script\d+\.js:2/, source);
});

test('a rejection that is handled before the job queue drains is no failure', async () => {
  assert.equal(await valueOf('const rejected = Promise.reject(1); await 0; return rejected.catch(() => 2)'), 2);
  assert.equal(await valueOf('return Object.keys(globalThis).some((name) => name.startsWith("__"))'), false);
});

test('a return value ends the wait for timers, but not for calls', async () => {
  const path = script('setTimeout(() => {}, 1e9); browser.status().then(() => console.log("called")); return 0');
  const { value, logs } = await call('run_script', { path });
  assert.deepEqual([value, logs], [0, ['called']]);
  assert.equal(await valueOf('setTimeout(() => {}, 1e9).unref(); clearTimeout(setTimeout(() => {}, 1e9))'), null);
});

test('a confined script lists its root directory, also with a symlink that points outside', async (t) => {
  const cwd = await createTempDirectory(t);
  symlinkSync(await createTempDirectory(t), join(cwd, 'link'));
  const client = await connectAs(t, tabd, { cwd, policy: { confine: [cwd] } });
  const source = `const fs = require('fs');
    fs.mkdirSync('a/b', {recursive: true});
    return fs.readdirSync('.', {recursive: true, withFileTypes: true}).map((entry) => [entry.name, entry.isSymbolicLink()])`;
  const { value } = await client.call('run_script', { path: writeTestFile(cwd, 'main.js', source) });
  assert.deepEqual(Object.fromEntries(value), { a: false, b: false, link: true, 'main.js': false });
});

test('`daemon` gives plain values, and throws', async () => {
  const [one, two] = [site.page('<title>One</title>'), site.page('<title>Two</title>')];
  const seen = await valueOf(
    `const first = await daemon.newTab(params.one), second = await daemon.newTab(params.two);
    const titles = [await daemon.evaluateJS('document.title')];
    await daemon.switchTab(first);
    titles.push((await daemon.getPageInfo()).title, (await daemon.currentTab()).title);
    return {
      titles,
      listed: (await daemon.listTabs()).find((tab) => tab.targetId === second).url,
      sum: (await daemon.cdp('Runtime.evaluate', {expression: '1 + 1'})).result.value,
      shot: await daemon.captureScreenshot(params.shot, true),
      thrown: await daemon.evaluateJS('missing()').catch((error) => error.message),
    }`,
    { one, two, shot: join(tabd.home, 'shot.png') },
  );
  assert.deepEqual([seen.titles, seen.listed, seen.sum], [['Two', 'One', 'One'], two, 2]);
  assert.equal(readFileSync(seen.shot).toString('latin1', 1, 4), 'PNG');
  assert.match(seen.thrown, /missing/);
});

test('calls on two tabs run in parallel', async () => {
  const held = [];
  const meeting = site.page((_, response) => held.push(response) === 2 && held.forEach((each) => each.end('met')));
  const source = `const tabs = [await daemon.newTab(params.url), await daemon.newTab(params.url)];
    return Promise.all(tabs.map(async (targetId, n) =>
      (await browser.executeJs({targetId, expression: \`fetch("${meeting}?\${n}").then((r) => r.text())\`})).value))`;
  assert.deepEqual(await valueOf(source, { url: site.page('') }), ['met', 'met']);
});

test('require gives files, paths, hashes and local modules, and nothing else', async (t) => {
  const cwd = await createTempDirectory(t);
  writeTestFile(cwd, 'lib/index.js', 'exports.n = require("./n").n + 1');
  writeTestFile(cwd, 'lib/n.json', '\ufeff{"n": 1}');
  const client = await connectAs(t, tabd, { cwd });
  const source = `const fs = require('fs'), later = require('node:fs/promises'), path = require('path');
    const crypto = require('crypto');
    fs.mkdirSync('a/b', {recursive: true});
    await later.writeFile('a/b/text', 'é');
    fs.appendFileSync('a/b/text', Buffer.from('21', 'hex'));
    fs.writeFileSync('bytes', new Uint8Array([0, 255]));
    return [ctx.cwd, await later.readFile('a/b/text', 'utf8'), fs.readdirSync('a'), [...fs.readFileSync('bytes')],
      await later.stat('none').catch((error) => error.code), path.resolve('a', '../c'), path.extname('a.txt'),
      require('./lib').n, crypto.createHash('sha256').update('a').update('é').digest('hex'),
      crypto.randomUUID().length, crypto.randomBytes(3).length, new URL('b?c=1', 'http://a.test/').href]`;
  const hash = createHash('sha256').update('aé').digest('hex');
  const { value } = await client.call('run_script', { path: script(source, cwd) });
  assert.deepEqual(value.slice(0, 7), [cwd, 'é!', ['b'], [0, 255], 'ENOENT', join(cwd, 'c'), '.txt']);
  assert.deepEqual(value.slice(7), [2, hash, 36, 3, 'http://a.test/b?c=1']);
  assert.match(await thrownBy('require("child_process")'), /cannot require 'child_process'/);
});

test('a module that threw throws again', async () => {
  writeTestFile(tabd.home, 'broken.js', '\nthrow new Error("broken")');
  assert.match(await thrownBy('try { require("./broken") } catch {} require("./broken")'), /broken\.js:2/);
});

test('timers run in order, and can be cleared', async () => {
  const source = `const seen = [];
    clearTimeout(setTimeout(() => seen.push('cleared')));
    for (const n of [1, 2, 3]) setTimeout((n) => seen.push(n), 0, n);
    await new Promise((resolve) => setTimeout(resolve, 20));
    return seen`;
  assert.deepEqual(await valueOf(source), [1, 2, 3]);
});

test('fetch sends a method, headers and a body', async () => {
  const url = site.page(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    response.writeHead(418, { 'x-out': 'b' }).end(JSON.stringify([request.method, request.headers['x-in'], body]));
  });
  const source = `const r = await fetch(params.url, {method: 'POST', headers: {'X-In': 'a'}, body: 'é'});
    return [r.status, r.ok, r.headers.get('X-Out'), await r.json()]`;
  assert.deepEqual(await valueOf(source, { url }), [418, false, 'b', ['POST', 'a', 'é']]);
});

test("files and requests obey the caller's policy", async (t) => {
  const [inside, outside] = [await createTempDirectory(t), await createTempDirectory(t)];
  const file = writeTestFile(outside, 'data.json', '"outside"');
  symlinkSync(outside, join(inside, 'link'));
  const blocked = `${site.other}/blocked`;
  const redirect = site.page((_, response) => response.writeHead(302, { location: blocked }).end());
  for (const attempt of [
    `fs.readFileSync('${file}')`,
    `fs.readFileSync('${inside}/link/data.json')`,
    `fs.writeFileSync('${outside}/new', '')`,
    `fs.copyFileSync('${file}', '${inside}/copy')`,
    `fs.renameSync('${file}', '${inside}/moved')`,
    `fs.rmSync('${outside}', {recursive: true})`,
    `fs.readdirSync('${outside}')`,
    `require('${file}')`,
    `await fetch('${blocked}')`,
    `await fetch('${redirect}')`,
    `await browser.httpGet({url: '${blocked}'})`,
  ]) {
    const path = script(`const fs = require('fs'); try { ${attempt} } catch (error) { return error.kind }`, inside);
    assertExit(await tabd.cli('run', path, '--confine', inside, '--deny-sites', 'localhost'), 0, /^denied/);
  }
  assert.ok(existsSync(file) && !existsSync(join(outside, 'new')));
  assert.ok(!site.requests.some(({ url }) => url === blocked));
});

for (const [name, source] of Object.entries({
  'an endless loop': 'for (;;) try { for (;;); } catch {}',
  'a loop of microtasks': 'for (;;) await 0',
  'a regular expression that backtracks': '/(a+)+b/.test("a".repeat(60))',
  'a long timer': 'await new Promise((resolve) => setTimeout(resolve, 1e9))',
}))
  test(`a timeout ends ${name}`, async () => {
    await assertFails('timeout', 'run_script', { path: script(source), timeoutMs: 200 });
    assert.equal(await valueOf('return 1'), 1);
  });

test('deep recursion and a memory hog end only the script', async () => {
  const { pid } = await call('status');
  assert.match(await thrownBy('const f = () => f() + 1; f()'), /stack/i);
  assert.match(await thrownBy('const all = []; for (;;) all.push(new Uint8Array(1 << 24))'), /memory/);
  assert.match(await thrownBy('const all = []; for (;;) all.push({a: [all.length]})'), /memory/);
  assert.equal((await call('status')).pid, pid);
});

test('updates stream, and a caller that leaves aborts `signal`', async (t) => {
  const client = await connectAs(t, tabd);
  const mark = join(tabd.home, 'aborted');
  const path = script(`signal.addEventListener('abort', () => require('fs').writeFileSync('${mark}', ''));
    onUpdate({content: [{type: 'text', text: 'halfway'}]});
    await new Promise((resolve) => setTimeout(resolve, 1e9))`);
  client.call('run_script', { path }).catch(() => {});
  await waitUntil('the update', () => JSON.stringify(client.progress).includes('halfway'));
  client.socket.destroy();
  await waitUntil('the abort listener', () => existsSync(mark));
});

test('`signal` aborts after a failure, but not after a success', async () => {
  const runWithListener = async (name, ending) => {
    const marker = join(tabd.home, name);
    const path = script(
      `signal.onabort = () => require('fs').writeFileSync('${marker}', signal.reason.name); ${ending}`,
    );
    await call('run_script', { path }).catch(() => {});
    return marker;
  };
  const successMarker = await runWithListener('success', 'return 1');
  const failureMarker = await runWithListener('failure', 'throw 1');
  await waitUntil(
    'the abort listener',
    () => existsSync(failureMarker) && readFileSync(failureMarker, 'utf8') === 'AbortError',
  );
  assert.ok(!existsSync(successMarker));
});

test('the typings compile, and know params', async () => {
  const use = writeTestFile(
    tabd.home,
    'use.ts',
    'browser.click({element: params.a});\n// @ts-expect-error\nbrowser.click({nonsense: 1});',
  );
  const [tsc, typings] = ['node_modules/.bin/tsc', 'proto/script.d.ts'].map((path) => join(projectRoot, path));
  const options = [
    '--noEmit',
    '--strict',
    '--skipDefaultLibCheck',
    '--target',
    'es2022',
    '--typeRoots',
    join(tabd.home, 'none'),
  ];
  await captureOutput(tsc, [...options, typings, use]);
});
