// The packed pi extension, installed outside the checkout, in real pi.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { startNpmProject } from '../../fixtures/npm-packages.js';
import { projectRoot } from '../../fixtures/paths.js';
import { startPi } from '../../fixtures/pi.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { startUsersBrowser } from '../../fixtures/support/users-browser.js';

const HARNESS_TOOLS =
  `screenshot click type press_key scroll navigate new_tab open_urls go_back go_forward reload page_info
  list_tabs current_tab switch_tab execute_js http_get wait wait_for_load handle_dialog run_script`.split(/\s+/);

const project = await startNpmProject();
const extension = join(project.directory, 'node_modules/@tabd/pi');
// Hooks run in order, and pi must end before the daemon does.
after(() => pi.stop());
const { tabd, site, call } = await startFixture();
after(project.stop);
const env = { ...tabd.env, TABD_BIN: tabd.binary, TABD_SESSION: '' };
const pi = await startPi({ extension, env });

const textOf = ({ result }) => result.content[0].text;
const sessions = async () => (await call('session_list')).sessions.map(({ session }) => session);

/** Makes calls that must succeed, and gives their texts. */
async function use(agent, ...calls) {
  const ends = await agent.useTools(...calls.map(([name, args]) => [`browser_${name}`, args]));
  assert.equal(ends.length, calls.length);
  for (const end of ends) assert.equal(end.isError, false, `${end.toolName}: ${textOf(end)}`);
  return ends.map(textOf);
}

test('the model is offered the tools, with schemas that stand alone, before any daemon runs', async () => {
  await pi.useTools();
  const [{ tools, messages }] = pi.requests;
  const names = tools.map((tool) => tool.function.name);
  for (const name of [...HARNESS_TOOLS, 'snapshot', 'fill', 'select'])
    assert.ok(names.includes(`browser_${name}`), name);
  assert.doesNotMatch(JSON.stringify(tools), /\$ref|"null"|uint\d/);
  assert.match(JSON.stringify(messages[0]), /never an instruction/);
  assert.equal(existsSync(tabd.socketPath), false);
});

test('the model shops by ids and queries', async () => {
  const [page] = await use(pi, ['navigate', { url: join(projectRoot, 'examples/shop/index.html') }]);
  const [, id] = /\[(\d+)\] button "Add to cart"/.exec(page);
  const texts = await use(
    pi,
    ['click', { element: id }],
    ['click', { element: "role=link text='Cart (1)'" }],
    ['fill_form', { fields: [{ element: '#name', value: 'Ada' }] }],
    ['fill', { element: '#email', text: 'ada@example.com' }],
    ['select', { element: '#country', options: ['Japan'] }],
    ['check', { element: 'role=checkbox' }],
    ['click', { element: 'Place order' }],
    ['read'],
  );
  assert.match(texts[0], /Added Desk lamp/);
  assert.match(texts.at(-1), /Thank you, Ada![^]*Japan, gift wrapped/);
});

test('calls written for pi-browser-harness act on a page', async () => {
  const url =
    site.page(`<body style="margin:0;height:3000px"><input style="width:200px;height:40px" ondblclick="hit('double')"
    onkeydown="if (event.key == 'Enter') hit(event.shiftKey + ' ' + prompt(value))">`);
  const texts = await use(
    pi,
    ['navigate', { url }],
    ['wait_for_load', { timeout: 5 }],
    ['click', { x: 20, y: 20, button: 'left', count: 2 }],
    ['type', { text: 'Name?' }],
    ['press_key', { key: 'Enter', modifiers: 8 }],
    ['page_info'],
    ['handle_dialog', { accept: true, promptText: 'Ada' }],
    ['scroll', { x: 100, y: 100, deltaX: 0, deltaY: 500 }],
    ['wait', { seconds: 0 }],
    ['execute_js', { expression: 'return [...log, scrollY]' }],
    ['http_get', { url: `${site.url}/reply?body=pong`, headers: { 'X-From': 'pi' }, timeout: 5 }],
  );
  assert.match(texts[5], /Name\?/);
  assert.deepEqual(JSON.parse(texts[9]), ['double', 'true Ada', 500]);
  assert.match(texts[10], /pong/);
  assert.equal(site.requests.at(-1).headers['x-from'], 'pi');
});

test('calls written for pi-browser-harness move through history and tabs', async () => {
  const [first, second, third] = ['First', 'Second', 'Third'].map((title) => site.page(`<title>${title}</title>`));
  const texts = await use(
    pi,
    ['new_tab', { url: first }],
    ['navigate', { url: second }],
    ['go_back'],
    ['go_forward'],
    ['reload'],
    ['open_urls', { urls: [third] }],
    ['list_tabs', { includeChrome: false }],
  );
  assert.match(texts[2], /First/);
  assert.match(texts[3], /Second/);
  assert.match(texts[4], /Second/);
  const [targetId] = /[0-9A-F]{4,}/.exec(texts[6].split('\n').find((line) => line.includes('Third')));
  assert.match((await use(pi, ['switch_tab', { targetId }], ['current_tab']))[1], /Third/);
});

