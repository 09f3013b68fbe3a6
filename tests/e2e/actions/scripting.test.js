import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { startFixture } from '../../fixtures/support/fixture.js';
import {
  createDeferredEndpoint,
  redirectTo,
  getClosedPortUrl,
  startSelfSignedServer,
} from '../../fixtures/support/servers.js';

const { tabd, site, call, open, js, assertFails } = await startFixture();
const throws = (expression) => assertFails('script', 'execute_js', { expression });

async function assertValues(cases) {
  await open('<p id=note>Hi</p>');
  const values = [];
  for (const [code] of cases) values.push([code, await js(code).catch((error) => `failed: ${error.message}`)]);
  assert.deepEqual(values, cases);
}

test('expressions, statements, promises, await and return give their value', () =>
  assertValues([
    ['1 + 1 // sum', 2],
    ['const a = 2; a * 2', 4],
    ['const a = 3; a * 2', 6],
    ['Promise.resolve({ a: [1] })', { a: [1] }],
    ['await new Promise((resolve) => setTimeout(resolve, 1, "late"))', 'late'],
    ['return 5', 5],
    ['const b = await Promise.resolve(6); if (b) return { b } // done', { b: 6 }],
    ['{ a: 1, b: "two" }', { a: 1, b: 'two' }],
    ['{ let c = 7; c }', 7],
    ['{ return 8 }', 8],
    ['(async () => 9)()', 9],
    ['', null],
  ]));

test('values that JSON lacks are put into words', () =>
  assertValues([
    ['undefined', null],
    ['NaN', 'NaN'],
    ['Promise.resolve(NaN)', 'NaN'],
    ['[Infinity, undefined, 10n]', ['Infinity', null, '10']],
    ['Symbol("s")', 'Symbol(s)'],
    ['new Date(0)', '1970-01-01T00:00:00.000Z'],
    ['new Map([["k", new Set([1])]])', { k: [1] }],
    ['const loop = {}; loop.self = loop; loop', { self: '[circular]' }],
    ['document.querySelectorAll("p")', ['<p id="note">']],
    ['window', '[window]'],
    ['Object.create(null)', {}],
    ['2 ** 53', 2 ** 53],
    ['0.1 + 0.2', 0.1 + 0.2],
    ['"a\\0b"', 'a\0b'],
  ]));

