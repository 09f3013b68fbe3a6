// Differential tests: each snippet must give the same result under `node` and under `tabd run`.
import assert from 'node:assert/strict';
import { mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { captureOutput } from '../../fixtures/run.js';
import { connectAs } from '../../fixtures/support/callers.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site } = await startFixture();
const cwd = join(realpathSync(tabd.home), 'cwd');

const FILES = {
  'a.txt': 'é!',
  'tree/b.txt': 'b',
  'tree/sub/c.txt': 'c',
  'lib.js': 'module.exports = "file"',
  'lib/index.js': 'module.exports = "directory"',
  'lib/self.js': 'module.exports = require(".")',
  'data.json': '\ufeff{"n": 1}',
  'json/index.json': '[1]',
  'package/package.json': '{"main": "entry"}',
  'package/entry.js': '#!/usr/bin/env node\nthis.names = [__filename, __dirname, module.filename]',
  'cycle-a.js': 'exports.early = 1; exports.seen = require("./cycle-b"); exports.late = 2',
  'cycle-b.js': 'module.exports = Object.keys(require("./cycle-a"))',
  'invalid.json': '{',
};
const SYMLINKS = { link: 'a.txt', dangling: 'missing', 'tree-link': 'tree', 'data-link.json': 'data.json' };

/** Both runtimes use the same `cwd`, so that absolute paths compare equal. */
function writeScript(source) {
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(join(cwd, 'empty'), { recursive: true });
  for (const [name, content] of Object.entries(FILES)) writeTestFile(cwd, name, content);
  for (const [name, target] of Object.entries(SYMLINKS)) symlinkSync(target, join(cwd, name));
  return writeTestFile(cwd, 'main.cjs', source);
}

const runInNode = (source) => captureOutput(process.execPath, ['--no-warnings', writeScript(source)], { cwd });
const runInTabd = async (t, source) =>
  (await connectAs(t, tabd, { cwd })).call('run_script', { path: writeScript(source) });

/** Runs inside both runtimes. Errors compare by `code`, or else by `name`. */
async function evaluateSnippets(snippets) {
  const replaceValue = (_, value) => {
    if (value instanceof Uint8Array) return `Uint8Array ${[...value]}`;
    return value === undefined || typeof value === 'bigint' ? `<${value}>` : value;
  };
  const results = [];
  for (const snippet of snippets) {
    try {
      results.push(JSON.stringify(await snippet(), replaceValue));
    } catch (error) {
      results.push(`throws ${typeof error.code === 'string' ? error.code : error.name}`);
    }
  }
  return results;
}

const IMPORTS = `const fs = require('fs'), fsp = require('fs/promises'), path = require('path'), crypto = require('crypto');`;

/** `snippets` has one expression per line. They run in order, and share a directory. */
function testAgainstNode(name, snippets) {
  test(`${name} matches Node`, async (t) => {
    const lines = snippets.trim().split(/\n\s*/);
    const functions = lines.map((line) => `async () => (${line})`).join(',\n');
    const results = `(${evaluateSnippets})([${functions}])`;
    const expected = JSON.parse(
      await runInNode(`${IMPORTS} ${results}.then((all) => console.log(JSON.stringify(all)))`),
    );
    const { value: actual } = await runInTabd(t, `${IMPORTS} return ${results}`);
    assert.equal(expected.length, lines.length);
    assert.ok(!expected.includes('throws ReferenceError'), 'a snippet has an undefined name');
    const differences = lines.flatMap((line, index) =>
      actual[index] === expected[index] ? [] : `${line}\n  node: ${expected[index]}\n  tabd: ${actual[index]}`,
    );
    assert.ok(differences.length === 0, differences.join('\n'));
  });
}

const PATHS = [
  '',
  '.',
  '..',
  '/',
  '//',
  '//a',
  '/a',
  'a',
  'a/',
  './',
  '../',
  'a//b/',
  '/a/../..',
  'a/../..',
  '.rc',
  'a.',
  'a/.b.c',
  'é/x.tar.gz',
  '...',
  'a.b/c',
  'a\\b',
  '/ab',
];
const quotedPaths = PATHS.map((path) => JSON.stringify(path));
testAgainstNode(
  'path',
  `[path.sep, path.delimiter, path.posix === path, path.join(), path.resolve()]
  ${quotedPaths.map((path) => `['normalize', 'dirname', 'basename', 'extname', 'parse', 'isAbsolute'].map((name) => path[name](${path}))`).join('\n')}
  ${quotedPaths.map((path) => `[${quotedPaths}].map((other) => ['join', 'resolve', 'relative'].map((name) => path[name](${path}, other)))`).join('\n')}
  [${quotedPaths}].map((text) => path.format(path.parse(text)))
  [{name: 'a', ext: 'b'}, {root: '/', name: 'a'}, {dir: '/', base: 'a'}, {dir: 'd', root: '/', base: 'b', name: 'n'}, {}].map(path.format)
  [['a.js', '.js'], ['.js', '.js'], ['d/.js', '.js'], ['a.js/', 's'], ['a', 'ba']].map((args) => path.basename(...args))
  path.join('a', 1)
  path.resolve(undefined)
  path.dirname(null)`,
);

const ENCODINGS = `['utf8', 'UTF-8', 'hex', 'base64', 'base64url', 'latin1', 'binary', 'ascii', 'utf16le', 'ucs2']`;

testAgainstNode(
  'fs',
  `${ENCODINGS}.map((encoding) => fs.readFileSync('a.txt', {encoding}))
  ${ENCODINGS}.map((encoding) => (fs.writeFileSync('out', '6162', encoding), fs.readFileSync('out')))
  [fs.readFileSync(Buffer.from('a.txt'), null), fs.readFileSync(new URL('file://' + path.resolve('a.txt')))]
  fs.readFileSync('missing')
  fs.readFileSync('tree')
  fs.readFileSync('a.txt/b')
  fs.readFileSync('')
  fs.readFileSync()
  fsp.readFile('missing').catch((error) => [error.code, error.path, error instanceof Error])
  fs.writeFileSync('a.txt', '', {flag: 'wx'})
  fs.writeFileSync('dangling', '', {flag: 'wx'})
  fs.appendFileSync('a.txt', '', {flag: 'ax'})
  ['wx', 'a', 'a+', 'w'].map((flag) => (fs.writeFileSync('flags', flag, {flag}), fs.readFileSync('flags', 'utf8')))
  fs.appendFileSync('flags', 'new', {flag: 'w'}), fs.appendFileSync('flags', '21', 'hex'), fs.readFileSync('flags', 'utf8')
  fs.writeFileSync('out', new Uint16Array([1, 258, 3]).subarray(1)), fs.readFileSync('out')
  fs.writeFileSync('out', '\\ud800'), fs.readFileSync('out')
  fs.writeFileSync('out', 1)
  fs.writeFileSync('out', [1])
  fs.writeFileSync('missing/out', '')
  fs.writeFileSync('tree', '')
  [fs.mkdirSync('m'), fs.mkdirSync('m/n/o', {recursive: true}), fs.mkdirSync('m/n', {recursive: true})]
  fs.mkdirSync(path.resolve('m/p/q'), {recursive: true})
  fs.mkdirSync('m')
  fs.mkdirSync('x/y')
  fs.mkdirSync('a.txt', {recursive: true})
  fs.mkdirSync('a.txt/b', {recursive: true})
  fs.readdirSync('tree', {recursive: true}).sort()
  fs.readdirSync('tree', {recursive: true, withFileTypes: true}).map((entry) => [entry.parentPath, entry.name]).sort()
  fs.readdirSync('.', {withFileTypes: true}).map((entry) => [entry.name, entry.isFile(), entry.isDirectory(), entry.isSymbolicLink()])
  fs.readdirSync('a.txt')
  [fs.statSync('link'), fs.lstatSync('link')].map((stats) => [stats.size, stats.mode, stats.isFile(), stats.isSymbolicLink(), +stats.mtime === Math.round(stats.mtimeMs)])
  fs.statSync('dangling', {throwIfNoEntry: false})
  fs.statSync('dangling')
  fs.realpathSync('tree-link/b.txt')
  fs.realpathSync('dangling')
  ['a.txt', 'dangling', '', undefined].map((name) => fs.existsSync(name))
  fs.accessSync('a.txt', fs.constants.F_OK)
  fsp.access('missing')
  fs.copyFileSync('a.txt', 'copy'), fs.readFileSync('copy')
  fs.copyFileSync('a.txt', 'link'), fs.readFileSync('a.txt')
  fs.copyFileSync('a.txt', 'copy', fs.constants.COPYFILE_EXCL)
  fs.copyFileSync('tree', 'tree-copy')
  fs.renameSync('copy', 'moved'), [fs.existsSync('copy'), fs.existsSync('moved')]
  fs.renameSync('missing', 'moved')
  fs.renameSync('m', 'tree')
  fs.rmdirSync('tree')
  fs.rmdirSync('tree-link')
  fs.rmdirSync('empty'), fs.existsSync('empty')
  fs.unlinkSync('tree')
  fs.unlinkSync('link'), fs.existsSync('a.txt')
  fs.rmSync('tree')
  fs.rmSync('missing')
  fs.rmSync('', {recursive: true, force: true})
  fs.rmSync('dangling', {force: true}), fs.rmSync('tree-link', {recursive: true}), fs.rmSync('m', {recursive: true}), fs.readdirSync('.')
  new Promise((resolve) => fs.readFile('a.txt', 'utf8', (...args) => resolve(args)))
  new Promise((resolve) => fs.stat('missing', (error) => resolve(error.code)))
  fs.readFile('a.txt', 'utf8')
  [fs.promises === fsp, require('node:fs') === fs, await fsp.writeFile('out', '')]`,
);

testAgainstNode(
  'crypto',
  `['md5', 'sha1', 'SHA256', 'sha-384', 'sha512'].map((name) => crypto.createHash(name).update('é').digest('hex'))
  ${ENCODINGS}.map((encoding) => crypto.createHash('md5').update('6162', encoding).digest('base64url'))
  crypto.createHash('md5').update(new Uint32Array([1, 2])).update(new DataView(new ArrayBuffer(2))).digest()
  crypto.createHash('md5').digest('latin1')
  crypto.createHash('unknown')
  crypto.createHash('md5').update(1)
  ((hash) => [hash.digest(), hash.digest()])(crypto.createHash('md5'))
  [0, 1.5, 16].map((size) => crypto.randomBytes(size).length)
  crypto.randomBytes(-1)
  crypto.randomBytes('1')
  new Promise((resolve) => crypto.randomBytes(2, (error, bytes) => resolve([error, bytes.length])))
  /^[\\da-f]{8}-[\\da-f]{4}-4[\\da-f]{3}-[89ab][\\da-f]{3}-[\\da-f]{12}$/.test(crypto.randomUUID())`,
);

testAgainstNode(
  'require',
  `[require('./lib'), require('./lib/'), require('./lib/self'), require('./json'), require(path.resolve('lib.js'))]
  [require('./data'), require('./data') === require('./data-link.json')]
  require('./package')
  require('./cycle-a')
  require('./missing')
  require('./empty')
  require('missing-package')
  require('./invalid.json')
  require(1)`,
);

testAgainstNode(
  'Buffer',
  `${ENCODINGS}.map((encoding) => [...Buffer.from('é€😀a', encoding.replace(/hex|base64.*/, 'utf8'))])
  ${ENCODINGS}.map((encoding) => [...Buffer.from([0, 97, 128, 233, 255]).toString(encoding)].map((text) => text.codePointAt(0)))
  ${ENCODINGS}.map((encoding) => [Buffer.byteLength('6162', encoding), Buffer.isEncoding(encoding)])
  ['YQ', 'YQ==', 'Y Q\\n==', '-_8', '+/8=', 'YR', 'Y', 'YQ==YQ==', '!'].map((text) => [...Buffer.from(text, 'base64')])
  ['abc', 'ABzz12', ''].map((text) => [...Buffer.from(text, 'hex')])
  [Buffer.from('\\ud800'), Buffer.byteLength('é\\ud800'), Buffer.from('\\ufeffa').toString(), Buffer.from('a', undefined)]
  Buffer.from('a', 'unknown')
  Buffer.from('a').toString('unknown')
  Buffer.from(1)
  Buffer.from()
  [Buffer.from([257, -1, 1.5, '2']), Buffer.from(new Uint16Array([258])), Buffer.from({type: 'Buffer', data: [1]})].map((bytes) => [...bytes])
  ((source) => (Buffer.from(source.buffer, 1, 2).fill(7), Buffer.from(source).fill(9), source))(new Uint8Array(4))
  [[1], [1, 3], [-1, 99], [3, 1]].map((range) => Buffer.from('abcd').toString('utf8', ...range))
  ((bytes) => (bytes.slice(1, -1).fill(120), bytes.subarray(-1).fill(121), [bytes.toString(), bytes.slice(1).subarray(1).toString()]))(Buffer.from('abcd'))
  [JSON.stringify(Buffer.from('a')), Buffer.from('a') + '', Buffer.isBuffer(Buffer.alloc(1)), Buffer.isBuffer(new Uint8Array(1))]
  [Buffer.alloc(3, 'ab'), Buffer.alloc(2, 257), Buffer.alloc(2, 'ff', 'hex'), Buffer.alloc(4).fill('é', 1), Buffer.alloc(0)]
  Buffer.alloc(-1)
  [undefined, 1, 4].map((length) => Buffer.concat([Buffer.from('a'), new Uint8Array([1, 2]).subarray(1)], length))
  Buffer.concat(['a'])
  ['a', 'ab', 'b', ''].map((text) => [Buffer.from('ab').equals(Buffer.from(text)), Buffer.compare(Buffer.from('ab'), Buffer.from(text))])
  ['b', 'bc', 'x', '', 98, Buffer.from('ca')].map((value) => ['indexOf', 'lastIndexOf', 'includes'].flatMap((name) => [Buffer.from('abcabc')[name](value), Buffer.from('abcabc')[name](value, -3)]))
  [['é€'], ['ab', 3], ['abc', 1, 1], ['ff', 'hex'], ['é', 1, 'latin1']].map((args) => ((bytes) => [bytes.write(...args), bytes])(Buffer.alloc(4)))
  [[], [1], [1, 2], [0, 1, 2]].map((args) => ((bytes) => [Buffer.from('abcd').copy(bytes, ...args), bytes])(Buffer.alloc(3)))
  ((bytes) => [bytes.writeUInt32BE(0xfffefdfc, 1), bytes.readInt16LE(1), bytes.readUInt32BE(1), bytes.subarray(2).readUInt8(0), bytes.readBigUInt64LE(), bytes.readDoubleBE(0)])(Buffer.alloc(8))
  ((bytes) => [bytes.subarray(2).writeInt16BE(-2), bytes.writeFloatLE(1.5, 4), bytes])(Buffer.alloc(8))
  Buffer.alloc(1).readUInt32BE(0)
  Buffer.alloc(1).writeUInt8(256)`,
);

const URL_FIELDS = `['href', 'origin', 'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']`;
testAgainstNode(
  'URL',
  `${['https://u:p@A.test:443/a/../b c?q=é#h', 'http://[::1]:81', 'http://é.test/?#', 'file:///a/b', 'mailto:a@b.test', 'data:text/plain,a'].map((url) => `${URL_FIELDS}.map((name) => new URL('${url}')[name])`).join('\n')}
  ['', '..', '//b.test', '?q', '#h', '/é', 'https://c.test'].map((url) => new URL(url, new URL('http://a.test/b/c?d')).href)
  new URL('invalid')
  [URL.canParse('a', new URL('http://a.test')), URL.parse('a', new URL('http://a.test')), new URL('http://a.test') instanceof URL]
  new URL('/a', 'invalid')
  [URL.canParse('a'), URL.canParse('a', 'http://a.test'), URL.parse('a'), JSON.stringify(new URL('http://a.test'))]
  ${Object.entries({
    protocol: 'https',
    host: 'b.test:82',
    hostname: 'b.test',
    port: 80,
    pathname: 'x y',
    search: 'a=1 2',
    hash: 'x',
    username: 'é',
    href: 'http://c.test/?z=1',
  })
    .map(
      ([name, value]) =>
        `((url) => (url.${name} = ${JSON.stringify(value)}, [url.href, [...url.searchParams]]))(new URL('http://a.test:81/p?q=1#h'))`,
    )
    .join('\n')}
  Object.assign(new URL('http://a.test:81/p?q=1#h'), {search: '', hash: '', port: ''}).href
  ((url) => (url.searchParams.set('a', 'é &'), url.searchParams.append('n', 1), url.href))(new URL('http://a.test/?a=1&b=2&a=3'))
  ((url) => (url.searchParams.delete('a'), [url.href, url.searchParams === url.searchParams]))(new URL('http://a.test/?a=1'))
  ['?a=1&a=2&b', 'a=%zz+%C3%A9&&=x=y', {a: 1, b: undefined, c: [1, 2]}, [['a', "~*!'("]], new Map([['a', 1]]), new URLSearchParams('a=1'), undefined].map((init) => String(new URLSearchParams(init)))
  ((query) => [query.get('a'), query.get('z'), query.getAll('a'), query.has('a', '3'), query.size, [...query.keys()], [...query.values()], [...query.entries()]])(new URLSearchParams('a=1&b=&a=2'))
  ((query) => (query.delete('a', '1'), query.sort(), String(query)))(new URLSearchParams('b=2&a=1&b=1&a=2'))
  ((calls) => (new URLSearchParams('a=1').forEach((value, name) => calls.push(value, name)), calls))([])
  new URLSearchParams('a=1').keys().next()`,
);

const echoUrl = site.page(async (request, response) => {
  const body = Buffer.concat(await request.toArray()).toString('hex');
  const { method, headers } = request;
  response.writeHead(201, { 'X-B': ['1', '2'], 'x-a': 'a' });
  response.end(`\ufeff${JSON.stringify([method, headers['content-type'], headers['x-in'], body])}`);
});
const redirectUrl = site.page((_, response) => response.writeHead(302, { location: echoUrl }).end());
const resetUrl = site.page((request) => request.socket.destroy());
testAgainstNode(
  'fetch',
  `${[`${echoUrl}#fragment`, redirectUrl, `${site.url}/missing`].map((url) => `fetch(new URL('${url}')).then(({url, status, ok, redirected, bodyUsed}) => [url, status, ok, redirected, bodyUsed])`).join('\n')}
  ${[`'é'`, `''`, '1', 'null', `new URLSearchParams({a: 'é'})`, 'new Uint16Array([258])', 'new ArrayBuffer(2)'].map((body) => `(await fetch('${echoUrl}', {method: 'post', body: ${body}})).json()`).join('\n')}
  ${[`{'X-In': 1, 'Content-Type': 'a/b'}`, `[['x-in', 'a'], ['X-IN', ' b ']]`, `new Map([['x-in', 'a']])`, `new Headers({'x-in': 'a'})`].map((headers) => `(await fetch('${echoUrl}', {method: 'PUT', body: 'a', headers: ${headers}})).json()`).join('\n')}
  fetch('${echoUrl}').then(({headers}) => [headers.get('X-b'), headers.get('none'), headers.has('X-A'), [...headers].filter(([name]) => name.startsWith('x-'))])
  fetch('${echoUrl}').then(async (response) => [await response.clone().bytes(), (await response.clone().arrayBuffer()).byteLength, await response.text(), response.bodyUsed])
  fetch('${echoUrl}').then(async (response) => [await response.text(), await response.text()])
  (await fetch('${echoUrl}', {method: 'HEAD'})).json()
  fetch('${echoUrl}', {body: 'a'})
  fetch('${resetUrl}')
  fetch('invalid').catch((error) => error.name)
  ((headers, calls) => (headers.set('C', 3), headers.delete('D'), headers.forEach((value, name) => calls.push(name, value)), [calls, [...headers.keys()], [...headers.values()]]))(new Headers({b: 1, a: 2, d: 4}), [])`,
);

testAgainstNode(
  'setTimeout',
  `new Promise((resolve) => setTimeout((...args) => resolve(args), '1', 'a', 2))
  new Promise((resolve, _, order = []) => { for (let index = 0; index < 200; index++) setTimeout(() => order.push(index) === 200 && resolve(order), 70) })
  new Promise((resolve, _, order = []) => [1, 0, -1, NaN, 2 ** 31, undefined].forEach((delay, index) => setTimeout(() => order.push(index) === 6 && resolve(order), delay)))
  new Promise((resolve, _, order = []) => (setTimeout(() => Promise.resolve().then(() => order.push('microtask'))), setTimeout(() => resolve([...order]))))
  new Promise((resolve) => (clearTimeout(setTimeout(resolve, 0, 'object')), clearTimeout(+setTimeout(resolve, 0, 'id')), clearTimeout(), setTimeout(resolve, 0, 'last')))
  ((timer) => [timer.hasRef(), timer.unref() === timer, timer.hasRef()])(setTimeout(() => {}, 1e6))
  setTimeout('code')`,
);

testAgainstNode(
  'signal',
  `((signal) => [signal.aborted, signal.reason, signal.onabort, signal.throwIfAborted(), signal.addEventListener('abort', () => {}, {once: true}), signal.removeEventListener('abort', () => {})])(globalThis.signal ?? new AbortController().signal)`,
);

test('console matches Node', async (t) => {
  const argumentLists = String.raw`'a', 1, -0, 2n, null, undefined, NaN, true, Symbol('s')
    '%s|%s|%s|%s|%s', 'a', 1n, null, {a: {b: 1}}, [1, [2]]
    '%d|%d|%i|%f|%d', '1.5', 'x', 2.9, '3.5px', 4n
    '%j|%O|%o|%c|%%|%x', {a: 1}, 'a', {a: 1}, 'color: red', 'extra'
    '%s %s', '%s'
    '100%%'
    1, '%s', 2
    {a: undefined, 'b-c': "it's", d: ['\n', '"\'', '\\'], e() {}}, [], {}
    {a: {b: {c: {d: 1}, e: [1], f: {}}}}
    new Map([['a', {b: 1}]]), new Set([1]), new Map()
    new Date(0), /a/g, Buffer.from('ab'), new Uint8Array(2), () => {}
    new (class Point { x = 1 })(), Buffer.alloc(52)
    Array(102).fill(0)`.split(/\n\s*/);
  const source = argumentLists.map((args) => `console.log(${args}); console.info('#');`).join('\n');
  // Node wraps long values, and tabd keeps one line per call.
  const splitEntries = (output) => output.split('#').map((entry) => entry.replace(/\s+/g, ' ').trim());
  const expected = splitEntries(await runInNode(source));
  assert.deepEqual(splitEntries((await runInTabd(t, source)).logs.join('\n')), expected);
});

test('an unsupported option throws an error that names it', async (t) => {
  for (const [snippet, expected] of [
    [`fs.writeFileSync('out', '', {mode: 0o600})`, /writeFile: the option `mode: 384`/],
    [`fs.writeFileSync('a.txt', '', {flag: 'r+'})`, /`flag: 'r\+'`/],
    [`fs.mkdirSync('out', 0o700)`, /mkdir: the argument 448/],
    [`fs.statSync('a.txt', {bigint: true})`, /`bigint: true`/],
    [`fs.readdirSync('.', 'buffer')`, /`encoding: 'buffer'`/],
    [`fs.accessSync('a.txt', fs.constants.W_OK)`, /access: `mode` 2/],
    [`crypto.createHash('md5', {outputLength: 1})`, /`outputLength: 1`/],
    [`await fetch('${echoUrl}', {redirect: 'manual'})`, /`redirect: 'manual'`/],
    [`(await fetch('${echoUrl}', {signal})).body`, /Response.body/],
    [`console.table([])`, /console.table/],
  ]) {
    await assert.rejects(runInTabd(t, IMPORTS + snippet), ({ message }) => {
      assert.match(message, expected);
      return /is not supported/.test(message);
    });
  }
});
