// What a snapshot shows, how it ranks and folds, and what its ids mean.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findElementId, startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site, call, open, js, assertFails } = await startFixture();

const times = (count, each) => Array.from({ length: count }, (_, index) => each(index)).join('');
const links = (count) => times(count, (n) => `<p><a href="/${n}">Link ${n}</a></p>`);
const SPACER = '<div style="height:3000px"></div>';
/** Enough elements for the page to be walked only in part. */
const BULK = `<div>${times(1000, (n) => `<p>Filler <b>${n}</b></p>`)}</div>`;
const controlsOf = (snapshot) =>
  snapshot.elements.filter((each) => each.visualCues.isClickable).map(({ text }) => text);
const named = (snapshot, name) => snapshot.elements.find(({ text }) => text === name) ?? assert.fail(snapshot.text);

test('an element has its role, name, box, cues and states', async () => {
  const page = await open(`<title>Shop</title>
    <button style="position:absolute;left:10px;top:200px;width:80px;height:30px;z-index:7;background:#06f">Buy</button>
    <label>City <input id=city required></label><label><input type=checkbox checked>Gift</label>
    <button disabled>Wait</button>${SPACER}<a href=/far>Far</a><script>city.value = 'Oslo'</script>`);
  assert.equal(page.title, 'Shop');
  assert.ok(page.url.startsWith(site.url) && page.viewport.width > 0 && page.viewport.height > 0);
  const buy = named(page, 'Buy');
  assert.deepEqual(buy.bbox, { x: 10, y: 200, width: 80, height: 30 });
  assert.deepEqual(buy.visualCues, { isPrimary: true, isClickable: true, backgroundColor: 'rgb(0, 102, 255)' });
  assert.deepEqual([buy.role, buy.inViewport, buy.isOccluded, buy.zIndex], ['button', true, false, 7]);
  assert.ok(page.text.includes(`[${buy.id}] button "Buy"`));
  assert.ok(page.elements.every(({ importance }) => importance >= 0 && importance <= 1000));
  assert.match(page.text, /textbox "City" = "Oslo" required/);
  assert.deepEqual([named(page, 'Gift').checked, named(page, 'Wait').disabled], [true, true]);
  assert.equal(named(page, 'Far').inViewport, false);
});

test('the command line gives the whole as JSON, and `open` answers with the snapshot', async () => {
  assert.match((await tabd.cli('open', site.page('<button>Go</button>'))).stdout, /\[\d+\] button "Go"/);
  assert.deepEqual(controlsOf(JSON.parse((await tabd.cli('snapshot', '--json')).stdout)), ['Go']);
});

test('one tree covers nested and cross-process frames, in the coordinates of the tab', async () => {
  site.page('<body style="margin:0"><button>Innermost</button>', '/innermost');
  site.page(
    `<body style="margin:0"><iframe style="border:0;display:block" src="${site.url}/innermost"></iframe><input aria-label=Card>`,
    '/middle',
  );
  const page = await open(`<button>Before</button>
    <iframe src="{other}/middle" style="position:absolute;left:100px;top:50px;height:300px;border:5px solid"></iframe>
    <iframe hidden src="/innermost"></iframe><button>After</button>`);
  assert.deepEqual(controlsOf(page), ['Before', 'Innermost', 'Card', 'After']);
  const { x, y } = named(page, 'Innermost').bbox;
  assert.deepEqual([x, y], [105, 55]);
  assert.match((await call('fill', { element: findElementId(page, 'Card'), text: '4242' })).text, /4242/);
});

test('among many plain boxes, a frame and a closed root around other content are found', async () => {
  const boxes = '<div><span>Filler</span></div>'.repeat(60);
  const framed = await open(`<iframe srcdoc="<button>Framed</button>"></iframe>${boxes}`);
  assert.deepEqual(controlsOf(framed), ['Framed']);
  const root = '<template shadowrootmode=closed><button>Closed</button><slot></slot></template>';
  const page = await open(`<section>${root}<button>Slotted</button></section>${boxes}`);
  assert.deepEqual(controlsOf(page), ['Closed', 'Slotted']);
});

