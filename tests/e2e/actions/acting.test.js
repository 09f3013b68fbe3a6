// Clicking, and what ids and queries mean.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { findElementId, startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site, call, open, js, assertFails } = await startFixture();
const BRIEFLY = { timeoutMs: 700 };

test('a click is real input, with any button, count and modifiers', async () => {
  await open(`<button id=b>Go</button><script>
    for (const type of ['click', 'dblclick', 'auxclick', 'contextmenu'])
      b.addEventListener(type, (e) => hit([type, e.button, e.shiftKey, e.isTrusted].join(' ')));
  </script>`);
  const events = async (params) => (await call('click', { element: 'Go', ...params }), js('log.splice(0)'));
  assert.deepEqual(await events({ modifiers: 8 }), ['click 0 true true']);
  assert.equal((await events({ clicks: 2 })).at(-1), 'dblclick 0 false true');
  assert.deepEqual(await events({ button: 'middle' }), ['auxclick 1 false true']);
  assert.ok((await events({ button: 'right' })).includes('contextmenu 2 false true'));
});

test('a rectangle is clicked at its centre, and its highlight is no change', async () => {
  await open('<body style="height:400px" onclick="hit([event.x, event.y])">');
  const clicked = await call('click', { rect: { x: 10, y: 20, w: 100, h: 40 }, highlight: true });
  assert.deepEqual(await js('log'), [[60, 40]]);
  assert.equal(clicked.outcome, 'no_change');
  await assertFails('invalid_params', 'click', { x: 5000, y: 5 });
});

test('a highlight takes no input and goes by itself', async () => {
  await open(`<button onclick="hit('go')">Go</button>`);
  await call('highlight', { element: 'Go', durationMs: 300 });
  await call('click', { element: 'Go' });
  assert.deepEqual(await js('log'), ['go']);
  await call('wait_for', { predicate: 'js', args: ['document.documentElement.childElementCount == 2'] });
});

test('a button of which only the top shows is clicked', async () => {
  await open(`<body style="margin:0"><div style="height:calc(100vh - 10px)"></div>
    <button style="height:200px" onclick="hit('go')">Go</button>`);
  await call('click', { element: 'Go' });
  assert.deepEqual(await js('log'), ['go']);
});

test('a cover is named with its id, and the way to close it', async () => {
  await open(`<button onpointerdown="hit('pay')">Pay</button>
    <div role=dialog aria-label=Newsletter style="position:fixed;inset:0"><br><br>
    <button onclick="this.parentNode.remove()">No thanks</button></div>`);
  const { coveredBy, hint } = await assertFails('covered', 'click', { element: 'Pay', ...BRIEFLY });
  assert.equal(coveredBy.text, 'Newsletter');
  assert.deepEqual(await js('log'), []);
  await call('click', { element: Number(hint.match(/\[(\d+)\]/)[1]) });
  await call('click', { element: 'Pay' });
  assert.deepEqual(await js('log'), ['pay']);
});

test('an open menu does not take the click of the button under it', async () => {
  await open(`<button onclick="hit('save')">Save</button>
    <ul role=menu style="position:absolute;top:0;left:0;margin:0;padding:0;width:200px">
    <li role=menuitem style="height:60px" onclick="hit('item')">Erase</ul>`);
  await assertFails('covered', 'click', { element: 'Save', ...BRIEFLY });
  assert.deepEqual(await js('log'), []);
});

test('a hidden, missing or restless element is refused', async () => {
  const page = await open('<button id=a>Shy</button><button id=b>Restless</button>');
  await js(`a.hidden = true; b.animate({translate: ['0px', '900px']}, 9000); 0`);
  await assertFails('hidden', 'click', { element: findElementId(page, 'Shy'), ...BRIEFLY });
  await assertFails('unstable', 'click', { element: 'Restless', ...BRIEFLY });
  await assertFails('not_found', 'click', { element: 'Absent', ...BRIEFLY });
  assert.equal((await tabd.cli('click', '999999')).code, 1);
});

test('a query waits for its element', async () => {
  await open('<p>Soon</p>');
  await js(`setTimeout(() => (document.body.innerHTML = '<button onclick="hit(1)">Late</button>'), 200); 0`);
  await call('click', { element: 'Late' });
  assert.deepEqual(await js('log'), [1]);
});

