// What a client or a person does becomes a task that does the same again.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { findElementId, startFixture } from '../../fixtures/support/fixture.js';

const PASSWORD = 'quince-Lantern-19';
const { tabd, site, call, open } = await startFixture({ env: { TABD_SECRET_PASSWORD: PASSWORD } });
const REPORT = `<script>function did(what) {
  const request = new XMLHttpRequest();
  request.open('GET', '/reply?' + new URLSearchParams({ did: what }), false);
  request.send();
}</script>`;
const takeReports = () => site.requests.splice(0).flatMap(({ url }) => new URL(url).searchParams.getAll('did'));
let tasks = 0;

/** Records `act` on a page, checks that it and its replay both do `expected`, and gives the steps. */
async function record(html, expected, act) {
  const path = join(tabd.home, `${++tasks}.task.yaml`);
  takeReports();
  await call('record_start');
  try {
    await act(await open(REPORT + html));
  } finally {
    await call('record_stop', { path });
  }
  const text = await readFile(path, 'utf8');
  assert.deepEqual(takeReports(), expected, text);
  assert.doesNotMatch(text, new RegExp(`(element|click): \\d|\\b[xy]: \\d|Not recorded|${PASSWORD}`));
  const { code, stdout, stderr } = await tabd.cli('run', path, '--strict');
  assert.equal(code, 0, text + stdout + stderr);
  assert.deepEqual(takeReports(), expected, text);
  return text.split(/^steps:\n|^\n# What/m)[1];
}

/** Without the `cdp` calls by which this file measures elements. */
const methodsOf = (steps) => [...steps.matchAll(/^ {2}- (?!cdp)(\w+)/gm)].map(([, method]) => method).join(' ');

/** Input that no action sent is a person's. */
const input = (method, params) => call('cdp', { method: `Input.${method}`, params });
const person = {
  async click(selector) {
    const expression = `(({x, y}) => ({x: x + 5, y: y + 5}))(document.querySelector('${selector}').getBoundingClientRect())`;
    const { result } = await call('cdp', { method: 'Runtime.evaluate', params: { expression, returnByValue: true } });
    for (const type of ['mousePressed', 'mouseReleased'])
      await input('dispatchMouseEvent', { type, ...result.result.value, button: 'left', clickCount: 1 });
  },
  async press(key, windowsVirtualKeyCode, text) {
    await input('dispatchKeyEvent', { type: 'keyDown', key, windowsVirtualKeyCode, text });
    await input('dispatchKeyEvent', { type: 'keyUp', key, windowsVirtualKeyCode });
  },
  async type(text) {
    for (const key of text) await person.press(key, undefined, key);
  },
};

test('ids, points and typing at the caret become queries', async () => {
  const html = `<input aria-label=Note id=note><table>
    <tr><td>Lamp<td><button onclick="did('lamp')">Delete</button><tr><td>Sofa<td><button onclick="did('sofa')">Delete</button></table>
    <button style="position:fixed;left:300px;top:300px" onclick="did(note.value)">Send</button>`;
  const steps = await record(html, ['sofa', 'hello'], async (page) => {
    await call('click', { element: findElementId(page, 'Delete#1') });
    await call('click', { element: findElementId(page, 'Note') });
    await call('type', { text: 'hello' });
    await call('click', { x: 310, y: 310 });
  });
  assert.match(steps, /click: .*text~'Sofa' >> role=button text='Delete'/);
  assert.match(steps, /type: .*role=textbox text='Note'/);
  assert.match(steps, /click: .*role=button text='Send'/);
});

const FORM = `<form onsubmit="did([...new FormData(this).values()]); return false">
  <label>User <input name=user></label> <label>Password <input name=password type=password></label>
  <label>Plan <select name=plan><option>Free<option>Paid</select></label>
  <label id=keep><input type=checkbox name=keep> Remember me</label> <button>Join</button></form>`;

test("a person's typing, password, choices and click", async () => {
  const steps = await record(FORM, [`ada,${PASSWORD},Paid,on`], async () => {
    await person.click('[name=user]');
    await person.type('ada');
    await person.press('Tab', 9);
    await person.type(PASSWORD);
    await person.press('Tab', 9);
    await person.press('ArrowDown', 40);
    await person.click('[name=keep]');
    await person.click('button');
  });
  assert.equal(methodsOf(steps), 'navigate fill fill select check click', steps);
  assert.match(steps, /\$\{secret\.PASSWORD\}/);
});

test("a person's Enter submits once", async () => {
  const steps = await record(FORM, ['ada,,Free'], async () => {
    await person.click('[name=user]');
    await person.type('ada');
    await person.press('Enter', 13, '\r');
  });
  assert.equal(methodsOf(steps), 'navigate fill press_key', steps);
});

test("a person's click on a button that is an input", () =>
  record(`<input type=button value=Go onclick="did('go')">`, ['go'], () => person.click('input')));

test('a dialog is answered again', () =>
  record(`<button onclick="did(prompt('Name?'))">Rename</button>`, ['Ada'], async () => {
    await call('click', { element: 'Rename' });
    await call('handle_dialog', { action: 'accept', promptText: 'Ada' });
  }));

test('elements in frames, of this site and of another', () => {
  const frame = (name) => new URL(site.page(`${REPORT}<button onclick="did('${name}')">Pay</button>`)).pathname;
  const html = `<button onclick="did('top')">Pay</button>
    <iframe src="${frame('near')}"></iframe><iframe src="{other}${frame('far')}"></iframe>`;
  return record(html, ['far', 'near', 'top'], async (page) => {
    for (const nth of [2, 1, 0]) await call('click', { element: findElementId(page, `Pay#${nth}`) });
  });
});

test('a popup is followed and left', () => {
  const popup = site.page(`${REPORT}<button onclick="did('allowed')">Allow</button>`);
  const html = `<button onclick="window.open('${popup}')">Connect</button><button onclick="did('done')">Done</button>`;
  return record(html, ['allowed', 'done'], async () => {
    await call('click', { element: 'Connect' });
    const { tabs } = await call('list_tabs');
    await call('switch_tab', { targetId: tabs[1].targetId });
    await call('click', { element: 'Allow' });
    await call('switch_tab', { targetId: tabs[0].targetId });
    await call('click', { element: 'Done' });
  });
});
