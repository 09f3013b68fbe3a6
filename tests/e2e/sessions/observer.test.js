// An editor watches a session: what it hears, and that the session's agent cannot tell.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs } from '../../fixtures/support/callers.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site, call } = await startFixture();

const observe = (t, session) => connectAs(t, tabd, { observer: true }, session);
const sessionNames = async () => (await call('session_list')).sessions.map(({ session }) => session);

const NAVIGATION = `<nav>${Array.from({ length: 12 }, (_, at) => `<a href="#${at}">Section ${at}</a>`).join(' ')}</nav>`;
const SECOND = site.page(`<title>Second</title>${NAVIGATION}<h1>Second</h1><button>Stay</button>`);
const THIRD = site.page(`<title>Third</title>${NAVIGATION}<h1>Third</h1><a href="${SECOND}">Back</a>`);
const FIRST = site.page(`<title>First</title>${NAVIGATION}<h1>Orders</h1><input aria-label=Search>
  <button onclick="out.innerHTML = '<p role=alert>Saved</p><button>Undo</button>'; console.error('no total')">Save</button>
  <button id=pay>Pay $10</button> <button onclick="confirm('Sure?')">Delete</button> <a href="${SECOND}">Next</a>
  <div id=out></div>${'<p><a href=#>Row</a></p>'.repeat(90)}<button id=last>Last</button>`);

/** Looks that an editor can take. Those that a page's state refuses must leave no trace either. */
async function lookAtEverything(observer) {
  const looks = [
    ['snapshot', { all: true }],
    ['snapshot'],
    ['query', { query: 'role=button|link' }],
    ['find', { query: 'role=heading' }],
    ['read'],
    ['console'],
    ['network'],
    ['page_info'],
    ['list_tabs'],
    ['current_tab'],
    ['status'],
    ['find_barrier'],
    ['inspect', { element: 'role=button|link nth=-1' }],
    ['identify', { element: 'role=button|link nth=-1' }],
    ['screenshot', { element: 'role=button|link nth=-1', timeoutMs: 3000 }],
    ['screenshot', { annotate: true, timeoutMs: 3000 }],
    ['highlight', { element: 'role=button|link nth=-1' }],
  ];
  const responses = [];
  for (const [method, params] of looks) responses.push(await observer.call(method, params).catch((error) => error));
  const refused = responses.filter(({ data }) => data?.kind && data.kind !== 'dialog_open');
  assert.deepEqual(refused, []);
}

/** An agent's job, with `between` run after each step and each thing that the page does by itself. */
async function transcript(agent, between) {
  const responses = [];
  async function step(method, params) {
    const response = await agent
      .call(method, params)
      .catch((error) => ({ text: `${error.message}\n${error.data.hint}` }));
    responses.push(`${method}: ${response.text}`);
    await between();
    return response;
  }
  // The page acts when its server says so, which involves no call to tabd.
  async function pageDoes(script) {
    const { promise: held, resolve: release } = Promise.withResolvers();
    site.page((_, response) => held.then(() => response.end(script)), '/order');
    await agent.js(`void fetch('/order').then((answer) => answer.text()).then(eval)`);
    const received = agent.events.length;
    release();
    await waitUntil('the page has acted', () => agent.events.length > received);
    await between();
  }

  await agent.call('session_new', { isolated: true });
  await agent.call('subscribe', { events: ['console', 'navigation'] });
  const { elements } = await step('navigate', { url: FIRST });
  await step('click', { element: 'Save' });
  await pageDoes(`pay.textContent = 'Pay $1000'; out.innerHTML = '<p role=alert>Sold out</p>';
    setTimeout(console.error, 200, 'late')`);
  await step('click', { element: elements.find(({ text }) => text === 'Pay $10').id });
  await step('console');
  await step('fill', { element: 'Search', text: 'lamp' });
  await step('snapshot');
  await step('find', { query: '#last' });
  await step('execute_js', { expression: 'scrollY' });
  await step('click', { element: 'Delete' });
  await step('handle_dialog', { action: 'dismiss' });
  await step('click', { element: 'Next' });
  await pageDoes(`location = '${THIRD}'`);
  await step('wait_for', { element: 'Back' });
  await step('click', { element: 'Back' });
  return responses.map((text) => text.replace(/\b\d+ ms\b/g, 'N ms'));
}

test("an observer's looks leave every answer to the agent as it would have been", async (t) => {
  const alone = await transcript(await connectAs(t, tabd), () => {});
  for (const expected of [/note: .*late/, /Pay \$1000/, /note: the page loaded/, /Sure\?/])
    assert.match(alone.join('\n'), expected);

  const agent = await connectAs(t, tabd);
  const observer = await observe(t, agent.session);
  let cast;
  const watched = await transcript(agent, async () => {
    cast ??= await observer.call('screencast');
    await lookAtEverything(observer);
  });
  assert.deepEqual(watched, alone);
  assert.doesNotMatch(observer.received, /"notices"/);
});

test('an observer has ids of its own, which it can act on', async (t) => {
  const agent = await connectAs(t, tabd);
  await agent.open(site.page('<button onclick="hit(1)">One</button><button onclick="hit(2)">Two</button>'));
  const observer = await observe(t, agent.session);
  const { element } = await observer.call('find', { query: 'Two' });
  assert.equal(element.id, 1);
  await observer.call('click', { element: 1 });
  await agent.call('click', { element: 1 });
  assert.deepEqual(await agent.js('log'), [2, 1]);
});

