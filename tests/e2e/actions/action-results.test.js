// What an action waits for, and what its answer tells.
import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { runCommand } from '../../fixtures/run.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site, call, open, js, assertFails } = await startFixture();

/** Clicks a button that runs `script`, on a page that also holds `html`. */
async function clickThat(script, html = '') {
  await open(`<div><button onclick="${script}">Go</button></div>${html}`);
  return call('click', { element: 'Go' });
}
const linesOf = ({ text }) =>
  text
    .replace(/\[\d+\] /g, '')
    .split('\n')
    .slice(1);

test('the outcome says what kind of thing happened', async () => {
  const facts = ({ outcome, urlChanged, settled }) => [outcome, urlChanged, settled];
  assert.deepEqual(facts(await clickThat('')), ['no_change', false, true]);
  assert.deepEqual(facts(await clickThat("this.after('x')")), ['dom_updated', false, true]);
  assert.deepEqual(facts(await clickThat("history.pushState(0, '', '/other')")), ['navigated', true, true]);
  const left = await clickThat(`setTimeout(() => (location = '${site.page('<h1>There</h1>')}'), 50)`);
  assert.deepEqual([...facts(left), left.snapshot.elements[0].text], ['navigated', true, true, 'There']);
  assert.ok(left.durationMs >= 50);
});

test('what appeared, went and changed is told, with ids ready to use', async () => {
  const response = await clickThat(
    "a.remove(); b.hidden = false; c.checked = true; d.textContent = 'Total 2'",
    '<p id=a>Old</p><p id=b hidden><button onclick="hit(1)">New</button></p><input type=checkbox id=c title=Gift><p id=d>Total 1</p>',
  );
  assert.deepEqual(linesOf(response), ['- "Old"', '+ button "New"', '~ "Total 2"', '~ checkbox "Gift" checked']);
  await call('click', { element: response.elements.find(({ text }) => text === 'New').id });
  assert.deepEqual(await js('log'), [1]);
});

test('a list that is drawn again shows only the row that differs', async () => {
  const response = await clickThat("u.innerHTML = '<li>ant<li>bee<li>cat'", '<ul id=u><li>ant</li><li>cat</li></ul>');
  assert.deepEqual(linesOf(response), ['+ "bee"']);
});

test('a menu that closes takes one line', async () => {
  const items = '<li role=menuitem>Item</li>'.repeat(9);
  assert.deepEqual(linesOf(await clickThat('m.remove()', `<ul role=menu id=m>${items}</ul>`)), ['- menu']);
});

test('the stages on the way to a result are left out', async () => {
  const script = "o.textContent = 'Working'; setTimeout(() => (o.textContent = 'Done'), 50)";
  assert.deepEqual(linesOf(await clickThat(script, '<p id=o>Idle</p>')), ['~ "Done"']);
});

test('a large change keeps to a budget', async () => {
  const { text } = await clickThat("o.innerHTML = '<p><a href=#>Row</a>'.repeat(5000)", '<div id=o></div>');
  assert.ok(text.length < 3000, text);
  assert.match(text, /more/);
});

test('work that outlasts the limit is named as pending', async () => {
  const { settled, pending, durationMs } = await clickThat("fetch('/reply?ms=9000')");
  assert.equal(settled, false);
  assert.match(pending.join(), /reply\?ms=9000/);
  assert.ok(durationMs < 3500);
});

