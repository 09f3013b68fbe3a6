// Policies for the tasks that need the keyboard.
import { named, parseOrdinalIndex } from './player.js';

const enterQuoted = (page, { quoted }) => page.answer(quoted[0]);
const valueOf = async (page, nth) => (await page.all('role=textbox'))[nth].value;
const following = (texts, label) => texts[texts.indexOf(label) + 1];
const calculate = (a, operator, b) => ({ '+': a + b, '-': a - b, x: a * b })[operator];

async function fillInOrder(page, texts, button) {
  for (const [nth, text] of texts.entries()) await page.fill(`role=textbox nth=${nth}`, text);
  await page.click(named('button', button));
}

export const typing = {
  'enter-text': enterQuoted,
  'enter-text-dynamic': enterQuoted,
  'enter-text-2': (page, { goal, quoted: [text] }) =>
    page.answer(goal.includes('upper case') ? text.toUpperCase() : text.toLowerCase()),
  'enter-password': (page, { quoted: [password] }) => fillInOrder(page, [password, password], 'Submit'),
  'login-user': (page, { quoted }) => fillInOrder(page, quoted, 'Login'),
  'enter-date': (page, { goal }) => page.answer(goal.replace(/.*(\d\d)\/(\d\d)\/(\d{4}).*/, '$3-$1-$2')),
  'copy-paste': async (page) => {
    const [source] = await page.all("role=textbox value!=''");
    await page.fill("role=textbox value=''", source.value);
    await page.submit();
  },
  'copy-paste-2': async (page, { goal }) => page.answer(await valueOf(page, parseOrdinalIndex(goal))),
  'scroll-text': async (page) => page.answer((await valueOf(page, 0)).match(/(\w+)\W*$/)[1]),
  'text-transform': async (page) => page.answer((await page.texts())[0].replaceAll(' ', '')),
  'find-word': async (page, { goal }) =>
    page.answer((await page.texts())[0].match(/\w+/g).at(goal.includes('last') ? -1 : parseOrdinalIndex(goal))),
  'read-table': async (page, { goal }) => page.answer(following(await page.texts(), goal.match(/of (.*) into/)[1])),

  async 'read-table-2'(page) {
    const texts = await page.texts();
    for (const { id, context } of await page.all('role=textbox')) {
      await page.fill(id, following(texts, context.replace(/:$/, '')));
    }
    await page.submit();
  },
  async 'enter-time'(page, { goal }) {
    const [, hour, minute, half] = goal.match(/(\d+):(\d\d)\s([AP])M/);
    await page.answer(`${String((hour % 12) + (half === 'P' ? 12 : 0)).padStart(2, '0')}:${minute}`);
  },
  async 'simple-arithmetic'(page) {
    const [a, operator, b] = (await page.texts())[0].split(' ');
    await page.answer(calculate(Number(a), operator, Number(b)));
  },
  async 'simple-algebra'(page) {
    const [a, operator, b, , result] = (await page.texts())[0].split(' ');
    if (operator === '+') await page.answer(result - (a === 'x' ? b : a));
    else await page.answer(a === 'x' ? Number(result) + Number(b) : a - result);
  },
  async 'use-slider'(page, { goal }) {
    const [handle] = await page.all('role=generic clickable=true');
    const distance = goal.match(/-?\d+/)[0] - (await page.texts())[0];
    for (let step = 0; step < Math.abs(distance); step++)
      await page.press(handle.id, distance > 0 ? 'ArrowUp' : 'ArrowDown');
    await page.submit();
  },
  async 'use-autocomplete-nodelay'(page, { quoted: [start, end = ''] }) {
    await page.fill('role=textbox', start);
    await page.click(`role=listitem text^=${JSON.stringify(start)} text$=${JSON.stringify(end)} nth=0`);
    await page.submit();
  },
  async 'search-engine'(page, { goal, quoted: [words] }) {
    const [perPage, expected] = [3, parseOrdinalIndex(goal)];
    await page.fill('role=textbox', words);
    await page.click(named('button', 'Search'));
    await page.click(named('link', String(Math.floor(expected / perPage) + 1)));
    await page.click(`role=link nth=${expected % perPage}`);
  },
  async 'multi-orderings'(page, { goal }) {
    const [, Genre, Director, Year] = goal.match(/for (.*) movies directed by (.*) from year (\d+)/);
    for (const [label, text] of Object.entries({ Genre, Director, Year })) {
      await page.fill(`role=row text~${label} >> role=textbox`, text);
    }
    await page.click('Submit');
  },
  async 'form-sequence-2'(page, { goal, quoted: [number] }) {
    const [radio, field] = goal.split(' and ').map(parseOrdinalIndex);
    await page.check(`role=radio nth=${radio}`);
    await page.fill(`role=textbox nth=${field}`, number);
    await page.submit();
  },
};