test('a query that fits several is refused, with what tells them apart', async () => {
  await open('<ul><li>Lamp <button onclick="hit(1)">Delete</button><li>Sofa <button onclick="hit(2)">Delete</button>');
  const { message, candidates } = await assertFails('ambiguous', 'click', { element: 'Delete' });
  assert.match(message, /Lamp[^]*Sofa/);
  await call('click', { element: candidates[1].id });
  assert.deepEqual(await js('log'), [2]);
});

test('an id names one node across snapshots', async () => {
  const page = await open('<body onclick="hit(event.target.textContent)"><button>A</button><button>B</button>');
  await js(`document.body.insertAdjacentHTML('afterbegin', '<button>New</button>')`);
  await call('snapshot');
  await call('click', { element: findElementId(page, 'B') });
  assert.deepEqual(await js('log'), ['B']);
});

test('a stale id shows what it is now, and offers the replacement', async () => {
  const page = await open('<body onclick="hit(event.target.textContent)"><button id=b>Pay $10</button>');
  await js(`b.textContent = 'Pay $1000'; b.insertAdjacentHTML('afterend', '<button>Pay $10</button>')`);
  const { now, candidates } = await assertFails('stale', 'click', { element: findElementId(page, 'Pay $10') });
  assert.equal(now.text, 'Pay $1000');
  await call('click', { element: candidates[0].id });
  assert.deepEqual(await js('log'), ['Pay $10']);
});

test('following a link expires the ids of its page', async () => {
  const page = await open(`<a href="${site.page('<button>Stay</button>')}">Leave</a><button>Stay</button>`);
  await call('click', { element: 'Leave' });
  await assertFails('stale', 'click', { element: findElementId(page, 'Stay') });
});

test('a same-origin frame is clicked through its border and padding', async () => {
  const inner = site.page(`<button style="margin:70px" onclick="parent.hit('in')">In</button>`);
  await open(`<iframe src="${inner}" style="margin:40px;border:30px solid;padding:25px"></iframe>`);
  await call('click', { element: 'In' });
  assert.deepEqual(await js('log'), ['in']);
});

test('hover and focus show what they bring up', async () => {
  await open(`<style>p{display:none} #a:hover+p,#b:focus+p{display:block}</style>
    <button id=a>Help</button><p>Hover tip</p><input id=b aria-label=Name><p>Focus tip</p>`);
  assert.match((await call('hover', { element: 'Help' })).text, /\+ "Hover tip"/);
  assert.match((await call('focus', { element: 'Name' })).text, /\+ "Focus tip"/);
});

test('the raw mouse presses, moves and releases', async () => {
  await open(`<script>onmousedown = onmouseup = onmousemove = (e) => hit([e.type, e.x, e.buttons].join(' '))</script>`);
  await call('mouse_down', { x: 10, y: 10 });
  await call('mouse_move', { x: 50, y: 10, steps: 2 });
  await call('mouse_up');
  const dragged = ['mousedown 10 1', 'mousemove 30 1', 'mousemove 50 1', 'mouseup 50 0'];
  assert.deepEqual((await js('log')).slice(-4), dragged);
});

test('a pointer drag goes to an element or by a distance', async () => {
  await open(`<button id=k>Knob</button><p id=z style="margin-top:200px">Zone</p><script>
    k.onpointerdown = (down) => (onpointerup = (up) => hit(up.target == z ? 'zone' : up.x - down.x));
  </script>`);
  await call('drag', { element: 'Knob', to: 'Zone' });
  await call('drag', { element: 'Knob', deltaX: 120 });
  assert.deepEqual(await js('log'), ['zone', 120]);
});

test('a drag leaves frames for a widget that follows the mouse once a frame', async () => {
  await open(`<button style="position:absolute;left:0;width:20px" id=knob>K</button><script>
    let [seen, drawn, isHeld] = [0, 0, false];
    knob.onpointerdown = () => (isHeld = true);
    onpointermove = ({ x }) => isHeld && ((seen = x), requestAnimationFrame(() => (drawn = seen)));
    onpointerup = () => hit(drawn);
  </script>`);
  await call('drag', { element: 'K', deltaX: 120 });
  assert.deepEqual(await js('log'), [130]);
});

const HTML5_DRAG = `<div draggable=true ondragstart="event.dataTransfer.setData('text', 'card 7')">Card</div>
  <p style="margin-top:100px">Wall</p><div style="height:2000px"></div>
  <p ondragover="return false" ondrop="this.append(' has ' + event.dataTransfer.getData('text'))">Done</p>`;

