// Planning and verification.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  assertEnding,
  buildButtonQuery,
  clickButton,
  DONE,
  fillField,
  clickLink,
  GIVE_UP,
  navigateTo,
  ONE_PLAN,
  renderAppendButton,
  hasText,
  startAgentFixture,
  waitFor,
} from '../../fixtures/support/agent.js';
import {
  createAnswer,
  createPredicate,
  createPlan,
  PROVIDERS,
  createStep,
  USAGE,
} from '../../fixtures/support/model-server.js';

const { site, start } = await startAgentFixture();

const GREETER = `<h1>Greeter</h1><label>Name <input id=who></label>
  <button onclick="hit('greet'); out.textContent = 'Hello, ' + who.value">Greet</button><p id=out></p>`;
const GREET = [fillField('Name', 'Ada'), clickButton('Greet', hasText('Hello, Ada'))];
const success = [hasText('Hello, Ada')];
const MISS = createPlan([clickButton('Absent', hasText('Never'))]);
/** With no control on the page, a missing element costs no call to the executor. */
const BARE = '<p>Nothing here';

for (const provider of PROVIDERS) {
  test(`${provider}: a plan whose queries all resolve costs one model call`, async (t) => {
    const { run, model, client } = await start(t, { provider });
    const result = await run(GREETER, [createPlan(GREET)], { goal: 'Greet Ada', id: 'greeting', success });
    assertEnding(result, 'done');
    assert.deepEqual(
      [result.id, result.verified, result.fallbackUsed, result.replans, result.modelCalls],
      ['greeting', true, false, 0, 1],
    );
    assert.deepEqual(result.tokensUsed, { ...USAGE, total: USAGE.input + USAGE.output });
    assert.deepEqual(
      result.steps.slice(1).map(({ method, chosenBy, ok, verified }) => [method, chosenBy, ok, verified]),
      [
        ['fill', 'query', true, true],
        ['click', 'query', true, true],
      ],
    );
    assert.deepEqual(await client.js('log'), ['greet']);
    assert.match(model.requests[0].prompt, /button "Greet"[^]*Hello, Ada[^]*Greet Ada/);
    assert.deepEqual(model.refusedSchemas, []);
  });

  test(`${provider}: a goal that asks something costs one call more`, async (t) => {
    const { run, model } = await start(t, { provider });
    const result = await run(GREETER, [createPlan(GREET, { question: true }), createAnswer('It says hello.')]);
    assertEnding(result, 'done');
    assert.deepEqual([result.answer, result.modelCalls], ['It says hello.', 2]);
    assert.match(model.requests[1].prompt, /Hello, Ada/);
    assert.deepEqual(model.refusedSchemas, []);
  });

  test(`${provider}: after two replans, stepwise planning takes over`, async (t) => {
    const { run, model } = await start(t, { provider });
    const responses = [
      MISS,
      MISS,
      MISS,
      ...[navigateTo(site.page(GREETER)), ...GREET].map((each) => createPlan([each])),
    ];
    const result = await run(BARE, responses, { success });
    assertEnding(result, 'done');
    assert.deepEqual([result.replans, result.fallbackUsed], [2, true]);
    assert.deepEqual(
      model.requests.map(({ system }) => /one step at a time/.test(system)),
      [false, false, false, true, true, true],
    );
    assert.match(model.requests[1].prompt, /click Absent: failed/);
  });
}

test('a plan can use each kind of action', async (t) => {
  const { run, client } = await start(t);
  const page = `<label>Size <select id=size><option>S<option>M</select></label>
    <label><input type=checkbox id=wrap>Wrap</label><label><input type=checkbox id=news checked>News</label>
    <button onmouseenter="tip.hidden = false">Help</button><p id=tip hidden>A tip</p>
    <input aria-label=Note onkeydown="if (event.key === 'Escape') this.after('Escaped')"><div style="height:3000px"></div>`;
  const steps = [
    navigateTo(site.page('<h1>Elsewhere</h1>')),
    createStep('back'),
    createStep('select', "role=combobox text='Size'", { value: 'M' }),
    createStep('check', "role=checkbox text='Wrap'"),
    createStep('uncheck', "role=checkbox text='News'"),
    createStep('hover', buildButtonQuery('Help'), { verify: [hasText('A tip')] }),
    createStep('press', "role=textbox text='Note'", { value: 'Escape', verify: [hasText('Escaped')] }),
    createStep('scroll', '', { value: 'down' }),
  ];
  assertEnding(await run(page, [createPlan(steps)], ONE_PLAN), 'done');
  assert.deepEqual(await client.js('[size.value, wrap.checked, news.checked, scrollY > 0]'), ['M', true, false, true]);
});

