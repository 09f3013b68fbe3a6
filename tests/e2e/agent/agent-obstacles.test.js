// What gets in a run's way and needs no person: overlays, JavaScript dialogs and new tabs.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  assertEnding,
  clickButton,
  DONE,
  clickLink,
  GIVE_UP,
  ONE_PLAN,
  renderAppendButton,
  hasText,
  startAgentFixture,
} from '../../fixtures/support/agent.js';
import { createPredicate, createPlan, createStep } from '../../fixtures/support/model-server.js';

const { site, start } = await startAgentFixture();

const closing = (name) => `<button onclick="hit('${name}'); box.close()">${name}</button>`;
const nagging = (
  name,
) => `<button onclick="this.after('Added'); box.showModal()">Add</button>${renderAppendButton('Checkout', 'Paid')}
  <dialog id=box aria-label=Newsletter>Join our newsletter ${closing('Subscribe')}${closing(name)}</dialog>`;
const ADD = clickButton('Add', hasText('Added'));

describe('overlays', () => {
  test('one that a click brings up is closed, with no model call', async (t) => {
    const { run, client } = await start(t);
    assertEnding(
      await run(nagging('No thanks'), [createPlan([ADD, clickButton('Checkout', hasText('Paid'))])], ONE_PLAN),
      'done',
    );
    assert.deepEqual(await client.js('log'), ['No thanks', 'Checkout']);
  });

  test('one that covers the element from the start is closed', async (t) => {
    const { run, client } = await start(t);
    const banner = `<div style="position:fixed;inset:0;background:#fff8">We use cookies
      <button onclick="hit('Reject'); this.parentNode.remove()">Reject all</button></div>`;
    assertEnding(await run(renderAppendButton('Add', 'Added') + banner, [createPlan([ADD])], ONE_PLAN), 'done');
    assert.deepEqual(await client.js('log'), ['Reject', 'Add']);
  });

  test('so is a modal dialog that is open from the start', async (t) => {
    const { run, client } = await start(t);
    const page = `${nagging('No thanks')}<script>box.showModal()</script>`;
    assertEnding(await run(page, [createPlan([clickButton('Checkout', hasText('Paid'))])], ONE_PLAN), 'done');
    assert.deepEqual(await client.js('log'), ['No thanks', 'Checkout']);
  });

  test('that can be turned off', async (t) => {
    const { run, client } = await start(t);
    assertEnding(await run(nagging('No thanks'), [createPlan([ADD])], { dismissOverlays: false }), 'done');
    assert.deepEqual(await client.js('[log, box.open]'), [[], true]);
  });

  test('the phrases can be set', async (t) => {
    const { run, client } = await start(t);
    assertEnding(await run(nagging('Ei kiitos'), [createPlan([ADD])], { dismissPhrases: ['Ei kiitos'] }), 'done');
    assert.deepEqual(await client.js('log'), ['Ei kiitos']);
  });
});

describe('a dialog that the step meant to open stays', () => {
  const PAGE = `<button onclick="location.hash = 'asking'; box.showModal()">Delete</button>
    <dialog id=box aria-label=Confirm><h2>Are you sure?</h2>${renderAppendButton('Details', 'Three files')}${renderAppendButton('Yes', 'Deleted')}${closing('Close')}</dialog>`;
  const YES = clickButton('Yes', hasText('Deleted'));
  const PLANS = {
    'when its text is the proof': [
      [createPlan([clickButton('Delete', hasText('Are you sure?'))]), createPlan([YES]), DONE],
      'stepwise',
    ],
    'when it is itself the proof': [
      [createPlan([clickButton('Delete', createPredicate('exists', 'role=dialog'))]), createPlan([YES]), DONE],
      'stepwise',
    ],
    'when the next step is in it': [
      [createPlan([clickButton('Delete', createPredicate('url_contains', '#asking')), YES])],
      'upfront',
    ],
  };
  for (const [name, [responses, planning]] of Object.entries(PLANS)) {
    test(name, async (t) => {
      const { run, client } = await start(t);
      assertEnding(await run(PAGE, responses, { planning, ...ONE_PLAN }), 'done');
      assert.equal(await client.js('log[0]'), 'Yes');
    });
  }

  test('through a click inside it whose proof is elsewhere', async (t) => {
    const { run, client } = await start(t);
    const responses = [
      createPlan([clickButton('Delete', hasText('Are you sure?'))]),
      createPlan([clickButton('Details', hasText('Three files'))]),
      DONE,
    ];
    assertEnding(await run(PAGE, responses, { planning: 'stepwise' }), 'done');
    assert.deepEqual(await client.js('[log, box.open]'), [['Details'], true]);
  });
});