test('an HTML5 drag carries its data to a place off screen', async () => {
  await open(HTML5_DRAG);
  assert.match((await call('drag', { element: 'Card', to: 'Done' })).text, /Done has card 7/);
});

test('an HTML5 drag that nothing takes does not pass for a change', async () => {
  await open(HTML5_DRAG);
  assert.equal((await call('drag', { element: 'Card', to: 'Wall' })).outcome, 'no_change');
});

test('scroll moves the page, goes to an element, or moves inside one', async () => {
  await open(`<div id=s role=region aria-label=Terms style="height:100px;overflow:auto"><p style="height:900px">Long</div>
    <div style="height:4000px"></div><button>End</button>`);
  await call('scroll', { element: 'Terms', deltaY: 200 });
  assert.deepEqual(await js('[s.scrollTop, scrollY]'), [200, 0]);
  await call('scroll', { deltaY: 500 });
  assert.equal(await js('scrollY'), 500);
  assert.match((await call('scroll', { element: 'End' })).text, /button "End"/);
  assert.ok(await js('scrollY > 3000'));
});

test('scrolling shows the rows that it loads', async () => {
  await open(`<div style="height:1500px"></div><p id=p>.</p><script>
    new IntersectionObserver(async ([{ isIntersecting }]) => {
      if (isIntersecting) p.textContent = await (await fetch('/reply?ms=100&body=More+rows')).text();
    }).observe(p);
  </script>`);
  assert.match((await call('scroll', { deltaY: 2000 })).text, /More rows/);
});

test('a batch runs in order and stops at the first failure', async () => {
  await open('<body onclick="hit(event.target.textContent)"><button>A</button><button>B</button>');
  const clicks = (...elements) => elements.map((element) => ({ method: 'browser_click', params: { element } }));
  assert.equal((await call('batch', { calls: clicks('B', 'A') })).results.length, 2);
  await assert.rejects(call('batch', { calls: clicks('A', 999_999, 'B') }));
  assert.deepEqual(await js('log'), ['B', 'A', 'A']);
});

const overlay = (text, ...buttons) =>
  `<div role=dialog style="position:fixed;inset:0;background:#fff" onclick="hit(event.target.textContent);this.remove()">
  <p>${text}</p>${buttons.map((name) => `<button>${name}</button>`).join('')}</div>`;

test('overlays are dismissed by refusing, one behind another', async () => {
  await open(
    overlay('Join our newsletter', 'Subscribe', '×') + overlay('Wir nutzen Cookies', 'Akzeptieren', 'Alle ablehnen'),
  );
  const { closed, remaining } = await call('dismiss_overlays');
  assert.deepEqual(await js('log'), ['Alle ablehnen', '×']);
  assert.deepEqual([closed.length, remaining], [2, []]);
});

test('an overlay that only accepts, or is part of the task, stays', async () => {
  for (const html of [overlay('We use cookies', 'Accept all'), overlay('Edit address', 'Save', 'Close')]) {
    await open(html);
    assert.equal((await call('dismiss_overlays')).remaining.length, 1);
    assert.deepEqual(await js('log'), []);
  }
});

test('more refusing phrases can be given', async () => {
  await open(overlay('We use cookies', 'Accept all', 'Nope nope'));
  await call('dismiss_overlays', { phrases: ['nope nope'] });
  assert.deepEqual(await js('log'), ['Nope nope']);
});

test('a timeout that passes while the page is busy still says what was in the way', async () => {
  for (const [element, kind] of Object.entries({ Send: 'disabled', Absent: 'not_found' })) {
    // Positive control: one attempt must report `kind` while the page is provably blocked. Under load the call starts
    // late and may report `page_unresponsive`, or the timer fires late; such an attempt is repeated.
    await waitUntil(`${kind} from a blocked page`, async () => {
      let pendingResponse;
      let hasCallEnded = false;
      const url = site.page((_, response) => (hasCallEnded ? response.end() : (pendingResponse = response)));
      await open('<button disabled>Send</button>');
      await js(`void setTimeout(() => {
        const request = new XMLHttpRequest();
        request.open('GET', '${url}', false);
        request.send();
      }, 1450)`);
      const error = await call('click', { element, timeoutMs: 1800 }).catch((error) => error);
      hasCallEnded = true;
      pendingResponse?.end();
      assert.ok([kind, 'page_unresponsive'].includes(error.data?.kind), error.message);
      return pendingResponse !== undefined && error.data.kind === kind;
    });
  }
});
