// The packed TypeScript client, installed outside the checkout, and the examples.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { startNpmProject } from '../../fixtures/npm-packages.js';
import { projectRoot } from '../../fixtures/paths.js';
import { captureOutput } from '../../fixtures/run.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { clickButton, GIVE_UP, renderAppendButton, hasText } from '../../fixtures/support/agent.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { createAnswer, createPlan, startModelServer } from '../../fixtures/support/model-server.js';
import { startTestTabd } from '../../fixtures/support/own-daemon.js';

const SHOP = join(projectRoot, 'examples/shop/index.html');

const { tabd, site, call } = await startFixture();
const project = await startNpmProject();
after(project.stop);
const { Agent, Browser, METHODS, TabdError, connect, socketPath, workTreeSession } = await import(
  createRequire(join(project.directory, 'package.json')).resolve('@tabd/client')
);

const envOf = (daemon) => ({ ...daemon.env, TABD_BIN: daemon.binary, TABD_SESSION: undefined });
const sessions = async () => (await call('session_list')).sessions.map(({ session }) => session);

function browserFor(t, { env, ...options } = {}, daemon = tabd) {
  const browser = new Browser({ ...options, env: { ...envOf(daemon), ...env } });
  t.after(() => browser.close());
  return browser;
}

async function failure(kind, promise) {
  const error = await promise.then(
    (result) => assert.fail(`it succeeded: ${result.text}`),
    (thrown) => thrown,
  );
  assert.ok(error instanceof TabdError, error);
  assert.equal(error.kind, kind, error.message);
  return error;
}

function next(emitter, name, fits = () => true) {
  return new Promise((resolve) => emitter.on(name, (value) => fits(value) && resolve(value)));
}

/** A URL that is never answered, and the response to its first request. */
function createDeferredEndpoint() {
  let url;
  const requested = new Promise((resolve) => (url = site.page((_request, response) => resolve(response))));
  return { url, requested };
}

const TYPED_USE = `
  import { Agent, Browser, TabdError, connect, type Element } from '@tabd/client';
  export async function typed() {
    await using browser = new Browser({ isolated: true });
    const element: Element = (await browser.find('role=link')).element;
    const changed: boolean = (await browser.click(element, { clicks: 2, signal: AbortSignal.abort() })).urlChanged;
    await browser.drag({ element, to: element });
    await browser.expect('count', ['role=link', 10]);
    browser.on('event', ({ event, data }) => event === 'navigation' && data.url.length);
    const answer: string = (await new Agent(browser).conversation().run('Buy', { maxSteps: 3 })).answer;
    const connection = await connect();
    const pid: number = (await connection.call('browser_status')).pid;
    // @ts-expect-error
    await connection.call('browser_navigate');
    // @ts-expect-error
    await browser.fill(element);
    // @ts-expect-error
    await browser.click(element, { button: 'fourth' });
    // @ts-expect-error
    return new TabdError('no_such_kind', [changed, answer, pid].join());
  }`;

test('the types accept good calls and refuse bad ones, and the TypeScript example shops', async () => {
  writeFileSync(join(project.directory, 'typed.ts'), TYPED_USE);
  copyFileSync(join(projectRoot, 'examples/add-to-cart.ts'), join(project.directory, 'add-to-cart.ts'));
  const modules = join(projectRoot, 'node_modules');
  const flags = '--strict --skipLibCheck --module nodenext --target es2022 --lib es2022 --types node'.split(' ');
  const files = ['--typeRoots', join(modules, '@types'), 'typed.ts', 'add-to-cart.ts'];
  await captureOutput(join(modules, '.bin/tsc'), [...flags, ...files], { cwd: project.directory });
  const printed = await captureOutput(process.execPath, ['add-to-cart.js', SHOP], {
    cwd: project.directory,
    env: envOf(tabd),
  });
  assert.equal(printed, 'Desk lamp is in the cart\n');
});

test('the shell example shops', async () => {
  const env = { ...tabd.env, PATH: dirname(tabd.binary) + delimiter + process.env.PATH };
  const printed = await captureOutput(join(projectRoot, 'examples/search-and-add.sh'), [SHOP], { env });
  assert.match(printed, /Coffee mug[^]*Total\s+\$16\.00/);
  assert.ok(!(await sessions()).some((name) => name.startsWith('shopping')));
});

test('a browser has every method of the table', (t) => {
  const { methods } = JSON.parse(readFileSync(join(projectRoot, 'proto/openrpc.json'), 'utf8'));
  const browser = browserFor(t);
  const missing = methods.map(({ name }) => name).filter((name) => typeof browser[METHODS[name]?.name] !== 'function');
  assert.deepEqual(missing, ['browser_hello', 'browser_cancel']);
});