test('an exception is an error with its stack', async () => {
  await open('<script>function explode() { throw new TypeError("boom") }</script>');
  assert.match((await throws('explode()')).stack, /TypeError: boom\n\s+at explode \(http/);
  assert.match((await throws('Promise.reject(new Error("later"))')).message, /later/);
  assert.match((await throws('throw "plain"')).message, /plain/);
  assert.match((await throws('throw { code: 42 }')).message, /42/);
  assert.match((await throws('1 +')).message, /SyntaxError/);
});

test('a script that throws a SyntaxError as it runs is not run again', async () => {
  await open('Page');
  for (const code of [
    'hit("return"); JSON.parse("{")',
    'hit(1); await fetch("/reply?body=nope").then((response) => { return response.json() })',
    '{ a: (hit(1), JSON.parse("{")) }',
    'Error.stackTraceLimit = 0; hit("return"); JSON.parse("{")',
  ]) {
    await throws(code);
    assert.equal(await js('log.splice(0).length'), 1, code);
  }
});

test('scripts run under a content security policy, and one that navigates away says so', async () => {
  await open(`<head><meta http-equiv=content-security-policy content="script-src 'none'">`);
  assert.deepEqual(await js('return [1]'), [1]);
  await assertFails('document_gone', 'execute_js', { expression: 'location.reload(); await new Promise(() => {})' });
});

test('a promise that never settles ends at the deadline', async () => {
  await open('Page');
  await assertFails('timeout', 'execute_js', { expression: 'window.kept = new Promise(() => {})', timeoutMs: 1000 });
  assert.equal(await js('1'), 1);
});

test('lone surrogates are repaired wherever they appear', async () => {
  const script = 'document.title = note.textContent = "a\\ud83d"; console.error("\\udc00")';
  assert.equal((await open(`<h1 id=note></h1><script>${script}</script>`)).title, 'a\ufffd');
  assert.deepEqual(await js('({ "\\ud83d": "\\udc00😀" })'), { '\ufffd': '\ufffd😀' });
  await throws('throw new Error("\\ud83d")');
});

test('a huge string arrives whole, and its text is cut and says so', async () => {
  await open('Page');
  const { value, text } = await call('execute_js', { expression: '"x".repeat(20e6)', timeoutMs: 120_000 });
  assert.equal(value.length, 20e6);
  assert.ok(text.length < 10_000);
  assert.match(text, /`value`/);
});

test("http_get sends the given headers and none of the browser's cookies", async () => {
  await open('<script>document.cookie = "login=1"</script>');
  const url = `${site.url}/reply?body=teapot&status=418`;
  const response = await call('http_get', { url: redirectTo(site, url), headers: { 'X-Probe': 'yes' } });
  assert.deepEqual([response.url, response.status, response.body], [url, 418, 'teapot']);
  const { headers } = site.requests.findLast((request) => request.url === url);
  assert.deepEqual([headers['x-probe'], headers.cookie], ['yes', undefined]);
});

test('http_get decodes a body, and caps one that never ends', async () => {
  const headers = { 'content-type': 'text/plain; charset=iso-8859-1', 'content-encoding': 'gzip' };
  const zipped = site.page((_, reply) => reply.writeHead(200, headers).end(gzipSync(Buffer.from('café', 'latin1'))));
  assert.equal((await call('http_get', { url: zipped })).body, 'café');
  const endless = site.page((_, reply) => reply.write('x'.repeat(2e6)));
  const { body, truncated, text } = await call('http_get', { url: endless });
  assert.deepEqual([body.length, truncated], [1e6, true]);
  assert.ok(text.length < 10_000);
});

test('http_get names its failures', async (t) => {
  assert.match((await assertFails('network', 'http_get', { url: await getClosedPortUrl() })).message, /refused/i);
  assert.match(
    (await assertFails('network', 'http_get', { url: await startSelfSignedServer(t) })).message,
    /certificate/i,
  );
  await assertFails('timeout', 'http_get', { url: createDeferredEndpoint(site).url, timeout: 0.2 });
  await assertFails('invalid_params', 'http_get', { url: `file://${tabd.home}` });
});

test('cdp reaches the tab and the browser, and passes refusals on', async () => {
  const { url } = await open('Page');
  assert.equal((await call('cdp', { method: 'Page.getFrameTree' })).result.frameTree.frame.url, url);
  assert.match((await call('cdp', { method: 'Browser.getVersion' })).result.product, /\/\d+/);
  assert.match((await assertFails('protocol', 'cdp', { method: 'Page.nonsense' })).message, /Page.nonsense/);
  await assertFails('protocol', 'cdp', { method: 'Runtime.evaluate', params: { expression: 1 } });
});

test('status describes the daemon, its browser and the current page', async () => {
  const { url } = await open('<title>Here</title>Page');
  const { pid, version, browser, sessions, page } = await call('status');
  assert.equal((await tabd.cli('--version')).stdout, `tabd ${version}\n`);
  assert.ok(pid > 0 && browser.pid > 0 && browser.headless);
  assert.deepEqual([sessions[0].session, page.url, page.title], ['default', url, 'Here']);
});

test('pages, frames, popups and dedicated workers present as ordinary Chrome', async () => {
  const probe = `navigator.userAgentData.getHighEntropyValues(['fullVersionList']).then((hints) =>
    ({ agent: navigator.userAgent, webdriver: !!navigator.webdriver, ...hints }))`;
  const script = (code) => site.page((_, reply) => reply.setHeader('content-type', 'text/javascript').end(code));
  const report = (name, to) => `${probe}.then((facts) => ${to}({ name: '${name}', ...facts }))`;
  const child = (name, to) => site.page(`<script>${report(name, `((m) => ${to}.postMessage(m, '*'))`)}</script>`);
  site.requests.length = 0;
  await open(`<iframe src="${child('frame', 'parent').replace(site.url, site.other)}"></iframe>`);
  const reports = await js(`
    new BroadcastChannel('facts').onmessage = (event) => hit(event.data);
    ${report('page', 'hit')};
    open('${child('popup', 'opener')}');
    new Worker('${script(report('worker', 'new BroadcastChannel("facts").postMessage'))}');
    while (log.length < 4) await new Promise((resolve) => setTimeout(resolve, 20));
    log`);
  const isOdd = (facts) => facts.webdriver || !facts.brands.length || /Headless/.test(JSON.stringify(facts));
  assert.deepEqual(reports.filter(isOdd), []);
  assert.deepEqual(
    site.requests.filter(({ headers }) => /Headless/.test(JSON.stringify(headers))),
    [],
  );
});

test('a page has no globals of ours, even after actions', async () => {
  await open('<button>Go</button>');
  await call('click', { element: 'role=button' });
  const added = await js(`Object.getOwnPropertyNames(window).filter((name) => /tabd|^__|^\\$/i.test(name))
    .concat(Object.getOwnPropertySymbols(window).map(String))`);
  assert.deepEqual(added, []);
});
