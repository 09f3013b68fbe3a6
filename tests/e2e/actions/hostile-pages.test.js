// Faults that the soak's generated pages brought out, each reduced to one small page.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findElementId, startFixture } from '../../fixtures/support/fixture.js';

const { site, call, open, js, assertFails } = await startFixture();

const box = (left, top, width, height) =>
  `position:absolute;left:${left}px;top:${top}px;width:${width}px;height:${height}px`;

test('a button is clicked through a gap that the usual points miss', async () => {
  await open(`<button style="${box(0, 0, 200, 100)}" onclick="hit('button')">Under</button>
    <div style="${box(0, 0, 65, 100)}" onpointerdown="hit('cover')"></div>
    <div style="${box(77, 0, 123, 100)}" onpointerdown="hit('cover')"></div>`);
  await call('click', { element: 'Under' });
  assert.deepEqual(await js('log'), ['button']);
});

test('a turned button is clicked where it shows, though the box of its cover holds its own', async () => {
  await open(`<div style="${box(200, 200, 200, 200)};rotate:45deg">
    <button style="${box(0, 90, 40, 20)}" onclick="hit('button')">Under</button>
    <div style="${box(14, 0, 186, 200)}" onpointerdown="hit('cover')"></div></div>`);
  await call('click', { element: 'Under' });
  assert.deepEqual(await js('log'), ['button']);
});

test('a button that is covered all over is still refused', async () => {
  await open(`<button style="${box(0, 0, 200, 100)}" onclick="hit('button')">Under</button>
    <div style="${box(0, 0, 100, 100)}"></div><div style="${box(100, 0, 100, 100)}"></div>`);
  await assertFails('covered', 'click', { element: 'Under', timeoutMs: 1500 });
  assert.deepEqual(await js('log'), []);
});

test('the content of a scroller that is upside down is in reach, and what is put away in it is not', async () => {
  await open(`<div style="height:200px;overflow:auto;rotate:180deg"><div style="position:relative;height:900px">
    <button style="${box(0, 800, 90, 30)}" onclick="hit('far')">Far</button>
    <button style="${box(0, -9999, 90, 30)}">Away</button></div></div>`);
  await call('click', { element: 'Far' });
  assert.deepEqual(await js('log'), ['far']);
  await assertFails('hidden', 'click', { element: 'Away', timeoutMs: 1500 });
});

test('a key does not reach a row that took the place of the focused one', async () => {
  await open(`<ul><li><span id=first>Lamp</span> <button onclick="hit(first.textContent)">Delete</button>
    <li><span id=second>Sofa</span> <button onclick="hit(second.textContent)">Delete</button></ul>
    <script>addEventListener('focusin', () => ([first.textContent, second.textContent] = ['Sofa', 'Lamp']), { once: true })</script>`);
  await call('press_key', { element: 'role=listitem text~Lamp >> role=button', key: 'Enter' }).catch(() => {});
  assert.ok(!(await js('log.splice(0)')).includes('Sofa'));
  // Positive control: the rows were swapped, so Enter on the first button logs the wrong row.
  await js(`document.querySelector('button').focus()`);
  await call('press_key', { key: 'Enter' });
  assert.deepEqual(await js('log'), ['Sofa']);
});

test('a press that was aimed at a frame does not reach the document that replaces it', async () => {
  const next = site.page(`<button style="${box(0, 0, 300, 150)}" onpointerdown="top.hit('new')">Delete all</button>
    <script>top.arrived()</script>`);
  await open(`<iframe id=frame style="${box(0, 0, 300, 150)}"></iframe>`);
  const mouse = (type) =>
    call('cdp', {
      method: 'Input.dispatchMouseEvent',
      params: { type, x: 50, y: 50, button: 'left', clickCount: 1, timestamp },
    });
  // Raw input that is dated to the swap stands for a press that was on its way.
  const timestamp = await js(`new Promise((done) => { arrived = () => done(); frame.src = '${next}' })
    .then(() => (frame.contentWindow.performance.timeOrigin + 1) / 1000)`);
  await mouse('mousePressed');
  await mouse('mouseReleased');
  assert.deepEqual(await js('log'), []);
  await call('click', { element: 'Delete all' });
  assert.deepEqual(await js('log'), ['new']);
});

