// Requests reach a provider as the caller wrote them, and its errors reach the caller in the provider's own words.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertEnding,
  clickButton,
  renderAppendButton,
  hasText,
  startAgentFixture,
} from '../../fixtures/support/agent.js';
import {
  createAnswer,
  createHttpError,
  pickElement,
  createPlan,
  PROVIDERS,
} from '../../fixtures/support/model-server.js';

const { site, start } = await startAgentFixture();

const PAGE = `<p>Desk lamp, 40 euros</p>${renderAppendButton('Buy', 'Bought')}`;
const BUY = createPlan([clickButton('Buy', hasText('Bought'))]);
const QUESTION = createPlan([], { status: 'done', question: true });
const BUTTONS = `<button onclick="hit('cart')">Add to cart</button><button onclick="hit('list')">Add to list</button>`;

const createResponse = (status, body, headers) => ({
  respond: (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body)),
});

/** The scripted server fails a test for a second request, so each of these is also not retried. */
const FINAL_ERRORS = {
  'an array-shaped body': ['openai', 400, (message) => [{ error: { code: 400, message } }]],
  'an error under status 200': ['openai', 200, (message) => ({ error: { code: 402, message } })],
  'an error that is a string': ['openai', 400, (message) => ({ error: message })],
  'a body that is a string': ['openai', 400, (message) => message],
  'an exhausted balance': ['openai', 429, (message) => ({ error: { code: 'credit_balance_exhausted', message } })],
  'a spend limit': ['openai', 429, (message) => ({ error: { code: 'project_spend_limit_exceeded', message } })],
  'insufficient_quota as the type': ['openai', 429, (message) => ({ error: { type: 'insufficient_quota', message } })],
  'an enforced spend limit': [
    'anthropic',
    429,
    (message) => ({ error: { message, details: { error_code: 'enforced_spend_limit_reached' } } }),
  ],
  'x-should-retry: false': ['anthropic', 529, (message) => ({ error: { message } }), { 'x-should-retry': 'false' }],
};

for (const [name, [provider, status, createBody, headers]] of Object.entries(FINAL_ERRORS)) {
  test(`${name} ends the run with the provider's message after one request`, async (t) => {
    const { run, model } = await start(t, { provider });
    const result = await run(PAGE, [createResponse(status, createBody('Account 17 is suspended'), headers)]);
    assertEnding(result, 'model_error');
    assert.match(result.answer, /Account 17 is suspended/);
    assert.equal(model.requests.length, 1);
  });
}

test('retryDelay in the body sets the delay before a retry', async (t) => {
  const { run, model } = await start(t);
  const limited = createResponse(429, [{ error: { message: 'Per minute', details: [{ retryDelay: '1.2s' }] } }]);
  assertEnding(await run(PAGE, [limited, BUY]), 'done');
  assert.ok(model.requests[1].at - model.requests[0].at >= 1190);
});

test("Anthropic's explanation of a refusal is reported", async (t) => {
  const { run } = await start(t, { provider: 'anthropic' });
  const rejection = createResponse(200, {
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content: [],
    stop_reason: 'refusal',
    stop_details: { type: 'refusal', explanation: 'Outside the usage policy' },
    usage: { input_tokens: 100, output_tokens: 0 },
  });
  const result = await run(PAGE, [rejection]);
  assert.equal(result.success, false);
  assert.match(result.answer, /Outside the usage policy/);
});

test('a request is repeated without the parameter that the server rejected', async (t) => {
  const { run, model } = await start(t);
  const rejections = [
    createHttpError(400, "Unsupported value: 'temperature' does not support 0 with this model"),
    createHttpError(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead"),
  ];
  assertEnding(await run(PAGE, [...rejections, BUY]), 'done');
  const listParams = ({ raw }) =>
    ['temperature', 'max_tokens', 'max_completion_tokens'].filter((name) => name in JSON.parse(raw));
  assert.deepEqual(model.requests.map(listParams), [
    ['temperature', 'max_tokens'],
    ['max_tokens'],
    ['max_completion_tokens'],
  ]);
});

test('a prompt that the server truncated fails the run', async (t) => {
  const { run } = await start(t);
  const page = Array.from({ length: 700 }, (_, n) => `<p>Section ${n} of a manual for lamps and chairs.</p>`).join('');
  const runWithUsage = (input) => run(page, [QUESTION, { ...createAnswer('Lamps'), usage: { input, output: 10 } }]);
  assertEnding(await runWithUsage(9000), 'done');
  const result = await runWithUsage(1026);
  assertEnding(result, 'model_error');
  assert.match(result.answer, /truncated the prompt/);
});

test('a choice that differs from a label only in case is accepted', async (t) => {
  const { client, model } = await start(t);
  await client.open(site.page(BUTTONS));
  model.script(pickElement('button Add To List'));
  await client.call('act', { instruction: 'click Add', executor: model.spec });
  assert.deepEqual(await client.js('log'), ['list']);
});

test("page text goes into a hosted provider's prompt, and not into the schema", async (t) => {
  const { client, model } = await start(t, { provider: 'anthropic' });
  await client.open(site.page(BUTTONS));
  model.script(({ prompt }) => pickElement(Number(prompt.match(/(\d+)\. button Add to list/)[1])));
  await client.call('act', { instruction: 'click Add', executor: model.spec });
  assert.deepEqual(await client.js('log'), ['list']);
  assert.doesNotMatch(JSON.stringify(model.requests[0].schema), /Add to/);
});

for (const provider of PROVIDERS) {
  test(`${provider} receives the model name as typed`, async (t) => {
    const { run, model } = await start(t, { provider });
    const names = ['qwen3-max', 'mistral-medium', 'tiny-none'];
    for (const name of names)
      assertEnding(await run(PAGE, [BUY], { model: model.spec.replace('scripted', name) }), 'done');
    assert.deepEqual(
      model.requests.map((request) => request.model),
      names,
    );
  });

  test(`${provider} may omit an optional property, and fill an open object`, async (t) => {
    const { run, model } = await start(t, { provider });
    const properties = { price: { type: 'number' }, discount: { type: 'number' } };
    const schema = { type: 'object', properties, required: ['price'] };
    const optional = await run(PAGE, [QUESTION, createAnswer('40', { data: { price: 40, discount: null } })], {
      schema,
    });
    assert.deepEqual(optional.data, { price: 40 });
    assert.match(
      JSON.stringify(model.requests.at(-1).schema),
      /"discount":\{"anyOf":\[\{"type":"number"\},\{"type":"null"/,
    );

    const data = { colour: 'green' };
    const open = await run(PAGE, [QUESTION, createAnswer('Green', { data })], { schema: { type: 'object' } });
    assert.deepEqual(open.data, data);
    assert.equal(model.requests.at(-1).schema, undefined);
  });
}