describe('JavaScript dialogs', () => {
  const asking = (script) => `<h1>Files</h1><button onclick="${script}">Delete</button>`;
  const CONFIRM = asking("this.after(confirm('Delete all?') ? 'Deleted' : 'Kept')");
  const DELETE = clickButton('Delete', hasText('Deleted'));

  test('an alert is accepted, and the step is then proven', async (t) => {
    const { run } = await start(t);
    assertEnding(await run(asking("alert('Going'); this.after('Deleted')"), [createPlan([DELETE])], ONE_PLAN), 'done');
  });

  test('the planner hears what an alert said', async (t) => {
    const { run, model } = await start(t);
    await run(asking("alert('The disk is locked')"), [createPlan([DELETE]), GIVE_UP]);
    assert.match(model.requests[1].prompt, /The disk is locked/);
  });

  test('a confirmation that the plan foresaw is accepted, and both steps are proven', async (t) => {
    const { run } = await start(t);
    const result = await run(CONFIRM, [createPlan([DELETE, createStep('accept_dialog')])], ONE_PLAN);
    assertEnding(result, 'done');
    assert.deepEqual(
      result.steps.map(({ verified }) => verified),
      [true, true, true],
    );
  });

  for (const success of [undefined, [hasText('Deleted')]]) {
    test(`one that it did not foresee is put to the planner, ${success ? 'with' : 'without'} criteria`, async (t) => {
      const { run, model } = await start(t);
      assertEnding(
        await run(CONFIRM, [createPlan([DELETE]), createPlan([createStep('accept_dialog')])], { success }),
        'done',
      );
      assert.match(model.requests[1].prompt, /Delete all\?/);
    });
  }

  test('dismissing one does not prove the click that opened it', async (t) => {
    const { run, client } = await start(t);
    const result = await run(CONFIRM, [createPlan([DELETE, createStep('dismiss_dialog')])], ONE_PLAN);
    assert.equal(result.steps[1].verified, false);
    assert.match(await client.js('document.body.innerText'), /Kept/);
  });

  test('a prompt gets its text', async (t) => {
    const { run } = await start(t);
    const steps = [clickButton('Delete', hasText('Because: old')), createStep('accept_dialog', '', { value: 'old' })];
    assertEnding(await run(asking("this.after('Because: ' + prompt('Why?'))"), [createPlan(steps)], ONE_PLAN), 'done');
  });
});

describe('new tabs', () => {
  // A tab may still be opening or closing when the click has been answered.
  const LONG_VERIFY_TIMEOUT = { ...ONE_PLAN, verifyTimeoutMs: 5000 };
  const terms = site.page(`<h1>The terms in full</h1>${renderAppendButton('Agree', 'Agreed')}`);
  const PAGE = `<a target=_blank href="${terms}">Terms</a>`;
  const STEPS = [clickLink('Terms', hasText('The terms in full')), clickButton('Agree', hasText('Agreed'))];

  test('the run goes on in a tab that a step opened', async (t) => {
    const { run, client } = await start(t);
    const result = await run(PAGE, [createPlan(STEPS)], { success: [hasText('Agreed')], ...LONG_VERIFY_TIMEOUT });
    assertEnding(result, 'done');
    assert.deepEqual([result.url, (await client.tabs()).length], [terms, 2]);
  });

  test('also when the run was given its tab', async (t) => {
    const { run, client } = await start(t);
    await client.open(site.page(PAGE));
    const [{ targetId }] = await client.tabs();
    await client.call('new_tab');
    assertEnding(await run(undefined, [createPlan(STEPS)], { targetId, ...LONG_VERIFY_TIMEOUT }), 'done');
  });

  test('it returns from a popup that closes itself', async (t) => {
    const { run } = await start(t);
    const popup = site.page(
      `<h1>Allow access?</h1><button onclick="opener.document.body.append('Linked'); window.close()">Allow</button>`,
    );
    const steps = [clickButton('Link', hasText('Allow access?')), clickButton('Allow', hasText('Linked'))];
    assertEnding(
      await run(`<button onclick="window.open('${popup}')">Link</button>`, [createPlan(steps)], LONG_VERIFY_TIMEOUT),
      'done',
    );
  });

  test('an advertisement that opens beside the effect does not take the run away', async (t) => {
    const { run } = await start(t);
    const url = site.page(
      `<button onclick="window.open('${site.page('<p>Buy pills')}'); this.after('Added')">Add</button>`,
    );
    const result = await run(url, [createPlan([ADD])], LONG_VERIFY_TIMEOUT);
    assertEnding(result, 'done');
    assert.equal(result.url, url);
  });
});
