// Picking an element: by its query, by the executor from ever wider snapshots, and by sight.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  assertEnding,
  buildButtonQuery,
  clickButton,
  fillField,
  GIVE_UP,
  ONE_PLAN,
  renderAppendButton,
  hasText,
  startAgentFixture,
} from '../../fixtures/support/agent.js';
import {
  createHttpError,
  createPredicate,
  pickElement,
  createPlan,
  PROVIDERS,
  createVisionResult,
  startModelServer,
  createStep,
  createTranslation,
} from '../../fixtures/support/model-server.js';

const { site, start } = await startAgentFixture();

const SAVED = hasText('It is saved');
const EDITOR = `<h1>Editor</h1>${renderAppendButton('Keep changes', 'It is saved')}${renderAppendButton('Discard', 'It is gone')}`;
const SAVE = createPlan([clickButton('Save', SAVED)]);
/** A self-hosted model gets the labels as an enum, and any other a numbered list. */
const offered = ({ schema, messages }) =>
  schema.properties.element.enum?.filter((label) => label !== 'none') ??
  [...messages.at(-1).text.matchAll(/^\d+\. (.*)$/gm)].map(([, label]) => label);
const TABLE = `<table><tr><th>Item<th>Action${['Lamp', 'Sofa'].map((name) => `<tr><td>${name}<td><button onclick="hit('${name}'); this.after('Deleted')">Delete</button>`).join('')}</table>`;
const CANVAS = `<body style="margin:0"><canvas width=600 height=400></canvas><script>
  addEventListener('click', (event) => { hit([event.clientX, event.clientY]); document.body.append('It is saved') })</script>`;

for (const provider of PROVIDERS) {
  test(`${provider}: the executor chooses by role and name, among the elements on offer`, async (t) => {
    const { run, model, client } = await start(t, { provider });
    const result = await run(EDITOR + '<button>Say "hi" \\ bye</button>', [SAVE, pickElement('button Keep changes')]);
    assertEnding(result, 'done');
    assert.deepEqual(
      [result.steps[1].chosenBy, result.steps[1].params.element],
      ['executor', buildButtonQuery('Keep changes')],
    );
    assert.deepEqual(await client.js('log'), ['Keep changes']);
    assert.deepEqual(
      offered(model.requests[1]).filter((label) => label.startsWith('button')),
      ['button Keep changes', 'button Discard', "button Say 'hi' bye"],
    );
    assert.deepEqual(model.refusedSchemas, []);
  });

  test(`${provider}: vision gets a screenshot, and its point is clicked`, async (t) => {
    const { run, model, client } = await start(t, { provider });
    const responses = [SAVE, pickElement('none'), createVisionResult({ x: 300, y: 200 })];
    const result = await run(CANVAS + '<button>Help</button>', responses, { vision: model.spec });
    assertEnding(result, 'done');
    assert.equal(result.steps[1].chosenBy, 'vision');
    assert.deepEqual(await client.js('log'), [[300, 200]]);
    assert.deepEqual(
      model.requests.map(({ images }) => images.length),
      [0, 0, 1],
    );
    assert.deepEqual(model.refusedSchemas, []);
  });

  test(`${provider}: browser_act asks the executor only when the target is unclear`, async (t) => {
    const { model, client } = await start(t, { provider });
    await client.open(site.page(EDITOR));
    model.script(pickElement('button Keep changes'));
    const result = await client.call('act', {
      instruction: 'click Discard, then click the floppy disk',
      executor: model.spec,
    });
    assert.deepEqual([result.modelCalls, ...result.steps.map(({ chosenBy }) => chosenBy)], [1, 'words', 'executor']);
    assert.deepEqual(await client.js('log'), ['Discard', 'Keep changes']);
  });

  test(`${provider}: browser_act has the executor put unknown words into steps`, async (t) => {
    const { model, client } = await start(t, { provider });
    await client.open(site.page(EDITOR));
    model.script(createTranslation([clickButton('Discard')]));
    const result = await client.call('act', { instruction: 'never mind all that', executor: model.spec });
    assert.deepEqual([result.modelCalls, await client.js('log')], [1, ['Discard']]);
    assert.match(model.requests[0].prompt, /button "Discard"[^]*never mind all that/);
    assert.deepEqual(model.refusedSchemas, []);
  });
}

