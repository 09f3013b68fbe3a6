// Why an element looks as it does, a page's vitals, comparing pictures, and printing.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createTempDirectory } from '../../fixtures/support/callers.js';
import { findElementId, startFixture } from '../../fixtures/support/fixture.js';

const { site, call, open, js, assertFails } = await startFixture();
const serve = (path, type, lines) =>
  site.page((_, response) => response.writeHead(200, { 'content-type': type }).end(lines.join('\n')), path);
const inspect = (element, properties) => call('inspect', { element, properties });

test('inspect gives the box, the styles, and the rules that won with their file and line', async () => {
  serve('/app.css', 'text/css', [
    'body { cursor: wait }',
    '.buy { color: red; background: yellow !important; margin-top: 9px }',
    '#buy { color: green; background: blue; margin: 4px }',
    '@layer base { #buy { font-size: 30px } }',
    '.buy { font-size: 11px; position: absolute; left: 6px; top: 16px; width: 80px; height: 30px }',
  ]);
  await open('<link rel=stylesheet href=/app.css><div id=buy class=buy style="opacity: 0.9">Buy</div>');
  const { text, styles, rules } = await inspect('Buy');
  assert.match(text, /^box 80x30 at 10,20$/m);
  assert.deepEqual([styles.color, styles['background-color']], ['rgb(0, 128, 0)', 'rgb(255, 255, 0)']);
  const linesOf = (name) => rules.filter((rule) => name in rule.declarations).map(({ place }) => place?.line);
  assert.deepEqual(['color', 'background', 'font-size', 'cursor'].map(linesOf), [[3], [2], [5], [1]]);
  assert.match(text, /style attribute { opacity: 0.9 }/);
  assert.match(text, /\/app\.css:2:1 \(overridden: margin-top, color\)/);
  assert.deepEqual((await inspect('Buy', ['margin-top', 'colour'])).styles, {
    'margin-top': '4px',
    colour: '(not a property)',
  });
});

test('a rule in the document has its line there, and one that a script made has none', async () => {
  await open(`<p>Text</p>\n<style>\np { color: red }</style><script>
    const sheet = new CSSStyleSheet(); sheet.replaceSync('p { margin: 1px }'); document.adoptedStyleSheets = [sheet];
    document.head.appendChild(document.createElement('style')).sheet.insertRule('p { padding: 2px }')</script>`);
  const { rules } = await inspect('Text');
  const lineOf = (name) => rules.find((rule) => name in rule.declarations).place?.line;
  assert.deepEqual(['color', 'margin', 'padding'].map(lineOf), [3, undefined, undefined]);
});