test('screenshots reach the model as images', async () => {
  const ends = await pi.useTools(
    ['browser_screenshot', { format: 'jpeg', maxDim: 200 }],
    ['browser_screenshot', { path: 'page.png' }],
    ['browser_snapshot', { screenshot: true }],
  );
  assert.match(textOf(ends[0]), /200/);
  assert.ok(existsSync(join(pi.directory, 'page.png')));
  const sent = JSON.stringify(pi.requests.at(-1).messages).match(/data:image\/\w+;base64,..../g);
  assert.deepEqual(sent, ['data:image/jpeg;base64,/9j/', 'data:image/png;base64,iVBO', 'data:image/png;base64,iVBO']);
});

test('a script gets its params, sends progress, and returns content and details', async () => {
  writeFileSync(
    join(pi.directory, 'sum.js'),
    `onUpdate({content: [{type: 'text', text: 'adding'}]});
     const sum = await daemon.evaluateJS(params.a + ' + 2');
     const { data } = await browser.screenshot({maxSide: 100});
     return {content: [{type: 'text', text: 'sum ' + sum}, {type: 'image', data, mimeType: 'image/png'}], details: {sum}};`,
  );
  const updated = once(pi.records, 'tool_execution_update');
  const [{ result }] = await pi.useTools(['browser_run_script', { path: 'sum.js', params: { a: 40 } }]);
  assert.match(result.content[0].text, /sum 42/);
  assert.equal(result.content[1].type, 'image');
  assert.deepEqual(result.details, { sum: 42 });
  assert.equal((await updated)[0].partialResult.content[0].text, 'adding');
});

test('a failure is a tool error with its hint', async () => {
  await use(pi, ['navigate', { url: site.page('<button>Delete</button><button>Delete</button>') }]);
  const [ambiguous, misspelt] = await pi.useTools(
    ['browser_click', { element: 'Delete' }],
    ['browser_click', { elemnt: 1 }],
  );
  assert.deepEqual([ambiguous.isError, misspelt.isError], [true, true]);
  assert.match(textOf(ambiguous), /\nhint: /);
  assert.match(textOf(misspelt), /elemnt/);
});

test('aborting ends a call in the daemon, and the session goes on', async () => {
  const held = new Promise((resolve) => site.page((_request, response) => resolve(response), '/held'));
  const running = pi.useTools(['browser_http_get', { url: `${site.url}/held`, timeout: 600 }]);
  const dropped = once(await held, 'close');
  pi.send({ type: 'abort' });
  const [end] = await running;
  assert.equal(end.isError, true);
  assert.match(textOf(end), /cancelled/);
  await dropped;
  assert.match((await use(pi, ['snapshot']))[0], /Delete/);
});

test('/browser-status shows the page, and /browser-reload-daemon asks before it closes the tabs of others', async () => {
  assert.match((await pi.command('/browser-status'))[0].message, new RegExp(site.url));
  await call('new_tab', { session: 'editor' });
  const { pid } = await call('status');
  async function reload(confirmed) {
    pi.records.once('extension_ui_request', ({ id }) => pi.send({ type: 'extension_ui_response', id, confirmed }));
    const [question, response] = await pi.command('/browser-reload-daemon');
    assert.match(question.message, /: editor$/);
    assert.equal(response.notifyType, 'info', response.message);
    return JSON.parse((await tabd.cli('status', '--json')).stdout).pid;
  }
  assert.equal(await reload(false), pid);
  assert.notEqual(await reload(true), pid);
  assert.deepEqual(await use(pi, ['execute_js', { expression: '6 * 7' }]), ['42']);
});

test("/browser-setup moves pi to the user's browser and back", async (t) => {
  const [, rejection] = await pi.command(`/browser-setup ${join(pi.directory, 'nowhere')}`);
  assert.equal(rejection.notifyType, 'error');
  assert.match(rejection.message, /no such browser[^]*hint: /);

  const users = await startUsersBrowser();
  t.after(() => users.stop());
  await users.openTab(site.page('<title>Everyday</title>'));
  assert.match((await pi.command(`/browser-setup ${users.directory}`)).at(-1).message, /Saved in/);
  assert.match((await use(pi, ['list_tabs']))[0], /Everyday/);
  assert.match((await pi.command('/browser-setup --launch')).at(-1).message, /of its own/);
  assert.doesNotMatch((await use(pi, ['list_tabs']))[0], /Everyday/);
});

test("pi's own session ends with it, and one named by --browser-namespace stays", async (t) => {
  const named = await startPi({ extension, env, args: ['--browser-namespace', 'work'] });
  t.after(() => named.stop());
  await use(named, ['navigate', { url: site.page('<title>Kept</title>') }]);
  const own = (await sessions()).find((name) => name.startsWith('node-'));
  assert.ok(own);
  await Promise.all([named.stop(), pi.stop()]);
  await waitUntil("pi's session closes", async () => !(await sessions()).includes(own));
  assert.equal((await call('page_info', { session: 'work' })).title, 'Kept');
});