describe('the executor', () => {
  test('is offered only the matches of a query that fits several, each with its row', async (t) => {
    const { run, model, client } = await start(t);
    assertEnding(
      await run(TABLE + EDITOR, [
        createPlan([clickButton('Delete', hasText('Deleted'))]),
        pickElement('button Delete in Sofa'),
      ]),
      'done',
    );
    assert.deepEqual(offered(model.requests[1]), ['button Delete in Lamp', 'button Delete in Sofa']);
    assert.deepEqual(await client.js('log'), ['Sofa']);
  });

  test('is offered only fields for a fill', async (t) => {
    const { run, model, client } = await start(t);
    assertEnding(
      await run(`${EDITOR}<label>Heading <input id=own></label>`, [
        createPlan([fillField('Title', 'Notes')]),
        pickElement('textbox Heading'),
      ]),
      'done',
    );
    assert.deepEqual([offered(model.requests[1]), await client.js('own.value')], [['textbox Heading'], 'Notes']);
  });

  test('takes a target that is no query as a description', async (t) => {
    const { run } = await start(t);
    assertEnding(
      await run(EDITOR, [
        createPlan([createStep('click', "role=button text='Sa", { verify: [SAVED] })]),
        pickElement('button Keep changes'),
      ]),
      'done',
    );
  });

  test('cannot choose what was not on offer', async (t) => {
    const { run, model, client } = await start(t);
    const result = await run(
      EDITOR,
      [SAVE, pickElement('button Save'), pickElement(2), pickElement('Discard')],
      ONE_PLAN,
    );
    assertEnding(result, 'model_error');
    assert.match(model.requests[2].messages.at(-1).text, /a line of the list/);
    assert.deepEqual(await client.js('log'), []);
  });

  test('and the vision model can each be another model, at another provider', async (t) => {
    const { run, model, client } = await start(t);
    const other = await startModelServer(t, 'anthropic');
    other.script(pickElement('none'), createVisionResult({ x: 10, y: 10 }));
    const models = {
      executor: other.spec.replace('scripted', 'small'),
      vision: other.spec.replace('scripted', 'sighted'),
    };
    assertEnding(await run(CANVAS + '<button>Help</button>', [SAVE], models), 'done');
    assert.deepEqual(
      [...model.requests, ...other.requests].map((request) => request.model),
      ['scripted', 'small', 'sighted'],
    );
    assert.deepEqual(await client.js('log'), [[10, 10]]);
  });
});

describe('widening', () => {
  const CROWD = Array.from(
    { length: 250 },
    (_, index) => `<p>${renderAppendButton(`Product number ${index + 1}`, 'It is saved')}`,
  ).join('');
  const totals = ({ requests }) =>
    requests.slice(1).map((_, index) => new Set(requests.slice(1, index + 2).flatMap(offered)).size);

  test('it goes from 60 by 30 to 200, in prompts of under 1,000 tokens', async (t) => {
    const { run, model } = await start(t);
    assertEnding(await run(CROWD, [SAVE, ...Array(6).fill(pickElement('none'))], ONE_PLAN), 'step_failed');
    assert.deepEqual(totals(model), [60, 90, 120, 150, 180, 200]);
    // Three bytes a token is a pessimistic rate for English.
    for (const { system, prompt } of model.requests.slice(1)) assert.ok(system.length + prompt.length < 3000, prompt);
  });

  test('the step and the most can be set, and it stops at the first choice', async (t) => {
    const { run, model, client } = await start(t);
    const responses = [SAVE, pickElement('none'), pickElement('none'), pickElement('button Product number 240')];
    assertEnding(await run(CROWD, responses, { snapshotStep: 95, snapshotMax: 400 }), 'done');
    assert.deepEqual(totals(model), [60, 155, 250]);
    assert.deepEqual(await client.js('log'), ['Product number 240']);
  });

  test('a query finds an element beyond any snapshot with no executor call', async (t) => {
    const { run } = await start(t);
    assertEnding(await run(CROWD, [createPlan([clickButton('Product number 250', SAVED)])]), 'done');
  });
});

