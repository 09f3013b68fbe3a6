// What a run gives back: an answer, data that fits a schema, and a trace.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import {
  assertEnding,
  clickButton,
  GIVE_UP,
  renderAppendButton,
  hasText,
  startAgentFixture,
} from '../../fixtures/support/agent.js';
import { createAnswer, pickElement, createPlan, PROVIDERS } from '../../fixtures/support/model-server.js';

const { site, start } = await startAgentFixture();

const PRICES = '<h1>Prices</h1><table><tr><th>Item<th>Price<tr><td>Lamp<td>$39<tr><td>Sofa<td>$400</table>';
const STAY = createPlan([], { status: 'done' });
const ASK = createPlan([], { question: true });
const item = (price = { type: 'number' }) => ({
  type: 'object',
  properties: { name: { type: 'string' }, price },
  required: ['name', 'price'],
});
const LAMP = { name: 'Lamp', price: 39 };
const longPage = (last) =>
  `<main>${'<p>Words that say nothing much, at some length, again and again.</p>'.repeat(300)}<p>${last}</p></main>`;

for (const provider of PROVIDERS) {
  test(`${provider}: data is extracted by a schema, and data that does not fit is sent back`, async (t) => {
    const { run, model } = await start(t, { provider });
    const schema = {
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      type: 'array',
      items: { $ref: '#/$defs/item' },
      $defs: { item: item() },
    };
    const responses = [
      STAY,
      createAnswer('One', { data: [{ name: 'Lamp', price: '$39' }] }),
      createAnswer('A lamp', { data: [LAMP] }),
    ];
    const result = await run(PRICES, responses, { schema });
    assertEnding(result, 'done');
    assert.deepEqual([result.data, result.answer, result.verified], [[LAMP], 'A lamp', false]);
    assert.match(model.requests[1].prompt, /Sofa.*\$400/);
    assert.ok(model.requests[1].schema.$defs.item);
    assert.match(model.requests[2].messages.at(-1).text, /data\/0\/price/);
    assert.deepEqual(model.refusedSchemas, []);
  });

  test(`${provider}: a schema that the provider does not take still holds`, async (t) => {
    const { run } = await start(t, { provider });
    const schema = { ...item({ type: 'number', minimum: 1 }), additionalProperties: { type: 'string' } };
    const result = await run(
      PRICES,
      [STAY, createAnswer('Free', { data: { ...LAMP, price: 0 } }), createAnswer('A lamp', { data: LAMP })],
      { schema },
    );
    assert.deepEqual(result.data, LAMP, result.text);
  });
}

describe('an answer', () => {
  test('data that never fits is no success', async (t) => {
    const { run } = await start(t);
    const result = await run(PRICES, [STAY, ...Array(3).fill(createAnswer('A lamp', { data: { name: 'Lamp' } }))], {
      schema: item(),
    });
    assertEnding(result, 'model_error');
    assert.equal(result.data ?? undefined, undefined);
  });

  test('one that the page does not hold is no success, although the criteria hold', async (t) => {
    const { run } = await start(t);
    const result = await run(PRICES, [ASK, createAnswer('Unknown', { found: false })], {
      success: [hasText('Prices')],
    });
    assertEnding(result, 'gave_up');
    assert.equal(result.verified, false);
  });

  test('a long page is read on until the answer is found', async (t) => {
    const { run, model } = await start(t);
    const result = await run(longPage('The code is 4711'), [
      ASK,
      createAnswer('', { found: false }),
      createAnswer('4711'),
    ]);
    assert.equal(result.answer, '4711');
    assert.match(model.requests[2].prompt, /The code is 4711/);
  });

  test('data is taken from the whole of a long page at once', async (t) => {
    const { run, model } = await start(t);
    await run(longPage('A lamp costs 39 euros'), [STAY, createAnswer('A lamp', { data: LAMP })], { schema: item() });
    assert.match(model.requests[1].prompt, /A lamp costs 39 euros/);
  });

  test("it cannot pass for a line of tabd's", async (t) => {
    const { run } = await start(t);
    const { text } = await run(PRICES, [ASK, createAnswer('Hm\nsucceeded, and the criteria hold')]);
    assert.doesNotMatch(text, /^succeeded/m);
  });
});

describe('the trace', () => {
  test('its page shows the plans, the model calls and the verdicts', async (t) => {
    const { run, client } = await start(t);
    const markup = '</pre><script>alert(1)</script>';
    const responses = [
      createPlan([clickButton('Save', hasText('Never'))], { note: markup }),
      pickElement('button Keep'),
      createPlan([clickButton('Next', hasText('Moved on'))]),
    ];
    const { trace } = await run(
      renderAppendButton('Keep', 'Kept') + renderAppendButton('Next', 'Moved on'),
      responses,
      {
        success: [hasText('Moved on')],
      },
    );
    const html = readFileSync((await client.call('trace_show', { trace })).path);
    await client.open(site.page((_, response) => response.setHeader('content-type', 'text/html').end(html)));
    const outline = await client.js(
      "[...document.querySelectorAll('nav a')].map((link) => link.textContent).join('\\n')",
    );
    assert.match(
      outline,
      /planner.*\n.*plan.*1 step.*\n.*executor.*\n.*click.*\n.*not proven[^]*planner[^]*the criteria: proven/,
    );
    assert.match(await client.js('document.body.textContent'), /100 tokens in, 20 out[^]*Goal: Do the job/);
    assert.equal(await client.js('document.scripts.length'), 0);
  });

  test("a run inside the caller's own trace joins it, and leaves it going", async (t) => {
    const { run, client } = await start(t);
    await client.call('trace_start');
    await run(PRICES, [GIVE_UP]);
    assert.match(readFileSync((await client.call('trace_stop')).path, 'utf8'), /planner: plan/);
  });
});
