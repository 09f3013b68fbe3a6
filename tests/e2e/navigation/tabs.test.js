import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { connectRawSocket, createRequest } from '../../fixtures/support/lines.js';
import { createDeferredEndpoint, getClosedPortUrl } from '../../fixtures/support/servers.js';

const { tabd, site, call, open, js, assertFails } = await startFixture();
afterEach(() => call('session_close'));

const FILLS_VIEW = 'style="position:fixed;inset:0;width:100%;height:100%"';
const POINT = { x: 100, y: 100 };
const openButton = (handler) => open(`<button ${FILLS_VIEW} onclick="${handler}">Go</button>`);
const tabs = async () => (await call('list_tabs')).tabs;

test('tabs open, list, switch by prefix and close', async () => {
  const first = await open('<title>One</title>Page');
  const second = await call('new_tab', { url: site.page('<title>Two</title>Page') });
  assert.deepEqual(
    (await tabs()).map(({ title, current }) => [title, current]),
    [
      ['One', false],
      ['Two', true],
    ],
  );
  assert.equal(await js('document.title', { targetId: first.targetId.slice(0, 8) }), 'One');
  assert.equal((await call('current_tab')).targetId, second.targetId);
  await call('switch_tab', { targetId: first.targetId.slice(0, 8).toLowerCase() });
  assert.equal(await js('document.title'), 'One');
  assert.match((await call('close_tab')).text, /"Two"/);
  await assertFails('tab_gone', 'switch_tab', { targetId: first.targetId });
  await call('close_tab', { targetId: second.targetId });
  assert.deepEqual(await tabs(), []);
  await assertFails('not_found', 'close_tab');
  assert.equal((await call('new_tab')).url, 'about:blank');
});

test('a prefix of two ids is ambiguous', async () => {
  const initials = new Set();
  let initial;
  while (!initials.has((initial = (await call('new_tab')).targetId[0]))) initials.add(initial);
  assert.equal((await assertFails('ambiguous', 'switch_tab', { targetId: initial })).candidates.length, 2);
});

test('the list of tabs follows a title that a script changes', async () => {
  await open('<title>Before</title>Page');
  await js('document.title = "After"');
  await waitUntil('the title is listed', async () => (await tabs())[0].title === 'After', 10_000);
});

test('open_urls loads in parallel, with progress and a result for each', async (t) => {
  const { targetId } = await open('Page');
  const [slow, other] = [createDeferredEndpoint(site), createDeferredEndpoint(site)];
  const urls = [slow.url, other.url, await getClosedPortUrl(), 'two words'];
  const client = await connectRawSocket(t, tabd.socketPath);
  client.send(createRequest(7, 'open_urls', { urls }));
  await Promise.all([slow.asked, other.asked]);
  slow.release('<title>Slow</title>Page');
  other.release('<title>Other</title>Page');
  for (const done of [1, 2, 3, 4]) {
    const { method, params } = await client.next();
    assert.deepEqual([method, params.id, params.message.split(' ')[0]], ['browser_progress', 7, `${done}/4`]);
  }
  const { results } = (await client.next()).result;
  assert.deepEqual(
    results.map(({ ok, title }) => ok && title),
    ['Slow', 'Other', false, false],
  );
  assert.match(results[2].error, /ERR_CONNECTION_REFUSED/);
  assert.equal((await tabs()).length, 3);
  assert.equal((await call('current_tab')).targetId, targetId);
});

test('a tab that is closed from outside is an error, never replaced by a neighbour', async () => {
  await open('Page');
  const { targetId } = await call('new_tab', { url: site.page('Page') });
  await call('cdp', { method: 'Target.closeTarget', params: { targetId } });
  await waitUntil('the tab is gone', async () => (await tabs()).length === 1);
  await assertFails('tab_gone', 'execute_js', { expression: '1' });
  assert.match((await open('Page')).notices.join(), /new one/);
});

test('page_info gives the sizes, and scroll moves by 300 or as told', async () => {
  const { url } = await open('<title>Big</title><body style="margin:0"><div style="width:3000px;height:5000px">');
  const { text, ...info } = await call('page_info');
  const sizes = { width: 1280, height: 800, scrollX: 0, scrollY: 0, pageWidth: 3000, pageHeight: 5000 };
  assert.deepEqual(info, { url, title: 'Big', ...sizes }, text);
  for (const [params, position] of [
    [{}, [0, 300]],
    [{ deltaY: -100 }, [0, 200]],
    [{ deltaX: 150 }, [150, 200]],
  ]) {
    await call('scroll', params);
    assert.deepEqual(await js('[scrollX, scrollY]'), position);
  }
});

test('scroll at a point moves the box under it', async () => {
  await open('<div id=box style="height:200px;overflow:auto"><p style="height:2000px"></div><p style="height:3000px">');
  await call('scroll', { ...POINT, deltaY: 120 });
  assert.deepEqual(await js('[box.scrollTop, scrollY]'), [120, 0]);
});

test('a click at a point is real input, with its button and count', async () => {
  await open(`<script>
    for (const type of ['click', 'dblclick', 'contextmenu'])
      addEventListener(type, (e) => (e.preventDefault(), hit([type, e.clientX, e.clientY, e.isTrusted].join())))
  </script>`);
  await call('click', { x: 30, y: 40, clicks: 2 });
  await call('click', { x: 50, y: 60, button: 'right' });
  assert.deepEqual(await js('log'), [
    'click,30,40,true',
    'click,30,40,true',
    'dblclick,30,40,true',
    'contextmenu,50,60,true',
  ]);
  await assertFails('invalid_params', 'click', { x: 5 });
  await assert.rejects(call('click', { x: 5000, y: 5 }));
});