describe('vision', () => {
  test('it may name a marked id, and no other', async (t) => {
    const { run, model, client } = await start(t);
    await client.open(site.page(EDITOR));
    const { id } = (await client.call('find', { query: buildButtonQuery('Keep changes') })).element;
    const responses = [
      SAVE,
      pickElement('none'),
      createVisionResult({ id: 999 }),
      createVisionResult({ x: 5000, y: 1 }),
      createVisionResult({ id }),
    ];
    assertEnding(await run(undefined, responses, { vision: model.spec }), 'done');
    assert.deepEqual(await client.js('log'), ['Keep changes']);
  });

  test('a point in a picture that was scaled down is scaled back', async (t) => {
    const { run, model, client } = await start(t);
    await client.call('emulate', { viewport: { width: 2560, height: 1440 } });
    assertEnding(
      await run(CANVAS + '<button>Help</button>', [SAVE, pickElement('none'), createVisionResult({ x: 100, y: 50 })], {
        vision: model.spec,
      }),
      'done',
    );
    assert.deepEqual(await client.js('log'), [[200, 100]]);
  });

  test('it is called five times at most', async (t) => {
    const { run, model } = await start(t);
    const looks = Array(5)
      .fill([SAVE, createVisionResult({})])
      .flat();
    const result = await run('<p>Nothing', [...looks, SAVE], { vision: model.spec, maxReplans: 5, fallback: false });
    assertEnding(result, 'step_failed');
  });

  test('its corrections count against the limit', async (t) => {
    const { run, model } = await start(t);
    const result = await run('<p>Nothing', [SAVE, createVisionResult({ id: 999 })], {
      vision: model.spec,
      maxVisionCalls: 1,
      ...ONE_PLAN,
    });
    assert.deepEqual([result.success, model.requests.length], [false, 2]);
  });

  test('a model that takes no pictures does not end the run, and is not asked again', async (t) => {
    const { run, model } = await start(t);
    const responses = [SAVE, createHttpError(400, 'image input is not supported'), SAVE, GIVE_UP];
    assertEnding(await run('<p>Nothing', responses, { vision: model.spec }), 'gave_up');
  });
});

describe('browser_act', () => {
  test('it refuses with the candidates when there is no model, or the model chooses none', async (t) => {
    const { model, client } = await start(t);
    await client.open(site.page(TABLE));
    model.script(pickElement('none'));
    for (const executor of [undefined, model.spec]) {
      const { candidates } = await client.assertFails('ambiguous', 'act', { instruction: 'click Delete', executor });
      assert.deepEqual(
        candidates.map(({ text }) => text),
        ['Delete', 'Delete'],
      );
    }
    assert.deepEqual(await client.js('log'), []);
  });

  test('it fails when the model finds no way, and when the model does', async (t) => {
    const { model, client } = await start(t);
    await client.open(site.page(EDITOR));
    model.script(createTranslation([], 'nothing prints'), createHttpError(401, 'bad key'));
    const params = { instruction: 'I need it on paper', executor: model.spec };
    assert.match((await client.assertFails('not_found', 'act', params)).message, /nothing prints/);
    assert.match((await client.assertFails('model', 'act', params)).message, /bad key/);
  });

  test('it acts in the tab that it is given', async (t) => {
    const { client } = await start(t);
    await client.open(site.page(EDITOR));
    const [{ targetId }] = await client.tabs();
    await client.call('new_tab', { url: site.page(EDITOR) });
    await client.call('act', { instruction: 'click Discard', targetId });
    assert.deepEqual(await client.js('log', { targetId }), ['Discard']);
  });

  test("a model's steps hold no JavaScript either", async (t) => {
    const { model, client } = await start(t);
    await client.open(site.page(EDITOR));
    model.script(
      createTranslation([createStep('wait', '', { verify: [createPredicate('js', 'hit(1) || true')] })]),
      createTranslation([]),
    );
    await client.assertFails('not_found', 'act', { instruction: 'whatever', executor: model.spec });
    assert.deepEqual(await client.js('log'), []);
  });
});