test('listeners are placed, delegated ones too, and the page runs on afterwards', async () => {
  serve('/app.js', 'text/javascript', [
    `document.querySelector('button').addEventListener('mouseover', () => {});`,
    `document.querySelector('ul').addEventListener('click', () => { debugger; hit('list') });`,
  ]);
  await open('<ul id=list><li><button>Go</button></ul><script src=/app.js></script>');
  assert.match((await inspect('Go')).text, /mouseover at \/app\.js:1:\d+\n {2}click on ul#list at \/app\.js:2:/);
  await call('click', { element: 'Go' });
  assert.deepEqual(await js('log'), ['list']);
});

test('inspect says what covers or hides an element', async () => {
  await open(`<div class=panel hidden><p><a href=#>Folded</a></div><button style="opacity: 0">Clear</button>
    <button>Under</button><div class=veil style="position: fixed; inset: 0"></div>`);
  assert.equal((await inspect('Folded')).hiddenBecause, 'its ancestor div.panel has display: none');
  assert.equal((await inspect('Clear')).hiddenBecause, 'it has opacity: 0');
  assert.match((await inspect('Under')).text, /^covered by \[\d+\].*div\.veil/m);
});

test('inspect reaches into shadow roots and frames of other sites', async () => {
  const frame = site.page('<style>b { color: red }</style><b onclick="hit(1)">Framed</b>');
  await open(`<p><template shadowrootmode=open><style>i { color: red }</style><i onclick="hit(1)">Shaded</i></template></p>
    <iframe src="${frame.replace(site.url, site.other)}"></iframe>`);
  for (const name of ['Shaded', 'Framed']) assert.match((await inspect(name)).text, /{ color: red }[^]*click at/);
});

test('the durable query finds the same thing after the page has changed', async () => {
  const row = (name) => `<tr><td>${name}<td><button onclick="hit('${name}')">Delete</button>`;
  const form = (name) => `<form aria-label=${name}><button type=button onclick="hit('${name}')">Save</button></form>`;
  const page = (rows, forms) =>
    `<table><tr><th>Item<th>Action${rows.map(row).join('')}</table>${forms.map(form).join('')}`;
  const snapshot = await open(page(['Lamp', 'Sofa'], ['Billing', 'Shipping']));
  const queries = [];
  for (const label of ['Delete#1', 'Save#1']) queries.push((await inspect(findElementId(snapshot, label))).query);
  await open(page(['Sofa', 'Desk', 'Lamp'], ['Shipping', 'Billing']));
  for (const element of queries) await call('click', { element });
  assert.deepEqual(await js('log'), ['Sofa', 'Shipping']);
});

test('vitals blame the largest paint, what shifted and the slow control', async () => {
  const page = site.page(`<div id=gap style="height: 1px"></div><h1 style="font-size: 90px">Big news</h1>
    <button onclick="for (const end = Date.now() + 250; Date.now() < end; );">Slow</button>`);
  await call('navigate', { url: `${page}?ms=200` });
  const early = await call('vitals');
  assert.match(early.text, /^LCP \d+ ms .*heading "Big news"\nCLS 0 good\nINP not measured/);
  assert.ok(early.ttfb.value >= 195 && early.lcp.value >= early.ttfb.value, early.text);
  await js(`gap.style.height = '400px'`);
  assert.match((await call('vitals')).text, /^CLS 0\.\d+ .*heading "Big news"/m);
  await call('click', { element: 'Slow' });
  const { inp } = await call('vitals');
  assert.ok(inp.value >= 240 && inp.rating !== 'good');
  assert.equal(inp.element.text, 'Slow');
});

test('a comparison gives the share changed, the elements and a difference image', async (t) => {
  const baseline = join(await createTempDirectory(t), 'page.png');
  const compare = (params) => call('compare_screenshot', { baseline, threshold: 1, ...params });
  await open(`<h1>Same</h1><input aria-label=Note autofocus>
    <button id=buy style="position: absolute; left: 300px; top: 200px; width: 128px; height: 80px; border: 0; border-radius: 0">Buy</button>`);
  assert.equal((await compare({ update: true })).savedBaseline, true);
  assert.equal((await compare()).changed, 0);
  await js(`buy.style.background = buy.style.color = 'blue'`);
  const { changed, regions, diffPath } = await compare();
  assert.equal(changed, 0.01);
  assert.deepEqual(
    regions.map(({ rect, elements }) => [rect, elements.map(({ text }) => text)]),
    [[{ x: 300, y: 200, width: 128, height: 80 }, ['Buy']]],
  );
  assert.equal(readFileSync(diffPath).toString('latin1', 1, 4), 'PNG');
  await compare({ update: true });
  assert.equal((await compare()).changed, 0);
});

test('a whole page or an element is compared while scrolled, and a new size is told', async (t) => {
  const directory = await createTempDirectory(t);
  const whole = { baseline: join(directory, 'whole.png'), fullPage: true, threshold: 1 };
  const part = { baseline: join(directory, 'part.png'), element: 'css=#price', threshold: 1 };
  await open('<h1>Top</h1><p id=price style="margin: 2000px 0">Price 10</p>');
  for (const params of [whole, part]) await call('compare_screenshot', { ...params, update: true });
  await js(`scrollTo(0, 1700); price.textContent = 'Price 99'`);
  for (const params of [whole, part]) assert.match((await call('compare_screenshot', params)).text, /"Price 99"$/);
  await js(`price.style.height = '100px'`);
  await assert.rejects(call('compare_screenshot', { ...part, threshold: 0 }), /the size went from \d+x\d+ to \d+x10\d/);
});

test('a baseline that is no picture is an error, and is kept', async (t) => {
  const baseline = join(await createTempDirectory(t), 'notes.png');
  writeFileSync(baseline, 'notes');
  await open('Text');
  await assert.rejects(call('compare_screenshot', { baseline }), /notes\.png/);
  await assertFails('invalid_params', 'compare_screenshot', { baseline, diffPath: baseline });
  assert.equal(readFileSync(baseline, 'utf8'), 'notes');
});

test('a PDF has the pages and paper that were asked for', async (t) => {
  const path = join(await createTempDirectory(t), 'page.pdf');
  async function pagesOf(params) {
    await call('pdf', { path, ...params });
    const boxes = readFileSync(path, 'latin1').matchAll(/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]/g);
    return [...boxes].map(([, ...points]) => points.map((side) => (side / 72).toFixed(1)).join('x'));
  }
  await open('<p style="break-after: page">One<p>Two');
  await assert.rejects(call('pdf', { path, pages: '9' }), /range/);
  assert.ok(!existsSync(path));
  assert.deepEqual(await pagesOf(), ['8.5x11.0', '8.5x11.0']);
  assert.deepEqual(await pagesOf({ paper: 'a4', landscape: true, pages: '2' }), ['11.7x8.3']);
  await open('<style>@page { size: 4in 6in }</style>Label');
  assert.deepEqual(await pagesOf(), ['4.0x6.0']);
});