test('each category steers the planner in its own way', async (t) => {
  const { run, model } = await start(t);
  const categories = [undefined, 'navigation', 'search', 'extraction', 'form', 'transaction'];
  for (const category of categories) assertEnding(await run(BARE, [GIVE_UP], { category }), 'gave_up');
  assert.equal(new Set(model.requests.map(({ system }) => system)).size, categories.length);
});

test('a task that makes no sense is refused before any model call', async (t) => {
  const { client, model } = await start(t);
  const mistakes = [
    { goal: ' ' },
    { success: [createPredicate('has_text')] },
    { success: [createPredicate('exists', "role=button text='")] },
    { schema: { type: 'thing' } },
    { snapshotStep: 0 },
    { captcha: 'command' },
  ];
  for (const params of mistakes)
    await client.assertFails('invalid_params', 'run_agent', { goal: 'Go', model: model.spec, ...params });
});

describe('success', () => {
  test('with no criteria, the result is not verified', async (t) => {
    const { run } = await start(t);
    const result = await run(GREETER, [createPlan(GREET)]);
    assertEnding(result, 'done');
    assert.equal(result.verified, false);
    assert.match(result.text, /unverified/);
  });

  test('proven steps do not make up for criteria that fail', async (t) => {
    const { run, model } = await start(t);
    const result = await run(GREETER, [createPlan(GREET), DONE], {
      success: [...success, hasText('Goodbye')],
      maxReplans: 1,
      fallback: false,
    });
    assertEnding(result, 'criteria_unmet');
    assert.equal(result.verified, false);
    assert.match(model.requests[1].prompt, /criteria do not hold/);
  });

  test('criteria that hold end the run, although a step went unproven', async (t) => {
    const { run } = await start(t);
    assertEnding(
      await run(GREETER, [createPlan([GREET[0], clickButton('Greet', hasText('Welcome'))])], { success }),
      'done',
    );
  });

  test("the caller's criteria may be JavaScript", async (t) => {
    const { run } = await start(t);
    assertEnding(
      await run(GREETER, [createPlan(GREET)], { success: [createPredicate('js', "log[0] === 'greet'")], ...ONE_PLAN }),
      'done',
    );
  });

  const failing = (status) => `${site.url}/reply?status=${status}&body=Sorry`;
  const GONE = createPredicate('not_exists', "role=link text='Orders'");
  const UNEARNED = {
    'the planner says "done" on the starting page': [BARE, [DONE]],
    'the planner says "done" after a recovery': [
      `<a href="${site.page(BARE)}">Orders</a>`,
      [createPlan([clickLink('Orders', hasText('Never'))]), DONE],
    ],
    'the plan only waits for what is there already': [BARE, [createPlan([waitFor(hasText('Nothing here'))])]],
    'the last step led to a server error': [
      `<a href="${failing(500)}">Orders</a>`,
      [createPlan([clickLink('Orders', GONE)])],
    ],
    'the last step opened a missing page': [BARE, [createPlan([navigateTo(failing(404))])]],
  };
  for (const [name, [page, responses]] of Object.entries(UNEARNED)) {
    test(`there is none when ${name}`, async (t) => {
      const { run } = await start(t);
      const result = await run(page, responses, { maxReplans: responses.length - 1, fallback: false });
      assert.equal(result.success, false, result.text);
    });
  }
});

