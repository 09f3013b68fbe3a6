// Rate limits, overload, errors, and answers that are cut off or malformed.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  assertEnding,
  clickButton,
  ONE_PLAN,
  renderAppendButton,
  hasText,
  startAgentFixture,
} from '../../fixtures/support/agent.js';
import { createHttpError, createPlan, PROVIDERS, USAGE } from '../../fixtures/support/model-server.js';
import { getClosedPortUrl } from '../../fixtures/support/servers.js';

const { site, start } = await startAgentFixture();

const PAGE = renderAppendButton('Go', 'Gone');
const GO = createPlan([clickButton('Go', hasText('Gone'))]);
const GO_TEXT = JSON.stringify(GO.json);
const SOON = { headers: { 'retry-after-ms': '10' } };

for (const provider of PROVIDERS) {
  describe(provider, () => {
    test('a rate limit, an overload and a server error are waited out', async (t) => {
      const { run, model, client } = await start(t, { provider });
      const limited = createHttpError(429, 'Rate limit reached', { headers: { 'retry-after': '1' } });
      const overloaded = createHttpError(provider === 'anthropic' ? 529 : 503, 'Overloaded', SOON);
      const result = await run(PAGE, [limited, overloaded, createHttpError(500, 'Oops', SOON), GO]);
      assertEnding(result, 'done');
      assert.deepEqual([result.modelCalls, result.tokensUsed.input], [1, USAGE.input]);
      assert.ok(model.requests[1].at - model.requests[0].at >= 990);
      assert.ok(client.progress.some(({ message }) => /429.*trying again in 1\.0 s/.test(message)));
    });

    test("a refused key is not tried again, and the error has the provider's words without the key", async (t) => {
      const { run, client } = await start(t, { provider, env: { TABD_MODEL_KEY: 'sk-canary-123' } });
      const result = await run(PAGE, [({ key }) => createHttpError(401, `Incorrect API key provided: ${key}`)]);
      assertEnding(result, 'model_error');
      assert.match(result.answer, /401.*Incorrect API key provided[^]*check the key/);
      assert.ok(!client.received.includes('sk-canary-123'));
    });

    test('an answer that was cut off is never used, and the next has more room', async (t) => {
      const { run, model, client } = await start(t, { provider });
      const cut = { ...createPlan([clickButton('Stop', hasText('Stopped'))]), stop: 'length' };
      const result = await run(PAGE + renderAppendButton('Stop', 'Stopped'), [cut, GO]);
      assertEnding(result, 'done');
      assert.ok(model.requests[1].maxTokens > model.requests[0].maxTokens);
      assert.deepEqual([await client.js('log'), result.modelCalls], [['Go'], 2]);
    });

    test('an empty or malformed answer is sent back with its fault', async (t) => {
      const { run, model } = await start(t, { provider });
      assertEnding(await run(PAGE, [{ text: '' }, { text: GO_TEXT.slice(0, 30) }, GO]), 'done');
      const [assistantMessage, correction] = model.requests[2].messages.slice(-2);
      assert.equal(assistantMessage.text, GO_TEXT.slice(0, 30));
      assert.match(correction.text, /not JSON/);
    });

    for (const stop of ['refusal', 'filter']) {
      test(`a model that declines (${stop}) is not asked again`, async (t) => {
        const { run } = await start(t, { provider });
        const result = await run(PAGE, [{ text: 'I cannot help with that.', stop }]);
        assertEnding(result, 'model_error');
        assert.match(result.answer, /declined/);
      });
    }

    test('a server that takes no schema is asked without one from then on', async (t) => {
      const { run, model } = await start(t, { provider });
      const field = provider === 'openai' ? 'response_format' : 'output_config.format';
      const chatty = { text: `<think>{hm}</think>Sure!\n\`\`\`json\n${GO_TEXT}\n\`\`\`` };
      const responses = [createHttpError(400, `${field} is not supported with this model`), { text: 'Hello' }, chatty];
      assertEnding(await run(PAGE, responses), 'done');
      assert.deepEqual(
        model.requests.map(({ schema }) => Boolean(schema)),
        [true, false, false],
      );
    });
  });
}

const FINAL = {
  'an overload that lasts': [Array(5).fill(createHttpError(503, 'Overloaded', SOON)), /503.*Overloaded/],
  'an empty account': [
    [createHttpError(429, 'You exceeded your current quota', { ...SOON, code: 'insufficient_quota' })],
    /quota/,
  ],
  'a pause of an hour': [[createHttpError(429, 'Come back later', { headers: { 'retry-after': '3600' } })], /429/],
  'an unknown model': [[createHttpError(404, 'The model does not exist')], /does not exist/],
  'a prompt that is too long': [[createHttpError(400, 'prompt is too long')], /too long/],
  'a page that is no API': [Array(2).fill({ respond: (response) => response.end('<html>') }), /not its API/],
};
for (const [name, [responses, words]] of Object.entries(FINAL)) {
  test(`${name} ends the run, with no fallback`, async (t) => {
    const { run } = await start(t);
    const result = await run(PAGE, responses);
    assertEnding(result, 'model_error');
    assert.match(result.answer, words);
  });
}

test('a connection that drops is tried again', async (t) => {
  const { run } = await start(t);
  assertEnding(await run(PAGE, [{ respond: (response) => response.destroy() }, GO]), 'done');
});

test('a server that is down is named', async (t) => {
  const { run } = await start(t);
  const url = await getClosedPortUrl();
  const result = await run(PAGE, [], { model: `small@${url}` });
  assertEnding(result, 'model_error');
  assert.ok(result.answer.includes(`${new URL(url).origin} cannot be reached`), result.answer);
});

test('a redirect is not followed, since it would carry the key', async (t) => {
  const { run } = await start(t);
  const location = site.page('');
  assertEnding(
    await run(PAGE, [{ respond: (response) => response.writeHead(307, { location }).end() }]),
    'model_error',
  );
  assert.ok(!site.requests.some(({ url }) => url === location));
});

test('three unusable plans end upfront planning, and the fallback takes over', async (t) => {
  const { run } = await start(t);
  const unusable = [{ text: 'Hello' }, { json: { steps: 'click' } }, { json: { steps: [] } }];
  assertEnding(await run(PAGE, unusable, ONE_PLAN), 'model_error');
  const result = await run(PAGE, [...unusable, GO], { success: [hasText('Gone')] });
  assertEnding(result, 'done');
  assert.equal(result.fallbackUsed, true);
});

test('nulls and numbers in a plan are read as a model means them', async (t) => {
  const { run, client } = await start(t);
  const steps = [{ action: 'fill', target: 'role=textbox', value: 7, verify: null }];
  assertEnding(await run('<input id=count>', [{ json: { steps, note: null } }]), 'done');
  assert.equal(await client.js('count.value'), '7');
});
