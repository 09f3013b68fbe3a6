// `has_text` matches the text that a person sees, now or after scrolling.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startFixture } from '../../fixtures/support/fixture.js';

const { call, open, js } = await startFixture();

const hasText = async (...args) => (await call('holds', { predicates: [{ predicate: 'has_text', args }] })).holds[0];

const openPage = (html) => open(`<!doctype html>${html}`);
const SPACER = '<div style="height:5000px"></div>';

/** Each page hides "Stored" by the style of `#target` alone. */
const HIDDEN_PAGES = [
  ...[
    'opacity:0',
    'filter:opacity(0)',
    'visibility:hidden',
    'content-visibility:hidden',
    'height:0;overflow:hidden',
    'width:0;overflow:clip',
    'height:0;contain:paint',
    'max-height:0;overflow:auto;border:8px solid',
    'position:absolute;width:1px;height:1px;overflow:hidden',
    'position:absolute;clip:rect(0 0 0 0)',
    'clip-path:inset(50%)',
    'clip-path:circle(0)',
    'clip-path:polygon(0 0,0 0,0 0)',
    'transform:scale(0)',
    'scale:1 0',
    'font-size:0',
    'color:transparent',
    'color:oklch(0.5 0.1 20 / 0);text-shadow:0 0 2px transparent',
    'position:absolute;left:-9999px',
    'position:relative;top:-999px',
    'text-indent:-9999px',
    'position:fixed;bottom:0;transform:translateY(100%)',
    'position:fixed;left:100%',
  ].map((style) => `<div id=target style="${style}"><div><b>Stored</b></div></div>${SPACER}`),
  '<div id=target style="height:20px;line-height:20px;overflow:hidden">First<br>Stored</div>',
  '<div id=target style="height:0;overflow:hidden;position:relative"><b style="position:absolute">Stored</b></div>',
  '<div id=target style="height:0;overflow:hidden"><div style="height:50px;overflow:auto">Stored</div></div>',
  '<body style="overflow-x:hidden"><p id=target style="position:absolute;left:100%">Stored</p>',
  '<input id=target style="opacity:0" value=Stored>',
  '<svg><text id=target y=20 style="fill:none">Stored</text></svg>',
  `<div id=target style="opacity:0"><template shadowrootmode=closed><p>Stored</p></template></div>`,
  `<div><template shadowrootmode=open><p part=target><slot></slot></p></template>Stored</div>
   <style id=target>::part(target) { opacity: 0 }</style>`,
];

for (const html of HIDDEN_PAGES) {
  test(`hidden: ${html.replace(SPACER, '')}`, async () => {
    await openPage(html);
    assert.equal(await hasText('Stored'), false);
    await js(`target.localName === 'style' ? target.remove() : target.removeAttribute('style')`);
    assert.equal(await hasText('Stored'), true);
  });
}

const VISIBLE_PAGES = [
  `${SPACER}Stored`,
  `Stored${SPACER}<script>scrollTo(0, 4000)</script>`,
  `<body style="overflow:hidden">${SPACER}Stored`,
  `<div style="height:50px;overflow:auto">${SPACER}Stored</div>`,
  `<div style="height:50px;overflow:auto;display:flex;flex-direction:column-reverse"><p style="flex:0 0 900px"></p>Stored</div>`,
  `<div style="height:50px;overflow:auto;scale:1 -1">${SPACER}Stored</div>`,
  `<div style="position:fixed;inset:0;overflow:hidden"><div style="height:100%;overflow:auto">${SPACER}Stored</div></div>`,
  `<html dir=rtl><p style="margin-right:5000px">Stored</p>`,
  `${SPACER}<div style="content-visibility:auto">${SPACER}<p>Stored</p></div>`,
  `${SPACER}<div style="overflow:hidden">Title<div style="content-visibility:auto">${SPACER}<p>Stored</p></div></div>`,
  '<div style="width:40px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">A long line <b>Stored</b></div>',
  '<div style="display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1;overflow:hidden">A<br>Stored</div>',
  '<div style="height:0;overflow:hidden"><b style="position:absolute">Stored</b></div>',
  '<div style="height:0;overflow:hidden;position:relative"><b style="position:fixed">Stored</b></div>',
  '<div style="opacity:0"><dialog id=modal>Stored</dialog></div><script>modal.showModal()</script>',
  '<div style="height:0">Stored</div>',
  '<div style="display:contents;opacity:0">Stored</div>',
  '<div style="font-size:0;visibility:hidden"><b style="font-size:16px;visibility:visible">Stored</b></div>',
  '<h1 style="color:transparent;background:linear-gradient(red,blue) text"><b>Stored</b></h1>',
  '<p style="color:transparent;text-shadow:0 0 1px red">Stored</p>',
  '<p style="color:transparent;-webkit-text-stroke:1px red">Stored</p>',
  '<p style="clip-path:inset(0 round 4px);color:black">Stored</p>',
  '<p>St<b>or</b><i hidden>x</i><i style="position:absolute;left:-9999px">x</i>ed</p>',
  '<textarea>Stored</textarea>',
  '<select><option>Stored</select>',
  '<input type=submit value=Stored>',
];

for (const html of VISIBLE_PAGES) {
  test(`visible: ${html.replaceAll(SPACER, '…')}`, async () => {
    await openPage(html);
    assert.equal(await hasText('Stored'), true);
  });
}

test('matching normalizes whitespace, keeps case and skips invisible text', async () => {
  await openPage(`<p>Order <b style="opacity:0">not</b>\n sent</p><table><tr><td>Lamp<td><p>$39</table>`);
  assert.equal(await hasText('der   sent Lamp $3'), true);
  for (const text of ['not sent', 'order sent', 'Ordersent', 'Lamp$39']) assert.equal(await hasText(text), false, text);
});

test('the content of closed details is hidden', async () => {
  await openPage('<details id=target><summary>More</summary>Stored</details>');
  assert.equal(await hasText('Stored'), false);
  await js('target.open = true');
  assert.equal(await hasText('More Stored'), true);
});

test('a password is never matched', async () => {
  await openPage('<input value=ada><input type=password value=quince>');
  assert.equal(await hasText('ada'), true);
  assert.equal(await hasText('quince'), false);
});

test('a scoped match accepts the name of a visible element', async () => {
  await openPage(`<button id=labelled aria-label=Close>x</button><button id=titled title=Close></button>
    <button id=icon><svg aria-label=Close width=9 height=9></svg></button><label>Close <input id=field></label>
    <p id=toast><span style="opacity:0">Stored</span> Draft</p>`);
  for (const query of ['#labelled', '#titled', '#icon', '#field']) assert.ok(await hasText(query, 'Close'), query);
  assert.equal(await hasText('#toast', 'Draft'), true);
  assert.equal(await hasText('#toast', 'Close'), false);
});

test('a match is found among 100,000 nodes', async () => {
  await openPage(
    `${'<p><a href=/x>Some link</a> and its text</p>'.repeat(25_000)}<p id=target style="opacity:0">Stored`,
  );
  assert.equal(await hasText('text Stored'), false);
  await js('target.style.opacity = 1');
  assert.equal(await hasText('text Stored'), true);
});
