// Waiting for conditions and asserting them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startFixture } from '../../fixtures/support/fixture.js';

const { site, call, open, js, assertFails } = await startFixture();

const PAGE = `<title>Start</title><p id=note>Working</p><button id=late hidden>Late</button><ul id=list><li>One</ul>
  <input id=field aria-label=Field><input id=box type=checkbox aria-label=Box>`;
const is = (predicate, ...args) => ({ predicate, args });

/** Each condition, and the script that makes it come true. */
const CONDITIONS = [
  [{ element: 'Late' }, 'late.hidden = false'],
  [is('exists', 'role=heading'), `note.outerHTML = '<h1>Done</h1>'`],
  [is('not_exists', 'Working'), 'note.remove()'],
  [is('visible', '#late'), 'late.hidden = false'],
  [is('has_text', 'Saved'), `note.textContent = 'Saved'`],
  [is('has_text', '#note', 'Saved'), `note.textContent = 'All Saved'`],
  [is('has_value', 'Field', '42'), `field.value = '42'`],
  [is('count', 'role=listitem', 2), `list.innerHTML += '<li>Two'`],
  [is('checked', 'Box'), 'box.checked = true'],
  [is('url_contains', '/cart'), `history.pushState(0, '', '/cart')`],
  [is('url_matches', '#step-\\d$'), `location.hash = 'step-2'`],
  [is('title_contains', 'Done'), `document.title = 'Done!'`],
  [is('js', 'window.ready'), 'window.ready = true'],
  [is('all_of', is('has_text', 'Working'), is('checked', 'Box')), 'box.checked = true'],
  [is('any_of', is('has_text', 'Never'), is('checked', 'Box')), 'box.checked = true'],
];

for (const [condition, change] of CONDITIONS) {
  test(`${JSON.stringify(condition)} holds only after ${change}`, async () => {
    await open(PAGE);
    await assertFails('expectation_failed', 'expect', { ...condition, timeoutMs: 60 });
    await js(`setTimeout(() => { ${change} }, 30)`);
    assert.equal(typeof (await call('wait_for', { ...condition, timeoutMs: 5000 })).durationMs, 'number');
    await call('expect', condition);
  });
}

test('a wait hears of a change, and does not have to poll for it', async () => {
  // The look that finds nothing is made slow, which puts the next poll a second away.
  await open('<p id=p></p>');
  await js(`setTimeout(() => { for (const end = Date.now() + 400; Date.now() < end; );
    setTimeout(() => { p.textContent = 'Done'; setTimeout(() => p.remove(), 400) }, 200) })`);
  assert.equal((await call('wait_for', { element: 'text=Done', timeoutMs: 5000 })).element.text, 'Done');
});

test('a wait survives navigation, also to another site', async () => {
  site.page('<h1>Arrived</h1>', '/arrived');
  await open('<p>Leaving</p>');
  await js(`setTimeout(() => (location = '${site.other}/arrived?ms=100'), 50)`);
  assert.equal((await call('wait_for', { element: 'role=heading' })).element.text, 'Arrived');
});

test('a wait sees into frames and shadow roots that come later', async () => {
  site.page('<p>Framed</p>', '/framed');
  await open('<div id=host></div>');
  await js(`setTimeout(() => {
    host.attachShadow({ mode: 'closed' }).innerHTML = '<p>Shadowed</p><iframe src="${site.other}/framed"></iframe>';
  }, 50)`);
  await call('wait_for', { ...is('all_of', is('has_text', 'Shadowed'), is('has_text', 'Framed')), timeoutMs: 5000 });
});

test('a failure says what was there instead', async () => {
  await open(PAGE);
  await js(`field.value = 'seven'`);
  const reasons = [
    [is('has_value', 'Field', '42'), /"seven"/],
    [is('has_text', '#note', 'Saved'), /"Working"/],
    [is('count', 'role=listitem', 3), /matches 1/],
    [is('url_contains', '/cart'), /URL is http/],
    [is('title_contains', 'Done'), /"Start"/],
    [{ element: 'Feild' }, /textbox "Field"/],
  ];
  for (const [condition, instead] of reasons) {
    const { message, hint } = await assertFails('timeout', 'wait_for', { ...condition, timeoutMs: 100 });
    assert.match(`${message} ${hint}`, instead);
  }
});

test('the network is idle once requests end, whatever streams stay open', async () => {
  site.page(
    (_, response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n'),
    '/feed',
  );
  await open(`<script>new EventSource('/feed')</script>`);
  await js(`void fetch('/reply?ms=700').then(() => hit('answered'))`);
  await call('wait_for', { ...is('network_idle'), timeoutMs: 5000 });
  assert.deepEqual(await js('log'), ['answered']);
});

test('a wait answers briefly on a large page', async () => {
  await open(`${'<p><a href=/x>Some link</a> and its text</p>'.repeat(3000)}<p>End</p>`);
  assert.ok(JSON.stringify(await call('wait_for', is('has_text', 'End'))).length < 500);
  assert.ok(JSON.stringify(await call('wait', { seconds: 0 })).length < 500);
});

test('a malformed condition fails at once', async () => {
  await open(PAGE);
  for (const condition of [{}, is('count', 'Box'), is('url_matches', '('), is('exists', "text='a")]) {
    await assertFails('invalid_params', 'wait_for', condition);
  }
  await assertFails('script', 'wait_for', is('js', '1 +'));
});