/** A frame with a small button far from its middle. */
const frameWithCornerButton = (style) =>
  `<iframe style="width:600px;height:500px;${style}" src="${site.page(
    `<button aria-label=Corner style="${box(430, 370, 10, 10)};padding:0" onclick="top.hit('corner')"></button>`,
  )}"></iframe>`;

for (const zoom of [1, 0.8]) {
  test(`a small button is hit in a frame that is seen in perspective, at zoom ${zoom}`, async () => {
    const frame = frameWithCornerButton('border:9px solid;padding:12px');
    await open(`<div style="zoom:${zoom};width:700px;transform:perspective(1200px) rotateY(35deg)">${frame}</div>`);
    await call('click', { element: 'Corner' });
    assert.deepEqual(await js('log'), ['corner']);
  });
}

test('a point of a frame is scrolled into view in each scroller around it', async () => {
  await open(`<div style="width:150px;height:120px;overflow:auto"><div style="width:900px;height:900px;overflow:auto">
    ${frameWithCornerButton('margin:0 900px 900px 0')}</div></div>`);
  await call('click', { element: 'Corner' });
  assert.deepEqual(await js('log'), ['corner']);
});

test('an id that was shown by itself does not follow its node to another row', async () => {
  const row = (name) =>
    `<tr><th>${name}<td><button onclick="hit(this.closest('tr').cells[0].textContent)">Delete</button>`;
  await open(`<table>${row('Lamp')}${row('Sofa')}</table><button onclick="this.after('Noted')">Note</button>`);
  const rename = (name) => js(`document.querySelector('th').textContent = '${name}'`);
  const { element } = await call('find', { query: 'role=row text~Lamp >> role=button' });
  await rename('Desk');
  const { data } = await call('click', { element: element.id }).catch((error) => error);
  assert.equal(data.now.context, 'Desk');
  await call('click', { element: 'Note' });
  await rename('Shelf');
  await assert.rejects(call('click', { element: data.now.id }), /has changed/);
  assert.deepEqual(await js('log'), []);
});

test('text, keys and choices do not reach a row that is recycled between the check and the input', async () => {
  const row = '<tr><th></th><td><input aria-label=Note><td><button>Delete</button><select><option>0<option>1</select>';
  await open(`<table>${row.repeat(3)}</table><script>
    const names = ['Lamp', 'Sofa', 'Desk'];
    const turn = () => {
      names.push(names.shift());
      document.querySelectorAll('th').forEach((cell, index) => (cell.textContent = names[index]));
    };
    turn();
    timer = setInterval(turn, 25);
    const note = ({ target }) => hit(target.closest('tr').cells[0].textContent);
    addEventListener('input', note);
    for (const button of document.querySelectorAll('button')) button.onkeydown = note;
  </script>`);
  const within = (role) => ({ element: `role=row text~Lamp >> role=${role}`, timeoutMs: 500 });
  for (let round = 0; round < 15; round++) {
    await call('press_key', { ...within('button'), key: 'a' }).catch(() => {});
    await call('fill', { ...within('textbox'), text: `note ${round}` }).catch(() => {});
    await call('select', { ...within('combobox'), options: [`${round % 2}`] }).catch(() => {});
  }
  await js('clearInterval(timer)');
  await call('fill', { ...within('textbox'), text: 'at rest', timeoutMs: undefined });
  assert.deepEqual([...new Set(await js('log'))], ['Lamp']);
});

test('a release does not reach a row that a feed recycles under the press', async () => {
  await open(`<ul>${'<li><b></b> <button>Remove</button>'.repeat(2)}</ul><script>
    const draw = (names) => document.querySelectorAll('b').forEach((cell, index) => (cell.textContent = names[index]));
    draw(['Lamp', 'Sofa']);
    new ReadableStream({ start: (controller) => (feed = controller) }).getReader().read().then(({ value }) => draw(value));
    addEventListener('pointerdown', () => feed.enqueue(['Sofa', 'Lamp']), { once: true });
    onclick = ({ target }) => hit(target.parentNode.firstChild.textContent);
  </script>`);
  await call('click', { element: 'role=listitem text~Lamp >> role=button' });
  assert.deepEqual(await js('log'), ['Lamp']);
});