test('type puts each character once into the focused element, and needs one', async () => {
  await open('<input id=field onkeydown="hit([event.key, event.code, event.keyCode].join())">');
  await assert.rejects(call('type', { text: 'lost' }));
  await js('field.focus()');
  await call('type', { text: 'aB1é😀' });
  assert.equal(await js('field.value'), 'aB1é😀');
  assert.deepEqual(await js('log.filter((key) => !key.startsWith("Shift")).slice(0, 3)'), [
    'a,KeyA,65',
    'B,KeyB,66',
    '1,Digit1,49',
  ]);
});

test('select-all, copy and paste work, as chords and with modifiers', async () => {
  await open('<textarea id=from>words</textarea><input id=to value=old>');
  await js('from.focus()');
  for (const key of ['Control+a', 'Control+c', 'Tab']) await call('press_key', { key });
  for (const key of ['a', 'v']) await call('press_key', { key, modifiers: 2 });
  await call('press_key', { key: 'Backspace' });
  await call('press_key', { key: 'd', modifiers: 8 });
  assert.deepEqual(await js('[from.value, to.value]'), ['words', 'wordD']);
  await assertFails('invalid_params', 'press_key', { key: 'Control+Nonsense' });
});

test('an alert comes with the click, and page calls fail naming it until it is answered', async () => {
  await openButton("alert('Hello'); hit('after')");
  await assertFails('not_found', 'handle_dialog', { action: 'accept' });
  assert.deepEqual((await call('click', POINT)).dialog, { type: 'alert', message: 'Hello' });
  assert.equal((await call('page_info')).dialog.message, 'Hello');
  for (const [method, params] of [['snapshot'], ['screenshot'], ['click', POINT], ['execute_js', { expression: '1' }]])
    assert.match((await assertFails('dialog_open', method, params)).message, /Hello/);
  await call('handle_dialog', { action: 'accept' });
  assert.deepEqual(await js('log'), ['after']);
});

test('confirm and prompt get their answers, also from a timer and one after another', async () => {
  await openButton("setTimeout(() => { hit(confirm('Sure?')); hit(prompt('Name?', 'Ada')) })");
  for (const [action, promptText] of [['accept', 'Grace'], ['accept'], ['dismiss']]) {
    assert.equal((await call('click', POINT)).dialog.type, 'confirm');
    assert.equal((await call('handle_dialog', { action })).dialog.defaultPrompt, 'Ada');
    await call('handle_dialog', { action, promptText });
  }
  assert.deepEqual(await js('log'), [true, 'Grace', true, 'Ada', false, null]);
});

test('beforeunload keeps the page when dismissed, and lets it go when accepted', async () => {
  const { url: here } = await openButton('onbeforeunload = (event) => event.preventDefault()');
  await call('click', POINT);
  const url = site.page('<title>Next</title>Page');
  assert.equal((await assertFails('dialog_open', 'navigate', { url })).dialog.type, 'beforeunload');
  await call('handle_dialog', { action: 'dismiss' });
  assert.equal((await call('page_info')).url, here);
  await assertFails('dialog_open', 'navigate', { url });
  assert.equal((await call('handle_dialog', { action: 'accept' })).url, url);
  assert.equal(await js('document.title'), 'Next');
});

test('a dialog during load comes with the navigation', async () => {
  assert.equal((await open('<script>alert("Early")</script><h1>Rest</h1>')).dialog.message, 'Early');
  assert.match((await call('handle_dialog', { action: 'accept' })).text, /Rest/);
});

test('a dialog in a cross-process frame is answered like any other', async () => {
  const frame = site.page(`<button ${FILLS_VIEW} onclick="parent.postMessage(confirm('Inner?'), '*')">Go</button>`);
  await open(`<iframe ${FILLS_VIEW} src="${frame.replace(site.url, site.other)}"></iframe>`, { waitUntil: 'load' });
  assert.equal((await call('click', { element: 'role=button' })).dialog.message, 'Inner?');
  await call('handle_dialog', { action: 'accept' });
  await waitUntil('the frame has its answer', () => js('log[0]'));
});

test('a dialog in a popup is named as what freezes its opener', async () => {
  await openButton(`window.open('${site.page('<script>alert("Popup")</script>')}')`);
  const [{ targetId }] = (await call('click', POINT)).newTabs;
  await waitUntil('the dialog opens', async () => (await call('page_info', { targetId })).dialog);
  assert.equal((await assertFails('dialog_open', 'execute_js', { expression: '1' })).culprit, targetId);
  await call('handle_dialog', { action: 'accept', targetId });
  assert.equal(await js('1'), 1);
});

test('a tab with a dialog or a beforeunload handler blocks no other, and closes', async () => {
  for (const handler of ['alert(1)', 'onbeforeunload = (event) => event.preventDefault()']) {
    const { targetId } = await openButton(handler);
    await call('click', POINT);
    assert.equal((await call('new_tab', { url: site.page('<title>Free</title>Page') })).title, 'Free');
    await call('close_tab', { targetId });
    const { targetInfos } = (await call('cdp', { method: 'Target.getTargets' })).result;
    assert.ok(!targetInfos.some((target) => target.targetId === targetId));
  }
});
