// Commands in words, with no model.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scoreInstructions } from '../../agent-eval/instructions.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const { tabd, call, open, js, assertFails } = await startFixture();

const row = (name) => `<tr><td>${name}<td><button onclick="hit('delete ${name}')">Delete</button>`;
const PAGE = `<nav><a href="#help" onclick="hit('help')">Help</a></nav>
  <form onsubmit="hit('search ' + q.value); return false"><input type=search id=q placeholder="Find products"></form>
  <label>Last name <input id=last></label> <label>Born <input type=date id=born></label>
  <label>Country <select id=country><option>France<option>Germany (EU)</select></label>
  <label><input type=checkbox id=gift> Gift wrap</label> <label><input type=checkbox id=news checked> Newsletter</label>
  <table><tr><th>Item<th></tr>${['Sofa', 'Sofa bed', 'Lamp'].map(row).join('')}</table>
  <button onclick="hit('save')">Save</button> <button onclick="hit('save and close')">Save and close</button>
  <button onclick="hit('wipe')">Delete account</button> <button onclick="hit('out')">Log out</button>`;
const STATE = '[log, q.value, last.value, born.value, country.value, gift.checked, news.checked]';
const UNTOUCHED = [[], '', '', '', 'France', false, true];

for (const [instruction, expression, expected] of [
  ['Click the search box', 'document.activeElement.id', 'q'],
  ["Type 'magic mouse' into the search field and press Enter key", 'log', ['search magic mouse']],
  ['search for salt and pepper', 'log', ['search salt and pepper']],
  ["type 'x and click Save' into Last name", '[log, last.value]', [[], 'x and click Save']],
  ['In the last name field, enter Lovelace', 'last.value', 'Lovelace'],
  ['set Born to 12/25/1990', 'born.value', '1990-12-25'],
  ['choose germany from the country dropdown', 'country.value', 'Germany (EU)'],
  ['tick gift wrap, then untick Newsletter', '[gift.checked, news.checked]', [true, false]],
  ['click Delete in the Sofa row', 'log', ['delete Sofa']],
  ['click the last Delete button', 'log', ['delete Lamp']],
  ['press delete on the second row', 'log', ['delete Sofa bed']],
  ['click Save and close', 'log', ['save and close']],
  ['Could you log me out?', 'log', ['out']],
]) {
  test(`it carries out: ${instruction}`, async () => {
    await open(PAGE);
    const { modelCalls } = await call('act', { instruction });
    assert.deepEqual([modelCalls, await js(expression)], [0, expected]);
  });
}

for (const [instruction, kind] of [
  ['click Delete', 'ambiguous'],
  ['click account', 'not_found'],
  ['click Delete in the Desk row', 'not_found'],
  ['click the last help', 'not_found'],
  ['do not click Save', 'not_found'],
  ['type my name into Last name', 'ambiguous'],
  ['type cats into Nickname', 'not_found'],
  ['set Born to 03/04/1990', 'rejected'],
  ["click Save and type the user's name into Last name", 'ambiguous'],
]) {
  test(`it refuses, and does nothing: ${instruction}`, async () => {
    await open(PAGE);
    await assertFails(kind, 'act', { instruction });
    assert.deepEqual(await js(STATE), UNTOUCHED);
  });
}

test('a refusal lists the candidates, and says what was done before it', async () => {
  await open(PAGE);
  const { message, candidates } = await assertFails('ambiguous', 'act', {
    instruction: 'tick Gift wrap and click Delete',
  });
  assert.equal(candidates.length, 3);
  assert.match(message, /in "Lamp[^]*done before that:\nchecked .* "Gift wrap"/);
});

test('the command line takes the words with no quotes around them', async () => {
  await open(PAGE);
  const { code, stdout } = await tabd.cli('act', 'click', 'the', 'Save', 'button');
  assert.deepEqual([code, await js('log')], [0, ['save']]);
  assert.match(stdout, /^clicked \[\d+\] button "Save"/);
});

test('an instruction past the limits is refused at once', async () => {
  await assertFails('too_large', 'act', { instruction: 'click ' + 'a in '.repeat(200) });
  await assertFails('invalid_params', 'act', { instruction: ' please ' });
});

test('four in five everyday instructions on real pages need no model, and none acts wrongly', async (t) => {
  const score = await scoreInstructions({ set: 'everyday' });
  t.diagnostic(JSON.stringify(score));
  assert.equal(score.wrong, 0);
  assert.ok(score.resolvedShare >= 0.8, JSON.stringify(score));
});