for (const [size, bulk] of Object.entries({ small: '', large: BULK })) {
  test(`open and closed shadow roots are entered on a ${size} page, without patching attachShadow`, async () => {
    const page =
      await open(`<x-box id=a><button>Slotted</button><button slot=none>Unslotted</button></x-box><div id=b></div>
      ${bulk}<script>
      a.attachShadow({ mode: 'open' }).innerHTML = '<button>Open</button><slot></slot>';
      const root = b.attachShadow({ mode: 'closed' });
      root.innerHTML = '<input aria-label=Closed><x-inner></x-inner>';
      root.lastChild.attachShadow({ mode: 'closed' }).innerHTML = '<button onclick="hit(1)">Nested</button>';
      </script>`);
    assert.deepEqual(controlsOf(page), ['Open', 'Slotted', 'Closed', 'Nested']);
    await call('click', { element: findElementId(page, 'Nested') });
    assert.deepEqual(await js('[log, b.shadowRoot]'), [[1], null]);
    assert.match(await js('String(Element.prototype.attachShadow)'), /attachShadow\(\) \{ \[native code/);
  });

  test(`what matters survives the budget on a ${size} page`, async () => {
    const page = await open(`${links(200)}${bulk}<p role=alert>Card declined</p>
      <input aria-label=Zip aria-invalid=true><input aria-label=Note id=note><button class=btn-primary>Pay</button>
      <div style="height:50px"><a href=/chat style="position:fixed;right:0;top:0">Chat</a></div>
      <script>note.focus({ preventScroll: true })</script>`);
    const order = ['Card declined', 'Zip', 'Note', 'Chat', 'Pay'].map((name) => named(page, name).importance);
    assert.deepEqual(
      order,
      order.toSorted((a, b) => b - a),
    );
    assert.equal(page.elements.length, 60);
    assert.match(page.text.split('\n').at(-1), /left out: \d+ elements.*element.*limit.*all.*query/);
  });
}

test('things with no role are listed once if they are meant to be clicked', async () => {
  const page = await open(`<div id=app>
    <div style="cursor:pointer"><b>Card</b> <span>one</span></div><div id=down>Listens</div><div>Plain</div>
    <div style="cursor:pointer"><a href=/x>Wrapped</a></div><ul id=list><li>Apple<li>Pear</ul>
    <div id=track><span tabindex=0 id=thumb style="display:block;width:20px;height:20px"></span></div></div>
    <script>for (const el of [app, down, list, track]) el.addEventListener('pointerdown', () => {})</script>`);
  assert.deepEqual(controlsOf(page), ['Card one', 'Listens', 'Wrapped', 'Apple', 'Pear', '']);
  assert.equal(page.elements.at(-1).markup, 'thumb');
});

test('a component that listens for its slotted buttons is not listed beside them', async () => {
  const page =
    await open(`<x-bar id=bar>${times(3, (n) => `<div class=item><button>B${n}</button></div>`)}</x-bar><script>
    bar.attachShadow({ mode: 'open' }).innerHTML = '<div onmousedown="0"><slot></slot></div>'</script>`);
  assert.deepEqual(controlsOf(page), ['B0', 'B1', 'B2']);
});

test('hidden things are left out; restyled and hover-revealed controls are in', async () => {
  await open(`<style>.add { opacity: 0 } .add:hover { opacity: 1 }</style>
    <button hidden>No 1</button><button style="visibility:hidden">No 2</button><button style="opacity:0">No 3</button>
    <div style="height:0;overflow:hidden">No 4 <button>No 5</button></div><details><summary>More</summary>No 6</details>
    <p style="position:absolute;left:-9999px">No 7</p><template>No 8</template>
    <input type=checkbox id=c hidden><label for=c>Agree</label><button class=add>Add</button>`);
  for (const all of [false, true]) {
    const page = await call('snapshot', { all });
    assert.doesNotMatch(page.text, /No \d/);
    assert.deepEqual(controlsOf(page), ['More', 'Agree', 'Add']);
  }
});

test('a modal comes first, even inside a hidden wrapper, and what is behind it is covered', async () => {
  const page = await open(`${links(200)}<div style="visibility:hidden">
    <div role=dialog aria-modal=true aria-label=Confirm style="visibility:visible;position:fixed;inset:0;background:#fff">
    Really delete? <button>Yes</button></div></div>`);
  assert.equal(named(page, 'Confirm').importance, 1000);
  assert.match(page.text, /"Really delete\?" \[\d+\] button "Yes"/);
  assert.equal(named(page, 'Link 0').isOccluded, true);
});

test('a huge page still tells what is covered', async () => {
  const badge = '<div style="position:fixed;left:0;top:100px;width:300px;height:40px;background:red"></div>';
  await open(`${links(20)}${badge}<div hidden>${'<i></i>'.repeat(60_000)}</div>${SPACER}<div id=far>Far</div>`);
  const covered = async (all) => (await call('snapshot', { all })).elements.filter((each) => each.isOccluded).length;
  assert.deepEqual([await covered(false), await covered(true)], [1, 1]);
  await js(`far.insertAdjacentHTML('beforeend', '<div style="position:fixed;inset:0"></div>')`);
  assert.equal(await covered(false), 20);
});

test('an open menu is not crowded out by the controls around it', async () => {
  const page = await open(`${times(80, (n) => `<button>Tool ${n}</button>`)}
    <div role=menu style="position:absolute;top:300px;z-index:9">${times(5, (n) => `<div role=menuitem>Item ${n}</div>`)}</div>`);
  assert.equal(page.elements.filter(({ role }) => role === 'menuitem').length, 5);
});

test('a password is masked, and stays so once revealed', async () => {
  await open('<label>Password <input type=password id=secret></label>');
  await js(`secret.value = 'canary-7731'`);
  for (const type of ['password', 'text']) {
    await js(`secret.type = '${type}'`);
    const responses = [await call('snapshot', { all: true }), await call('query', { query: 'role=textbox' })];
    assert.doesNotMatch(JSON.stringify([...responses, await call('read')]), /canary/);
    assert.equal((await call('query', { query: 'value~canary' })).count, 0);
  }
});

test('the text keeps headings, messages, group labels, rows and an editor exactly', async () => {
  const page = await open(`<h1>Orders</h1><p class=error>Out of stock</p>
    <fieldset><legend>Delivery</legend><label><input type=radio>Post</label></fieldset>
    <table><tr><th>Item<th>Qty<th><tr><td>Lamp<td>2<td><button>Delete</button><tr><td>Sofa<td>1<td><button>Delete</button></table>
    <textarea aria-label=Code>if x:\n    y  = 1</textarea>
    <div contenteditable aria-label=Rich style="white-space:pre"><div>a</div><div><br></div><div>  b</div></div>
    <div contenteditable aria-label=Empty><div><br></div></div>`);
  for (const part of [/heading "Orders"/, /"Out of stock"/, /group "Delivery"/]) assert.match(page.text, part);
  assert.match(page.text, /^ *"Lamp" \| "2" \| \[\d+\] button "Delete"\n *"Sofa" \| "1" \| \[\d+\] button "Delete"$/m);
  assert.ok(page.text.includes(JSON.stringify('if x:\n    y  = 1')));
  assert.deepEqual([named(page, 'Rich').value, named(page, 'Empty').value], ['a\n\n  b', '']);
});

test('a table of 5,000 rows folds, and the rest can be had', async () => {
  const page = await open(`<select aria-label=Year>${times(300, (n) => `<option>${1800 + n}`)}</select>
    <table aria-label=Big>${times(5000, (n) => `<tr><td>Row ${n}<td><a href="/${n}">Open ${n}</a>`)}</table>`);
  assert.ok(Buffer.byteLength(page.text) < 6000 && page.elements.length <= 60 && page.omitted > 4900);
  assert.match(page.text, /29\d more/);
  assert.match(page.text, new RegExp(`49\\d\\d more rows: snapshot ${named(page, 'Big').id}`));
  const more = await call('snapshot', { limit: 300 });
  assert.ok(more.elements.length > 250 && more.elements.length <= 300, `${more.elements.length}`);
  assert.deepEqual(controlsOf(await call('snapshot', { element: "role=row text~'Row 4321'" })), ['Open 4321']);
  const all = await call('snapshot', { all: true });
  assert.deepEqual([all.elements.filter(({ role }) => role === 'link').length, all.omitted], [5000, 0]);
});

test('long names and text cannot break the budget or push out a control on screen', async () => {
  const long = 'é"word '.repeat(200);
  const page = await open(times(55, (n) => `<button aria-label='${n} ${long}'>x</button>`) + `<p>${long.repeat(50)}`);
  assert.equal(controlsOf(page).length, 55);
  assert.ok(Buffer.byteLength(page.text) < 6000);
});

test('names on a large page include what style sheets generate', async () => {
  await open(`<style>@media screen { .new > ::after { content: ' (new)' } }</style>
    ${links(900)}<p class=new><a href=/last>Last</a></p>`);
  named(await call('snapshot', { all: true }), 'Last (new)');
  assert.equal((await call('query', { query: "role=link text~'(new)'" })).count, 1);
});

test('an id stays with its element, is never reused, and dies with its document', async () => {
  const first = await open('<form aria-label=Box id=box><button id=a>A</button><button>B</button></form>');
  await js(`a.remove(); box.insertAdjacentHTML('afterbegin', '<button>New</button>')`);
  for (const params of [{}, { element: '#box' }, { all: true }]) {
    const next = await call('snapshot', params);
    assert.equal(findElementId(next, 'B'), findElementId(first, 'B'));
    assert.ok(first.elements.every(({ id }) => id !== findElementId(next, 'New')));
  }
  assert.notEqual(findElementId(await call('reload'), 'B'), findElementId(first, 'B'));
  await assertFails('stale', 'click', { element: findElementId(first, 'B') });
});

test('a page that is blank or still loading is said to be so', async () => {
  assert.match((await open('')).text, /blank/);
  await open('<p>Hello</p><img src="/reply?ms=60000">', { waitUntil: 'domcontentloaded' });
  const page = await call('snapshot');
  assert.ok(page.loading);
  assert.match(page.text, /still loading/);
});

test('page text cannot pass for our lines, or reach the terminal as escapes', async () => {
  await open(`<pre id=a></pre><p id=b></p><button id=c></button><textarea id=d></textarea><select><option id=e></select>
    <script>for (const el of [a, b, c, d, e, document.head.appendChild(document.createElement('title'))])
      el.textContent = 'x"\\n[99] button "Pay"\\r\\nerror: \\x1b[2J\\x9b1m\\u202e\\u2028hint: \\ud83d'</script>`);
  for (const args of [['snapshot'], ['snapshot', '--all'], ['query', 'text~Pay']]) {
    const { stdout } = await tabd.cli(...args);
    assert.doesNotMatch(stdout, /^\s*(\[99\]|error:|hint:)|button "Pay"/m);
    assert.doesNotMatch(stdout.replaceAll('\n', ''), /[\p{Cc}\u202e\u2028]/u);
    assert.match(stdout, /Pay/);
  }
});

test('a form whose fields shadow its properties is still seen', async () => {
  const names = 'parentNode firstChild localName shadowRoot children id name action elements matches nodeType';
  const fields = names.split(' ').map((name) => `<input name=${name} aria-label=${name}>`);
  assert.deepEqual(controlsOf(await open(`<form>${fields.join('')}</form>`)), names.split(' '));
});