test("an observer's choice of tab is its own, and the list marks the agent's", async (t) => {
  const agent = await connectAs(t, tabd);
  const first = await agent.open(SECOND);
  const second = await agent.call('new_tab', { url: THIRD });
  const observer = await observe(t, agent.session);
  await observer.call('switch_tab', { targetId: first.targetId });
  assert.deepEqual([await observer.js('document.title'), await agent.js('document.title')], ['Second', 'Third']);
  assert.equal((await observer.tabs()).find(({ current }) => current).targetId, second.targetId);
});

test('what a person does through an observer is told to the agent', async (t) => {
  const agent = await connectAs(t, tabd);
  await agent.open(FIRST);
  const observer = await observe(t, agent.session);
  await observer.open(SECOND);
  assert.match((await agent.call('find', { query: 'Stay' })).text, /^note: the page loaded/);
  await observer.call('close_tab');
  assert.match((await agent.call('list_tabs')).text, /^note: a person closed/);
});

test('a look opens no session and no tab', async (t) => {
  const observer = await observe(t, 'unborn');
  for (const method of ['list_tabs', 'snapshot', 'console', 'screencast']) await observer.call(method).catch(() => {});
  assert.ok(!(await sessionNames()).includes('unborn'));
  const agent = await connectAs(t, tabd, {}, 'unborn');
  await agent.call('session_new');
  await assert.rejects(observer.call('snapshot'));
  assert.deepEqual(await agent.tabs(), []);
});

test('events tell of sessions, tabs, titles, steps and recordings', async (t) => {
  const observer = await observe(t, 'editor');
  await observer.call('subscribe', { allSessions: true });
  const agent = await connectAs(t, tabd);
  const received = (kind) =>
    observer.events.filter(({ event, session }) => event === kind && session === agent.session);
  const { targetId } = await agent.open(site.page('<title>Old</title><input type=password aria-label=Password>'));
  await agent.call('snapshot');
  await agent.call('fill', { element: 'Password', text: 'hunter2-Secret' });
  await agent.assertFails('not_found', 'click', { element: 'Nothing', timeoutMs: 500 });
  await agent.call('record_start');
  await agent.call('close_tab');
  await agent.call('session_close');
  await waitUntil('the end is told', () => received('session').at(-1).data.change === 'closed');

  const changes = (kind) => [...new Set(received(kind).map(({ data }) => data.change))];
  assert.deepEqual(changes('session'), ['opened', 'recording', 'closed']);
  assert.deepEqual(changes('tab').sort(), ['closed', 'current', 'opened', 'title']);
  const steps = received('step').slice(0, 3);
  assert.deepEqual(
    steps.map((step) => [step.data.method, step.data.ok, step.targetId]),
    [
      ['navigate', true, targetId],
      ['fill', true, targetId],
      ['click', false, targetId],
    ],
  );
  assert.match(steps[1].data.text, /^filled \[\d+\] .*"Password"/);
  assert.ok(steps[2].data.durationMs > 100);
  assert.doesNotMatch(observer.received, /hunter2/);
});

test('a title that the page changes is told', async (t) => {
  const agent = await connectAs(t, tabd);
  await agent.open(SECOND, { waitUntil: 'networkidle' });
  const observer = await observe(t, agent.session);
  await observer.call('subscribe', { events: ['tab'] });
  await agent.js(`void (document.title = 'New')`);
  await waitUntil('the title is told', () => observer.events.some(({ data }) => data.change === 'title'), 5000);
  assert.equal((await observer.tabs())[0].title, 'New');
});

test('a dialog is told when it opens and when it closes', async (t) => {
  const agent = await connectAs(t, tabd);
  await agent.open(FIRST);
  const observer = await observe(t, agent.session);
  await observer.call('subscribe', { events: ['dialog'] });
  await agent.call('click', { element: 'Delete' });
  await agent.call('handle_dialog', { action: 'accept' });
  await observer.call('status');
  assert.equal(observer.events.length, 2);
  assert.equal(observer.events[0].data.message, 'Sure?');
  assert.notDeepEqual(observer.events[1].data, observer.events[0].data);
});

test('an ephemeral caller takes with it the sessions that it created, and no others', async (t) => {
  const owner = await connectAs(t, tabd);
  await owner.open(SECOND);
  const visitor = await connectAs(t, tabd, { ephemeral: true, joins: 'joined' });
  const { targetId } = await visitor.open(SECOND);
  await visitor.call('session_new', { session: 'made', isolated: true });
  for (const session of ['joined', owner.session]) await visitor.open(THIRD, { session });
  visitor.socket.destroy();
  await waitUntil(
    'its sessions end',
    async () => !(await sessionNames()).some((name) => ['made', visitor.session].includes(name)),
  );
  await waitUntil('its tab closes', async () => {
    const { text } = await owner.call('cdp', { method: 'Target.getTargets' });
    return !text.includes(targetId);
  });
  for (const session of ['joined', owner.session]) assert.equal(await owner.js('document.title', { session }), 'Third');
});
