// Reading the live page as Markdown, text or cleaned HTML.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site, call, open, js } = await startFixture();
const read = async (params) => (await call('read', params)).content;

const GUIDE = `<style>p { color: red }</style><h1 class=big onclick="0">Guide</h1><p>See <a href="/docs?a=1">the docs</a>.</p>
  <table id=prices><tr><th>Item<th>Price<tr><td>Lamp<td>12</table>
  <pre><code class=language-py>if <b>x</b>:\n    y = a &lt; b</code></pre><p hidden>Unseen</p><script>'Unseen'</script>`;

test('Markdown is the default, and keeps tables, code and absolute links', async () => {
  await open(GUIDE);
  const content = await read();
  assert.match(content, /^# Guide$/m);
  assert.ok(content.includes(`[the docs](${site.url}/docs?a=1)`), content);
  assert.match(content, /\| Item +\| Price +\|\n\|[ -]+\|[ -]+\|\n\| Lamp +\| 12 +\|/);
  assert.ok(content.includes('```py\nif x:\n    y = a < b\n```'), content);
  assert.doesNotMatch(content, /Unseen|color/);
});

test('a table without headers is still a table', async () => {
  await open('<table><tr><td>Lamp<td>12<tr><td>Sofa<td>a|b</table>');
  assert.match(await read(), /\| Lamp +\| 12 +\|\n(.*\n)?\| Sofa +\| a(\\\||&#124;)b +\|/);
});

test('a table whose rows have headers keeps every cell', async () => {
  await open('<table><tr><th>Name<td>Ada<td>Bob<tr><th>Age<td>36<td>41</table>');
  assert.match(await read(), /\| Name +\| Ada +\| Bob +\|\n(.*\n)?\| Age +\| 36 +\| 41 +\|/);
});

test('spans and footers keep their cells under the right columns', async () => {
  await open(`<table><thead><tr><td><th>Q1<th>Q2<tbody><tr><td rowspan=2>North<td>1<td>2<tr><td>3<td>4
    <tfoot><tr><td colspan=2>Total<td>10</table>`);
  const rows = (await read()).split('\n').map((row) => row.replaceAll(' ', ''));
  assert.deepEqual(rows.toSpliced(1, 1), ['||Q1|Q2|', '|North|1|2|', '||3|4|', '|Total||10|']);
});

test('text has no markup, and raw is cleaned HTML', async () => {
  await open(GUIDE);
  assert.equal(
    await read({ format: 'text' }),
    'Guide\n\nSee the docs.\n\nItem\tPrice\nLamp\t12\n\nif x:\n    y = a < b',
  );
  const raw = await read({ format: 'raw' });
  assert.match(raw, /<h1>Guide<\/h1>.*<td>Lamp<\/td>/s);
  assert.doesNotMatch(raw, /Unseen|script|style|onclick/);
});

test('an element is read alone', async () => {
  await open(GUIDE);
  assert.equal(await read({ element: '#prices', format: 'text' }), 'Item\tPrice\nLamp\t12');
});

test('the live page is read, with frames and shadow roots in place', async () => {
  site.page('<p>Deepest</p>', '/deepest');
  site.page(`<p>Framed</p><iframe src="${site.url}/deepest"></iframe>`, '/framed');
  await open(`<p id=first>Old</p><iframe src="{other}/framed"></iframe><x-y id=host>Slotted</x-y><input id=field>
    <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<p>Closed</p><slot></slot>'</script>`);
  await js(`first.textContent = 'New'; field.value = 'Typed'`);
  for (const format of ['markdown', 'text', 'raw']) {
    assert.match(await read({ format }), /New.*Framed.*Deepest.*Closed.*Slotted.*Typed/s);
  }
});

test('main keeps only the article', async () => {
  await open(`<nav><a href=/a>Menu entry</a></nav><article><h1>Tides</h1>
    ${'<p>The moon pulls the sea, and the sea, slowly and twice a day, climbs the shore and leaves it again.</p>'.repeat(12)}
    </article><footer>Small print</footer>`);
  for (const format of ['markdown', 'text']) {
    const content = await read({ main: true, format });
    assert.match(content, /The moon pulls/);
    assert.doesNotMatch(content, /Menu entry|Small print/);
  }
});

test('a long page comes in parts that say how to continue and join to the whole', async () => {
  await open(Array.from({ length: 2000 }, (_, n) => `<p>Paragraph ${n} é👩</p>`).join(''));
  let part = await call('read');
  assert.ok(Buffer.byteLength(part.content) <= 16_000);
  assert.match(part.text, new RegExp(`continue with offset ${part.nextOffset}`));
  let joined = part.content;
  while (part.nextOffset) joined += (part = await call('read', { offset: part.nextOffset })).content;
  assert.equal(joined, await read({ limit: 0 }));
  assert.match(joined, /Paragraph 1999 é👩/);
});

test('terminal escapes in a page do not reach the terminal', async () => {
  await open(`<pre id=a></pre><script>a.textContent = 'a\\x1b[2J\\x9b\\x07\\rb'</script>`);
  for (const format of ['markdown', 'text', 'raw']) {
    assert.doesNotMatch((await tabd.cli('read', '--format', format)).stdout.replaceAll('\n', ''), /\p{Cc}/u);
  }
});