test('arguments are positional, named or both, and an element stands for its id', async (t) => {
  const browser = browserFor(t);
  await browser.navigate(site.page('<input aria-label=Name><button ondblclick="hit(2)">Go</button>'), {
    snapshot: false,
  });
  const { element: field } = await browser.find('role=textbox');
  await browser.fill(field, 'A');
  await browser.type('d');
  await browser.type(field.id, 'a', undefined);
  await browser.type({ element: field, text: '!' });
  await browser.expect('has_value', [field.id, 'Ada!']);
  await browser.click((await browser.waitFor('role=button')).element, { clicks: 2 });
  assert.deepEqual((await browser.executeJs('log')).value, [2]);
  assert.match((await browser.cdp('Runtime.evaluate', { expression: '6 * 7' }, { timeoutMs: 5000 })).text, /42/);

  const misuse = await failure('invalid_params', browser.fill(field, 5));
  assert.equal(misuse.message, 'fill cannot take (object, number)');
  assert.match(misuse.hint, /fill\(element: number \| string, text: string/);
  await failure('invalid_params', browser.scroll(null));
  assert.match((await failure('invalid_params', browser.click(field, { clikcs: 2 }))).message, /clikcs/);
  assert.match((await failure('invalid_params', browser.click({ x: 1n, y: 1 }))).message, /not JSON.*BigInt/);
});

test("an error has its kind, hint and evidence, and the caller's stack", async (t) => {
  const browser = browserFor(t);
  await browser.navigate(site.page('<button>Delete</button><button>Delete</button>'));
  const deleteRow = async () => await browser.click('Delete');
  const error = await failure('ambiguous', deleteRow());
  assert.equal(error.text, `${error.message}\nhint: ${error.hint}`);
  assert.match(error.stack, /deleteRow/);
  assert.equal((await browser.click(error.evidence.candidates[1])).element.id, error.evidence.candidates[1].id);
});

test('calls in flight get their own answers, however long', async (t) => {
  const browser = browserFor(t);
  const long = '€😀\n\u2028'.repeat(200_000);
  const responses = await Promise.all([long, 1, 'two'].map((value) => browser.executeJs(JSON.stringify(value))));
  assert.ok(responses[0].value === long);
  assert.deepEqual([responses[1].value, responses[2].value], [1, 'two']);
});

test('a request that the daemon cannot read fails, and the next one works', async (t) => {
  const browser = browserFor(t);
  await browser.executeJs('window.kept = 1');
  await failure('invalid_params', browser.executeJs('"\ud800"'));
  assert.equal((await browser.executeJs('kept')).value, 1);
  assert.match((await failure('too_large', browser.executeJs('1'.repeat(17 << 20)))).message, /16/);
  assert.equal((await browser.executeJs('1')).value, 1);
});

test('a signal cancels its call in the daemon, and no other', async (t) => {
  const browser = browserFor(t);
  const [doomed, spared] = [createDeferredEndpoint(), createDeferredEndpoint()];
  const controller = new AbortController();
  const cancelled = failure('cancelled', browser.httpGet(doomed.url, { signal: controller.signal }));
  const answered = browser.httpGet(spared.url);
  const dropped = once(await doomed.requested, 'close');
  controller.abort();
  await Promise.all([cancelled, dropped]);
  (await spared.requested).end('spared');
  assert.equal((await answered).body, 'spared');

  const unsent = await failure('cancelled', browser.executeJs('window.ran = true', { signal: controller.signal }));
  assert.equal(unsent.cause, controller.signal.reason);
  assert.equal((await browser.executeJs('"ran" in window')).value, false);
});

test("progress goes to its own call, and paths start at the caller's directory", async (t) => {
  const browser = browserFor(t, { caller: { cwd: project.directory } });
  writeFileSync(join(project.directory, 'steps.js'), 'onUpdate(params.name + 1); onUpdate(params.name + 2);');
  const received = { a: [], b: [] };
  const run = (name) =>
    browser.runScript('steps.js', { params: { name }, onProgress: (text) => received[name].push(text) });
  await Promise.all([run('a'), run('b')]);
  assert.deepEqual(received, { a: ['a1', 'a2'], b: ['b1', 'b2'] });
});

test('events and frames reach listeners', async (t) => {
  const browser = browserFor(t);
  const removed = t.mock.fn();
  browser.on('event', removed).off('event', removed);
  const [logged, drawn] = [next(browser, 'event'), next(browser, 'frame')];
  const { subscription } = await browser.subscribe(['console']);
  await browser.navigate(site.page('<script>console.log("hello")</script>Hello'));
  const event = await logged;
  assert.deepEqual([event.subscription, event.session, event.data.text], [subscription, browser.session, 'hello']);
  assert.equal(removed.mock.callCount(), 0);
  await browser.screencast();
  assert.match((await drawn).data, /^\/9j\//);
});

test('an unnamed session closes with its browser, and a named one stays', async (t) => {
  const browsers = [{}, { session: 'by-option' }, { env: { TABD_SESSION: 'by-variable' } }].map((options) =>
    browserFor(t, options),
  );
  const names = [browsers[0].session, 'by-option', 'by-variable'];
  const open = async () => (await sessions()).filter((name) => names.includes(name)).sort();
  await Promise.all(browsers.map((browser) => browser.newTab()));
  assert.deepEqual(await open(), names.toSorted());
  const held = createDeferredEndpoint();
  const interrupted = failure('cancelled', browsers[1].httpGet(held.url));
  await held.requested;
  await Promise.all([...browsers.map((browser) => browser[Symbol.asyncDispose]()), interrupted]);
  assert.deepEqual(await open(), ['by-option', 'by-variable']);
  assert.match((await failure('cancelled', browsers[0].status())).message, /closed/);
});

test('the session of a program that is killed closes', async (t) => {
  const program = `import { Browser } from '@tabd/client';
    const browser = new Browser(); await browser.newTab(); process.stdout.write(browser.session);`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', program], {
    cwd: project.directory,
    env: { ...process.env, ...envOf(tabd) },
  });
  t.after(() => child.kill());
  const session = String(await once(child.stdout, 'data'));
  assert.ok((await sessions()).includes(session));
  child.kill('SIGKILL');
  await waitUntil('the session closes', async () => !(await sessions()).includes(session));
});