test('a stream that the action opens does not hold the answer', async () => {
  site.page((_, response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write('\n'), '/events');
  assert.equal((await clickThat("new EventSource('/events')")).settled, true);
});

test('errors that the action caused are told', async () => {
  const { errors } = await clickThat(
    "console.error('logged'); fetch('/reply?status=500&body=KeyError'); Promise.reject(Error('rejected')); throw Error('thrown')",
  );
  for (const word of ['logged', 'KeyError', 'rejected', 'thrown']) assert.match(errors.join(), new RegExp(word));
});

test('a dialog ends the click, and its answer tells what followed', async () => {
  const { outcome, dialog } = await clickThat("this.after('Hello ' + prompt('Who?'))");
  assert.deepEqual([outcome, dialog.message], ['dialog', 'Who?']);
  await assertFails('dialog_open', 'click', { element: 'Go' });
  assert.match((await call('handle_dialog', { action: 'accept', promptText: 'Ann' })).text, /Hello Ann/);
});

test('a new tab is told with its opener, and does not become current', async () => {
  const { targetId } = await open(`<a target=_blank href="${site.page('<title>Bill</title>')}">Bill</a>`);
  const [tab] = (await call('click', { element: 'Bill' })).newTabs;
  assert.deepEqual([tab.title, tab.openerId], ['Bill', targetId]);
  assert.equal((await call('current_tab')).targetId, targetId);
  await call('close_tab', { targetId: tab.targetId });
});

test('a popup that closes itself leaves its effect', async () => {
  const popup = site.page(`<script>opener.document.body.append('Signed in'); close()</script>`);
  assert.match((await clickThat(`window.open('${popup}')`)).text, /Signed in/);
});

test('a download is told with its path', async () => {
  for (const script of [
    "location = '/reply?attachment=a.txt&body=saved'",
    "Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['saved'])), download: 'b.txt' }).click()",
  ]) {
    const { downloads, text } = await clickThat(script);
    assert.equal(downloads?.length, 1, text);
    assert.equal(await readFile(downloads[0].path, 'utf8'), 'saved');
  }
});

test('two tabs that download at once each get their own file', async () => {
  const urls = ['one', 'two'].map((body) =>
    site.page(`<a href="/reply?ms=100&attachment=same.txt&body=${body}">Get</a>`),
  );
  const { results } = await call('open_urls', { urls });
  const fetched = results.map(async ({ targetId }) => {
    const { downloads } = await call('click', { element: 'Get', targetId });
    await call('close_tab', { targetId });
    return readFile(downloads[0].path, 'utf8');
  });
  assert.deepEqual(await Promise.all(fetched), ['one', 'two']);
});

test('files are uploaded to an input, through a button, or into an open chooser', async () => {
  const path = join(tabd.home, 'note.txt');
  await writeFile(path, 'hello');
  const html = `<input type=file aria-label=Plain><input type=file id=f hidden><button onclick="f.click()">Attach</button>
    <script>onchange = async (e) => document.body.append('read ' + (await e.target.files[0].text()))</script>`;
  for (const element of ['Plain', 'Attach', undefined]) {
    await open(html);
    if (!element) assert.equal((await call('click', { element: 'Attach' })).fileChooser, true);
    assert.match((await call('upload', { element, paths: [path] })).text, /note\.txt[^]*5[^]*read hello/);
  }
});

test("an upload's path is relative to the client, and must exist", async () => {
  await writeFile(join(tabd.home, 'near.txt'), 'hello');
  await open('<input type=file id=f aria-label=File>');
  const upload = (name) => runCommand(tabd.binary, ['upload', 'File', name], { env: tabd.env, cwd: tabd.home });
  assert.equal((await upload('absent.txt')).code, 1);
  assert.equal(await js('f.files.length'), 0);
  assert.equal((await upload('near.txt')).code, 0);
  assert.equal(await js('f.files[0].size'), 5);
});

test('what happened between calls is told once', async () => {
  const requestTo = (path) => new Promise((resolve) => site.page((_, response) => resolve(response), path));
  const [cue, done] = [requestTo('/cue'), requestTo('/done')];
  await open(`<button>Go</button><p role=alert id=o></p><script>
    new EventSource('/cue').onerror = ({ target }) => {
      target.close();
      o.textContent = 'Session expired';
      console.error('lost the server');
      setTimeout(() => fetch('/done'));
    };
  </script>`);
  (await cue).writeHead(204).end();
  (await done).end();
  const { notices } = await call('click', { element: 'Go' });
  assert.match(notices.join(), /lost the server/);
  assert.match(notices.join(), /Session expired/);
  assert.equal((await call('click', { element: 'Go' })).notices, undefined);
});

test('the hook adds no globals', async () => {
  await clickThat('');
  const added = await js(`
    const stock = document.body.appendChild(document.createElement('iframe')).contentWindow;
    const own = Reflect.ownKeys(window).map(String);
    return own.filter((name) => /tabd|channel$/.test(name) || !(name in stock || /^(Symbol|\\d)/.test(name)))`);
  assert.deepEqual(added.sort(), ['hit', 'log']);
});

test('the hook leaves what it wraps as it was', async () => {
  await clickThat(
    'probe()',
    `<script>async function probe() {
      hit([setTimeout.name, setTimeout.length, fetch.name, fetch.length, /native code/.test(fetch)].join());
      clearTimeout(setTimeout(() => hit('cancelled')));
      await new Promise((done) => setTimeout(function (a) { done(hit([this === window, a].join())) }, 0, 'argument'));
      await new Promise((done) => requestAnimationFrame((time) => done(hit(typeof time))));
      await fetch('http://[').catch((error) => hit(error.name));
      try { XMLHttpRequest.prototype.open.call({}) } catch (error) { hit(error.name) }
    }</script>`,
  );
  assert.deepEqual(await js('log'), ['setTimeout,1,fetch,1,true', 'true,argument', 'number', 'TypeError', 'TypeError']);
});

for (const [reach, rule] of Object.entries({
  'beside it': ':checked ~ aside',
  'far from it': ':has(:checked) > aside',
})) {
  test(`on a large page, a check tells what a style shows ${reach}`, async () => {
    const [near, far] = reach === 'beside it' ? ['<aside>Wrapping</aside>', ''] : ['', '<aside>Wrapping</aside>'];
    await open(`<style>aside { display: none } ${rule} { display: block }</style>
      <div><div><div><div><input type=checkbox aria-label=Gift>${near}${'<p><i>0</i></p>'.repeat(1000)}</div></div></div></div>${far}`);
    assert.match((await call('check', { element: 'Gift' })).text, /Wrapping/);
  });
}