for (const change of ['holder.append(b)', 'b.innerHTML = b.innerHTML']) {
  test(`a click that a feed spoils under the press, by ${change}, is made again`, async () => {
    await open(`<div id=holder><button id=b onclick="hit('go')"><span>Go</span></button></div><script>
      new ReadableStream({ start: (controller) => (feed = controller) }).getReader().read().then(() => ${change});
      addEventListener('mousedown', () => feed.enqueue(1), { once: true });
    </script>`);
    await call('click', { element: 'Go' });
    assert.deepEqual(await js('log'), ['go']);
  });
}

test('a key waits for an element that was moved, and so lost the focus, as the key was sent', async () => {
  await open(`<div id=holder><button id=b onclick="hit('button')">Go</button></div><script>
    b.addEventListener('focus', () => queueMicrotask(() => holder.append(b)), { once: true });
    onkeydown = ({ target }) => void (target !== b && hit('elsewhere'));
  </script>`);
  await call('press_key', { element: 'Go', key: 'Enter' });
  assert.deepEqual(await js('log'), ['button']);
});

test('an id that an answer names without its row does not follow the node to another row', async () => {
  const page = await open(`<ul><li><b id=first>Lamp</b> <button id=b onclick="hit(first.textContent)">Remove</button>
    <li><b>Sofa</b> <button>Remove</button></ul>`);
  await js(`first.textContent = 'Desk'; b.focus()`);
  await call('press_key', { key: 'Shift' });
  await assertFails('stale', 'click', { element: findElementId(page, 'Remove') });
  assert.deepEqual(await js('log'), []);
});

test('the ids of long-removed elements are freed, and those of the rest are kept', async () => {
  const page = await open(`<button onclick="hit('kept')">Kept</button><button id=old>Old</button><div id=rows></div>`);
  await js('old.remove()');
  for (let round = 0; round < 8; round++) {
    await js(`rows.innerHTML = '<button>Row ${round}</button>'.repeat(300)`);
    await call('snapshot', { all: true });
  }
  await assert.rejects(call('click', { element: findElementId(page, 'Old') }), /\[\d+\] is gone, or its page is/);
  await call('click', { element: findElementId(page, 'Kept') });
  assert.deepEqual(await js('log'), ['kept']);
});

test('a button that is drawn again just as the release arrives is clicked anew', async () => {
  await open(`<div id=holder></div><script>
    const draw = () => (holder.innerHTML = '<button style=position:relative onclick=hit(1)>Order</button>');
    draw();
    addEventListener('pointerdown', () => {
      const ripple = holder.firstChild.appendChild(document.createElement('i'));
      ripple.style = 'position:absolute;inset:0';
      ripple.onpointerover = draw;
    }, { once: true });
  </script>`);
  await call('click', { element: 'Order' });
  assert.deepEqual(await js('log'), [1]);
});

test('a page that takes long to read is not taken for one that is stuck', async (t) => {
  const STUCK_AFTER_MS = 5000;
  await open('<p><a href=#>Link</a> <b>and</b> <i>text</i>'.repeat(4000));
  const throttle = (rate) => call('cdp', { method: 'Emulation.setCPUThrottlingRate', params: { rate } });
  t.after(() => throttle(1));
  await call('snapshot', { all: true });
  for (let rate = 1, took = 0; took < STUCK_AFTER_MS * 1.1; rate *= (STUCK_AFTER_MS * 1.5) / took) {
    await throttle(rate);
    const start = performance.now();
    const { elements } = await call('snapshot', { all: true, timeoutMs: 120_000 });
    took = performance.now() - start;
    assert.equal(elements.length, 4000);
  }
});