describe('proof', () => {
  test('a step whose predicates are all true already is not made', async (t) => {
    const { run, client } = await start(t);
    const result = await run(GREETER, [createPlan([clickButton('Greet', hasText('Greeter'))])], ONE_PLAN);
    assertEnding(result, 'step_failed');
    assert.match(result.answer, /true already/);
    assert.deepEqual(await client.js('log'), []);
  });

  test('a predicate that was true does not stand in for one that stays false', async (t) => {
    const { run } = await start(t);
    const result = await run(
      GREETER,
      [createPlan([clickButton('Greet', hasText('Greeter'), hasText('Never')), ...GREET])],
      ONE_PLAN,
    );
    assertEnding(result, 'step_failed');
    assert.deepEqual(
      result.steps.slice(1).map(({ ok, verified }) => [ok, verified]),
      [[false, false]],
    );
  });

  const JS = createPredicate('js', "hit('ran') || true");
  const REFUSED = {
    'a JavaScript predicate': [clickButton('Greet', JS), /JavaScript/],
    'JavaScript inside another predicate': [
      clickButton('Greet', createPredicate('any_of', createPredicate('all_of', JS))),
      /JavaScript/,
    ],
    'a click with no predicate': [clickButton('Greet'), /needs a predicate/],
    'an action that runs code': [createStep('execute_js', '', { value: "hit('ran')" }), /must be one of/],
  };
  for (const [name, [bad, complaint]] of Object.entries(REFUSED)) {
    test(`a plan with ${name} is sent back whole`, async (t) => {
      const { run, model, client } = await start(t);
      assertEnding(await run(GREETER, [createPlan([...GREET, bad]), GIVE_UP]), 'gave_up');
      assert.match(model.requests[1].messages.at(-1).text, complaint);
      assert.deepEqual(await client.js('log'), []);
    });
  }

  test('verification has a timeout and a number of attempts, and the action is made once', async (t) => {
    const { run, client } = await start(t);
    const result = await run(GREETER, [createPlan([clickButton('Greet', hasText('Never'))])], {
      ...ONE_PLAN,
      verifyTimeoutMs: 200,
      verifyAttempts: 3,
    });
    assertEnding(result, 'step_failed');
    assert.ok(result.durationMs >= 3 * 200, `${result.durationMs} ms`);
    assert.deepEqual(await client.js('log'), ['greet']);
  });

  test('an effect that comes late is waited for', async (t) => {
    const { run } = await start(t);
    const page = `<button onclick="new Worker('data:,setTimeout(() => postMessage(0), 600)').onmessage = () => this.after('Ready')">Start</button>`;
    assertEnding(
      await run(page, [createPlan([clickButton('Start', hasText('Ready'))])], { ...ONE_PLAN, verifyAttempts: 200 }),
      'done',
    );
  });

  const CHECKOUT = `<nav>Help desk</nav><main><h1>Checkout</h1>${renderAppendButton('Pay', 'Receipt 7')}</main>`;
  const PAY = createPlan([clickButton('Pay', hasText('Thank you'))]);

  test('a later wait proves a step by a text that the step brought up', async (t) => {
    const { run } = await start(t);
    const result = await run(CHECKOUT, [PAY, createPlan([waitFor(hasText('Receipt 7'))])]);
    assertEnding(result, 'done');
    assert.equal(result.steps[1].verified, true);
  });

  for (const text of ['Checkout', 'checkout', 'Help desk']) {
    test(`a later wait for "${text}", which was there before, proves nothing`, async (t) => {
      const { run } = await start(t);
      const result = await run(CHECKOUT, [PAY, createPlan([waitFor(hasText(text))])], {
        maxReplans: 1,
        fallback: false,
      });
      assert.deepEqual([result.success, result.steps[1].verified], [false, false], result.text);
    });
  }
});

describe('recovery', () => {
  const right = site.page('<h1>Your orders</h1>');
  const menu = site.page(
    `<h1>Menu</h1><a href="${site.page('<h1>Careers</h1>')}">Wrong</a> <a href="${right}">Right</a>`,
  );
  const HOME = `<a href="${menu}">Menu</a>`;
  const ASTRAY = createPlan([
    clickLink('Menu', createPredicate('exists', "role=heading text='Menu'")),
    clickLink('Wrong', hasText('Your orders')),
  ]);

  test('it returns to the last verified page', async (t) => {
    const { run, model } = await start(t);
    const result = await run(HOME, [ASTRAY, createPlan([clickLink('Right', hasText('Your orders'))])]);
    assertEnding(result, 'done');
    assert.deepEqual([result.url, result.replans], [right, 1]);
    assert.match(model.requests[1].prompt, /heading "Menu"/);
  });

  test('it can be turned off', async (t) => {
    const { run, model } = await start(t);
    assertEnding(await run(HOME, [ASTRAY, GIVE_UP], { recovery: false }), 'gave_up');
    assert.doesNotMatch(model.requests[1].prompt, /heading "Menu"/);
  });
});

describe('stepwise planning', () => {
  test('the fallback can be turned off, and the replans counted', async (t) => {
    const { run } = await start(t);
    const result = await run(BARE, [MISS, MISS], { maxReplans: 1, fallback: false });
    assertEnding(result, 'step_failed');
    assert.deepEqual([result.replans, result.fallbackUsed], [1, false]);
  });

  test('it takes one action at a time, with the last five in view', async (t) => {
    const { run, model, client } = await start(t);
    const names = ['A', 'B', 'C', 'D', 'E', 'F', 'G'];
    const responses = names.map((name) =>
      createPlan([clickButton(name, hasText(`Did ${name}`)), clickButton('Z', hasText('Did Z'))]),
    );
    const page = [...names, 'Z'].map((name) => renderAppendButton(name, `Did ${name}`)).join('');
    const result = await run(page, [...responses, DONE], { planning: 'stepwise' });
    assertEnding(result, 'done');
    assert.equal(result.fallbackUsed, false);
    assert.deepEqual(await client.js('log'), names);
    assert.deepEqual(model.requests.at(-1).prompt.match(/(?<=^\d+\. click )\w/gm), names.slice(-5));
  });
});
