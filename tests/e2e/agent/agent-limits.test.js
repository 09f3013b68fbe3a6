// Loops, and the limits on steps, time and tokens.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertEnding,
  clickButton,
  DONE,
  fillField,
  navigateTo,
  renderAppendButton,
  hasText,
  startAgentFixture,
} from '../../fixtures/support/agent.js';
import { createPredicate, createPlan, createStep } from '../../fixtures/support/model-server.js';

const { site, start } = await startAgentFixture();

const STEPWISE = { planning: 'stepwise' };
const COUNTER = `<button onclick="out.textContent = 'Count ' + log.push(1) + '.'">Add</button><p id=out></p><input aria-label=Name>`;
const add = (count) => clickButton('Add', hasText(`Count ${count}.`));
const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);
const NEVER = { respond() {} };

const [left, right] = [site.page('<h1>Left</h1>'), site.page('<h1>Right</h1>')];
const LOOPS = {
  'the same step that changes nothing': [
    COUNTER,
    Array(4).fill(createPlan([createStep('scroll', '', { value: 'up' })])),
  ],
  'different steps that change nothing': [
    COUNTER,
    ['Add', 'Ad', 'A', 'd'].map((text) => createPlan([clickButton('Add', hasText(text))])),
  ],
  'the same text in the same field': [COUNTER, Array(5).fill(createPlan([fillField('Name', 'Ada')]))],
  'two pages in turn': [left, upTo(7).map((turn) => createPlan([navigateTo(turn % 2 ? right : left)]))],
};
for (const [name, [page, responses]] of Object.entries(LOOPS)) {
  test(`a loop of ${name} ends the run`, async (t) => {
    const { run } = await start(t);
    assertEnding(await run(page, responses, STEPWISE), 'loop');
  });
}

test('a planner that keeps saying "done" does not meet the criteria', async (t) => {
  const { run } = await start(t);
  const result = await run(COUNTER, Array(4).fill(DONE), { ...STEPWISE, success: [hasText('Never')] });
  assert.deepEqual([result.success, result.verified], [false, false]);
  assert.match(result.answer, /criteria do not hold/);
});

test('one step that goes on changing the page is no loop, and stepwise planning stops at 30', async (t) => {
  const { run, client } = await start(t);
  assertEnding(
    await run(
      COUNTER,
      upTo(31).map((count) => createPlan([add(count)])),
      STEPWISE,
    ),
    'step_limit',
  );
  assert.equal(await client.js('log.length'), 30);
});

test('scrolling down a long page is no loop', async (t) => {
  const { run } = await start(t);
  const page = `<h1>Top</h1><div style="height:6000px"></div><p>End`;
  assertEnding(
    await run(page, [...Array(5).fill(createPlan([createStep('scroll', '', { value: 'down' })])), DONE], STEPWISE),
    'done',
  );
});

test('the limit of steps holds for an upfront plan, with no replan', async (t) => {
  const { run, client } = await start(t);
  assertEnding(await run(COUNTER, [createPlan(upTo(3).map(add))], { maxSteps: 2 }), 'step_limit');
  assert.equal(await client.js('log.length'), 2);
});

test('the limit of time ends a wait for a model, and the result has the steps so far', async (t) => {
  const { run } = await start(t);
  const result = await run(COUNTER, [createPlan([add(1)]), NEVER], { ...STEPWISE, timeoutMs: 3000 });
  assertEnding(result, 'time_limit');
  assert.equal(result.steps.at(-1).intent, 'click Add');
});

test('the limit of time ends a wait for a proof', async (t) => {
  const { run } = await start(t);
  const steps = [clickButton('Go', createPredicate('exists', 'role=dialog'))];
  assertEnding(
    await run(renderAppendButton('Go', 'Gone'), [createPlan(steps)], { verifyTimeoutMs: 60_000, timeoutMs: 2500 }),
    'time_limit',
  );
});

test('the limit of tokens stops the next call, and caps the answer before it', async (t) => {
  const { run, model } = await start(t);
  const costly = { ...createPlan([add(1)]), usage: { input: 1500, output: 400 } };
  const result = await run(COUNTER, [costly], { ...STEPWISE, maxTokens: 2000 });
  assertEnding(result, 'token_limit');
  assert.equal(result.tokensUsed.total, 1900);
  assert.ok(model.requests[0].maxTokens < 2000);
});

test('a server that reports no usage is charged by length', async (t) => {
  const { run, model } = await start(t);
  const { tokensUsed } = await run(COUNTER, [{ ...createPlan([add(1)]), usage: undefined }]);
  const [{ system, prompt }] = model.requests;
  assert.ok(tokensUsed.input > (system + prompt).length / 5 && tokensUsed.output > 0, JSON.stringify(tokensUsed));
});
