// Every error says whether input reached the page, and nothing retries, heals or replans after it did.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  assertEnding,
  clickButton,
  GIVE_UP,
  ONE_PLAN,
  renderAppendButton,
  hasText,
  startAgentFixture,
} from '../../fixtures/support/agent.js';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { createEndpoint } from '../../fixtures/support/endpoints.js';
import { createPlan, createStep } from '../../fixtures/support/model-server.js';
import { createDeferredEndpoint } from '../../fixtures/support/servers.js';

const { tabd, site, start } = await startAgentFixture();

const createEmptyCombobox = (script) => `<div role=combobox aria-label=Size tabindex=0 aria-controls=sizes
  aria-expanded=false onclick="${script}">Choose</div><ul id=sizes role=listbox hidden></ul>`;

const ACTIONS = [
  ['click', '<button id=target onclick="{handler}">Go</button>', {}],
  ['fill', '<input id=target oninput="{handler}">', { text: 'Ada' }],
  ['fill', '<input id=target type=date oninput="{handler}">', { text: '2027-03-09' }, 'of a date'],
  ['type', '<input id=target oninput="{handler}">', { text: 'A' }],
  ['select', '<select id=target onchange="{handler}"><option>S<option>M</select>', { options: ['M'] }],
  ['check', '<input id=target type=checkbox onchange="{handler}">', {}],
  ['press_key', '<input id=target onkeydown="{handler}">', { key: 'Enter' }],
];

for (const [method, html, params, variant] of ACTIONS) {
  const name = variant ? `${method} ${variant}` : method;
  test(`${name} sets inputDispatched when its handler blocks, and not when the element is missing`, async (t) => {
    const client = await connectAs(t, tabd);
    const held = createDeferredEndpoint(site);
    const handler = `const xhr = new XMLHttpRequest(); xhr.open('POST', '${held.url}', false); xhr.send()`;
    await client.open(site.page(html.replace('{handler}', handler)));
    const missing = await client.assertFails('not_found', method, { element: '#missing', ...params, timeoutMs: 500 });
    assert.equal(missing.inputDispatched, false);

    const outcome = await client.call(method, { element: '#target', ...params, timeoutMs: 1200 }).catch((e) => e);
    held.release('');
    assert.equal(outcome.data?.inputDispatched, true, outcome.message ?? outcome.text);
    assert.match(outcome.message, /may have had its effect/);
    assert.equal(site.requests.filter(({ url }) => url === held.url).length, 1);
  });
}

test('an error that follows earlier input of the same call sets inputDispatched', async (t) => {
  const client = await connectAs(t, tabd);
  await client.open(site.page('<input id=first>'));
  const [present, missing] = ['#first', '#missing'].map((element) => ({ element, value: 'Ada' }));
  const before = await client.assertFails('not_found', 'fill_form', { fields: [missing, present], timeoutMs: 1000 });
  assert.deepEqual([before.inputDispatched, await client.js('first.value')], [false, '']);
  const after = await client.assertFails('not_found', 'fill_form', { fields: [present, missing], timeoutMs: 1500 });
  assert.deepEqual([after.inputDispatched, await client.js('first.value')], [true, 'Ada']);
});

test('a batch stops at a failure, and its error covers the input of earlier calls', async (t) => {
  const client = await connectAs(t, tabd);
  await client.open(site.page(`<button onclick="hit('pay')">Pay</button>`));
  const pay = { method: 'browser_click', params: { element: 'Pay' } };
  const missing = { method: 'browser_click', params: { element: '#missing', timeoutMs: 300 } };
  assert.equal((await client.assertFails('not_found', 'batch', { calls: [missing, pay] })).inputDispatched, false);
  assert.equal((await client.assertFails('not_found', 'batch', { calls: [pay, missing, pay] })).inputDispatched, true);
  assert.deepEqual(await client.js('log'), ['pay']);
});

test('a batch stops after an agent run that failed, and continues after one that succeeded', async (t) => {
  const { client, model } = await start(t);
  await client.open(site.page(`<button onclick="hit('pay')">Pay</button>${renderAppendButton('Apply', 'Applied')}`));
  const calls = [
    { method: 'browser_run_agent', params: { goal: 'Apply the coupon', model: model.spec, ...ONE_PLAN } },
    { method: 'browser_click', params: { element: 'Pay' } },
  ];
  model.script(GIVE_UP);
  await client.assertFails('expectation_failed', 'batch', { calls });
  assert.deepEqual(await client.js('log'), []);
  model.script(createPlan([clickButton('Apply', hasText('Applied'))]));
  await client.call('batch', { calls });
  assert.deepEqual(await client.js('log'), ['Apply', 'pay']);
});

test('the agent does not repeat a submitting step that failed after it sent input', async (t) => {
  const { run } = await start(t);
  const endpoint = createEndpoint(site);
  const choose = createStep('select', 'role=combobox', { value: 'Large', submits: true, verify: [hasText('Large')] });
  const result = await run(createEmptyCombobox(endpoint.postScript), [createPlan([choose])], ONE_PLAN);
  assert.equal(result.success, false, result.text);
  assert.equal(endpoint.countRequests(), 1);
});

test('the agent replans after a step that sent no input', async (t) => {
  const { run } = await start(t);
  const endpoint = createEndpoint(site);
  const page = `<button id=pay onclick="${endpoint.postScript}; document.body.append('Paid')">Pay</button>`;
  const pay = createPlan([createStep('click', 'css=#pay', { submits: true, verify: [hasText('Paid')] })]);
  const unreachable = createPlan([createStep('wait', '', { verify: [hasText('Absent')] })]);
  assertEnding(await run(page, [unreachable, pay]), 'done');
  assert.equal(endpoint.countRequests(), 1);
});

test('healing repairs a step that sent no input, and never one that did', async (t) => {
  const client = await connectAs(t, tabd);
  const path = join(await createTempDirectory(t), 'form.task.yaml');
  const endpoint = createEndpoint(site);
  const serveForm = (submitName) =>
    site.page(
      `<label>Name <input oninput="${endpoint.postScript}"></label><button id=save>${submitName}</button>`,
      '/healing',
    );
  await client.call('record_start');
  await client.open(serveForm('Save'));
  await client.call('fill_form', { fields: [{ element: 'Name', value: 'Ada' }], submit: 'Save' });
  await client.call('record_stop', { path });
  const requestsPerRun = endpoint.countRequests();
  assert.ok(requestsPerRun > 0);

  serveForm('Save changes');
  await client.call('run_task', { paths: [path] }).catch((error) => assert.ok(error.data.tasks, error.message));
  assert.equal(endpoint.countRequests(), 2 * requestsPerRun, await readFile(path, 'utf8'));

  await client.call('record_start');
  await client.open(serveForm('Save'));
  await client.call('click', { element: 'Save' });
  await client.call('record_stop', { path });
  serveForm('Save changes');
  const { tasks } = await client.call('run_task', { paths: [path] });
  assert.equal(tasks[0].repairs.length, 1);
});