test('secrets and policy come from the environment', async (t) => {
  const browser = browserFor(t, { env: { TABD_SECRET_PIN: 'pin-0123456789' } });
  await browser.navigate(site.page('<input>'));
  await browser.fill('role=textbox', '${secret.PIN}');
  assert.equal((await browser.executeJs('document.querySelector("input").value.length')).value, 14);
  await failure('denied', browserFor(t, { env: { TABD_DENY: 'localhost' } }).httpGet(`${site.other}/reply`));
  await failure('denied', browserFor(t, { env: { TABD_CONFINE: project.directory } }).navigate(SHOP));
});

test('a call that the daemon dies in is not repeated, and the next reconnects with the same options', async (t) => {
  const browser = browserFor(t, { isolated: true }, await startTestTabd(t));
  const { pid } = await browser.status();
  const held = createDeferredEndpoint();
  const lost = failure('daemon_gone', browser.httpGet(held.url));
  const closed = next(browser, 'close');
  await held.requested;
  process.kill(pid, 'SIGKILL');
  assert.match((await lost).message, /outcome is unknown/);
  await closed;

  const restarted = await browser.status();
  assert.notEqual(restarted.pid, pid);
  assert.equal(restarted.sessions.find(({ session }) => session === browser.session).isolated, true);
  assert.equal(site.requests.filter(({ url }) => url === held.url).length, 1);
  await browser.stop();
  assert.notEqual((await browser.status()).pid, restarted.pid);
});

test('connect says why there is no daemon, and starts one from the PATH', async (t) => {
  const own = await startTestTabd(t);
  const env = { ...envOf(own), TABD_BIN: undefined, TABD_SOCKET: join(own.home, 'overruled.sock') };
  const options = { env, socket: own.socketPath };
  const getErrorText = async (more) => (await failure('daemon_gone', connect({ ...options, ...more }))).text;
  assert.match(await getErrorText({ start: false }), /no daemon answers on .*tabd\.sock/);
  assert.match(await getErrorText({ binary: join(own.home, 'absent') }), /absent: not found\nhint: .*TABD_BIN/);
  assert.match(await getErrorText({ socket: join(own.home, 'x'.repeat(100)) }), /too long/);
  assert.equal(existsSync(own.socketPath), false);

  env.PATH = dirname(own.binary);
  const connections = await Promise.all([connect(options), connect(options)]);
  const { pid } = await own.ok('status');
  for (const connection of connections) {
    assert.deepEqual([connection.daemon.pid, (await connection.call('browser_status')).pid], [pid, pid]);
    await connection.close();
  }
});

test("the socket is the CLI's, and one of another user is refused", async (t) => {
  const runtime = join(project.directory, 'run');
  mkdirSync(runtime);
  const own = await startTestTabd(t, { env: { TABD_SOCKET: join(runtime, 'tabd/tabd.sock') } });
  const env = { TABD_SOCKET: '', XDG_RUNTIME_DIR: runtime };
  assert.equal(socketPath(env), (await own.okWith({ env }, 'status')).socket);

  const stranger = process.geteuid() + 1;
  t.mock.method(process, 'geteuid', () => stranger);
  assert.equal(socketPath(env), `/tmp/tabd-${stranger}/tabd.sock`);
  assert.match((await failure('daemon_gone', connect({ env: envOf(own) }))).message, /belongs to another user/);
});

test("a work tree's session is the CLI's", async () => {
  for (const [index, name] of ['plain', `a\tb\u202e${'é'.repeat(26)}😀😀`].entries()) {
    const [tree, link] = [join(project.directory, name), join(project.directory, `link${index}`)];
    mkdirSync(join(tree, '.git'), { recursive: true });
    mkdirSync(join(tree, 'src'));
    symlinkSync(join(tree, 'src'), link);
    await captureOutput(tabd.binary, ['new-tab'], { cwd: link, env: envOf(tabd) });
    assert.ok((await sessions()).includes(workTreeSession(link)), workTreeSession(link));
  }
  assert.equal(workTreeSession(project.directory), 'default');
});

const GO = createPlan([clickButton('Go', hasText('Gone'))]);

test('act carries out words, and refuses unclear ones with the candidates', async (t) => {
  const browser = browserFor(t);
  await browser.navigate(site.page(`<input id=box aria-label=Search>${renderAppendButton('Go', 'Gone').repeat(2)}`));
  const { steps, modelCalls } = await browser.act("type 'mug' into the search field and click the second Go button");
  assert.deepEqual([steps.map(({ method }) => method), modelCalls], [['fill', 'click'], 0]);
  assert.match((await failure('ambiguous', browser.act('click Go'))).message, /2 elements/);
  assert.deepEqual((await browser.executeJs('[box.value, log]')).value, ['mug', ['Go']]);
});

test("an agent runs goals and tasks with its defaults, the caller's key, progress and a signal", async (t) => {
  const browser = browserFor(t, { env: { TABD_MODEL_KEY: 'local-1' } });
  const model = await startModelServer(t);
  const [progress, stop] = [[], new AbortController()];
  const url = site.page(renderAppendButton('Go', 'Gone'));
  const agent = new Agent(browser, { model: model.spec, url, onProgress: (message) => progress.push(message) });
  model.script(GO, GIVE_UP, { respond: () => stop.abort() });

  const done = await agent.run({ goal: 'Press Go', success: [hasText('Gone')] });
  assert.deepEqual([done.success, done.verified, model.requests[0].key], [true, true, 'local-1']);
  assert.match(progress.join('\n'), /click Go: clicked/);
  const failed = await agent.run('Fly');
  assert.deepEqual([failed.success, failed.ending], [false, 'gave_up']);
  assert.doesNotMatch(model.requests[1].prompt, /Press Go/);
  await failure('cancelled', agent.run('Wait', { signal: stop.signal }));
  await failure('invalid_params', agent.run({}));
});

test('a conversation keeps its context until it is cleared', async (t) => {
  const browser = browserFor(t);
  const model = await startModelServer(t);
  await browser.navigate(site.page(renderAppendButton('Go', 'Gone')));
  const chat = new Agent(browser, { model: model.spec }).conversation();
  model.script(createPlan([], { question: true }), createAnswer('One button.'), GO, GIVE_UP);
  assert.equal((await chat.run('What is here?')).answer, 'One button.');
  await chat.run('Press it');
  assert.match(model.requests[2].prompt, /What is here\?[^]*One button\./);
  assert.deepEqual(
    chat.context.map(({ goal }) => goal),
    ['What is here?', 'Press it'],
  );
  chat.clear();
  await chat.run('Fly');
  assert.doesNotMatch(model.requests[3].prompt, /What is here|Press it/);
});

test('a CAPTCHA goes to the callback, which can drive the page or end the run', async (t) => {
  const browser = browserFor(t);
  const model = await startModelServer(t);
  const url = site.page(`<div class=g-recaptcha style="height:80px"></div>
    <input id=token type=hidden name=g-recaptcha-response>${renderAppendButton('Go', 'Gone')}`);
  const agent = new Agent(browser, { model: model.spec, url });
  const messages = [];
  model.script(GO);
  async function solve(captcha) {
    messages.push([captcha.kind, captcha.url]);
    await browser.executeJs("token.value = 'solved'", { targetId: captcha.targetId });
  }
  assert.equal((await agent.run('Press Go', { onCaptcha: solve })).success, true);
  assert.deepEqual(messages, [['recaptcha', url]]);

  const refused = await agent.run('Press Go', { onCaptcha: () => Promise.reject(new Error('nobody is in')) });
  assert.equal(refused.ending, 'captcha');
  assert.match(refused.answer, /nobody is in/);
  assert.equal((await agent.run('Press Go', { captcha: 'callback' })).ending, 'captcha');
});
