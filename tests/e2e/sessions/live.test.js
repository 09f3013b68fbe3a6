// What a live view needs: frames, a person's input, picking an element, and hand-offs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { assertExit, startTestTabd } from '../../fixtures/support/own-daemon.js';
import { startUsersBrowser } from '../../fixtures/support/users-browser.js';
import { startCdpProxy } from '../../fixtures/support/wire.js';

const { tabd, site, js } = await startFixture();

const onOtherSite = (url) => url.replace(site.url, site.other);
const at = (x, y) => `style="position:absolute;left:${x}px;top:${y}px;width:120px;height:40px;margin:0;border:0"`;
const key = (key, modifiers) => ({ type: 'key', key, modifiers });
const click = (x, y, more) => [
  { type: 'mouse_move', x, y },
  { type: 'mouse_down', x, y, ...more },
  { type: 'mouse_up', x, y, ...more },
];
const eventsOf = (client, kind) => client.events.filter(({ event }) => event === kind).map(({ data }) => data);

/** An agent on a page, and a person who watches its session. */
async function start(t, html) {
  const agent = await connectAs(t, tabd);
  const { targetId } = await agent.open(site.page(html));
  const person = await connectAs(t, tabd, { observer: true }, agent.session);
  await person.call('subscribe');
  const send = (...events) => person.call('input', { events: events.flat() });
  const pageHas = (expression) => waitUntil(expression, () => person.js(expression).catch(() => false));
  return { agent, person, targetId, send, pageHas };
}

/** Starts a call that waits for a person, and returns once it says that it does. */
async function ask(client, method, params) {
  const progressCount = client.progress.length;
  const response = client.call(method, params).catch((error) => error);
  await Promise.race([
    waitUntil(`${method} waits`, () => client.progress.length > progressCount),
    response.then((early) => assert.ok(client.progress.length > progressCount, early.message ?? early.text)),
  ]);
  return { response };
}

describe('screencast', () => {
  const painted = (colour) => `<html style="background:${colour}">`;
  const paint = (client, colour) => client.js(`document.documentElement.style.background = '${colour}'`);
  const framesOf = (client) => client.progress.filter(({ data }) => data);
  const COLOURS = { '1,0,0': 'red', '0,1,0': 'lime', '0,0,1': 'blue' };

  /** Another session's page decodes the frame. */
  async function decode({ data }) {
    const { width, height, rgb } = await js(`
      const image = await createImageBitmap(await (await fetch('data:image/jpeg;base64,${data}')).blob());
      const context = new OffscreenCanvas(1, 1).getContext('2d');
      context.drawImage(image, -5, -5);
      return { width: image.width, height: image.height, rgb: [...context.getImageData(0, 0, 1, 1).data].slice(0, 3) }`);
    return { width, height, colour: COLOURS[rgb.map((part) => Math.round(part / 255))] };
  }

  const shows = (client, colour) =>
    waitUntil(`the newest frame is ${colour}`, async () => {
      const newest = framesOf(client).at(-1);
      return newest && (await decode(newest)).colour === colour;
    });

  test('a still page gives a first frame, of the size of its viewport', async (t) => {
    const { person, targetId } = await start(t, painted('red'));
    const { subscription } = await person.call('screencast');
    await shows(person, 'red');
    const frame = framesOf(person).at(-1);
    const [width, height] = await person.js('[innerWidth, innerHeight]');
    assert.deepEqual({ ...frame, data: '' }, { subscription, targetId, width, height, data: '' });
    assert.deepEqual(await decode(frame), { width, height, colour: 'red' });
    assert.ok(person.received.indexOf(`subscription ${subscription}`) < person.received.indexOf('browser_frame'));
  });

  test('maxSide shrinks the picture, and the size stays in CSS pixels', async (t) => {
    const { person } = await start(t, painted('red'));
    await person.assertFails('invalid_params', 'screencast', { quality: 101 });
    await person.assertFails('invalid_params', 'screencast', { maxSide: 1 });
    await person.call('screencast', { maxSide: 200 });
    await shows(person, 'red');
    const frame = framesOf(person).at(-1);
    assert.equal((await decode(frame)).width, 200);
    assert.equal(frame.width, await person.js('innerWidth'));
  });

  test('on an emulated phone, a point of the frame is that point of the page', async (t) => {
    const { agent, person, send, pageHas } = await start(t, '');
    await agent.call('emulate', { device: 'iphone-15' });
    // With no viewport tag, the page is laid out wide and shown small.
    await agent.open(site.page(`${painted('red')}<button ${at(800, 900)} onclick="hit('far')">Far</button>`));
    await person.call('screencast');
    await shows(person, 'red');
    assert.equal(framesOf(person).at(-1).width, await person.js('innerWidth'));
    await send(click(860, 920));
    await pageHas(`log.includes('far')`);
  });

  test('a second viewer gets the picture at once, and keeps the cast when the first leaves', async (t) => {
    const { agent, person } = await start(t, painted('red'));
    const { subscription } = await person.call('screencast');
    await shows(person, 'red');
    const second = await connectAs(t, tabd, { observer: true }, agent.session);
    await second.call('screencast');
    await shows(second, 'red');
    await paint(agent, 'lime');
    await Promise.all([shows(person, 'lime'), shows(second, 'lime')]);
    await second.assertFails('not_found', 'unsubscribe', { subscription });
    await person.call('unsubscribe', { subscription });
    const count = framesOf(person).length;
    await paint(agent, 'blue');
    await shows(second, 'blue');
    assert.equal(framesOf(person).length, count);
  });

  test('frames follow the tab to another site and back, and while another tab is current', async (t) => {
    const { agent, person, targetId } = await start(t, painted('red'));
    await person.call('screencast');
    await agent.open(onOtherSite(site.page(painted('lime'))));
    await shows(person, 'lime');
    await agent.call('go_back');
    await shows(person, 'red');
    await agent.call('new_tab', { url: site.page(painted('lime')) });
    await agent.js(`document.documentElement.style.background = 'blue'`, { targetId });
    await shows(person, 'blue');
  });

  test('a viewer that does not read holds up no one, and then gets the newest frame', async (t) => {
    // Noise makes frames so large that a few fill the socket.
    const { agent, person } = await start(
      t,
      `${painted('red')}<canvas id=noise width=700 height=500 style="margin:40px"></canvas><script>
        const image = new ImageData(700, 500);
        function draw() {
          for (let at = 0; at < image.data.length; at += 56000) crypto.getRandomValues(image.data.subarray(at, at + 56000));
          noise.getContext('2d').putImageData(image, 0, 0);
          next = requestAnimationFrame(draw);
        }
        draw();
      </script>`,
    );
    const stalled = await connectAs(t, tabd, { observer: true }, agent.session);
    await stalled.call('screencast');
    stalled.socket.pause();
    try {
      await person.call('screencast');
      await waitUntil('the other viewer has had 20 frames', () => framesOf(person).length >= 20);
      await agent.js('cancelAnimationFrame(next)');
      await paint(agent, 'blue');
      await shows(person, 'blue');
    } finally {
      stalled.socket.resume();
    }
    await shows(stalled, 'blue');
    assert.ok(framesOf(stalled).length < 10, `${framesOf(stalled).length} frames were kept for it`);
  });

  test('Chrome casts only while someone watches', async (t) => {
    const browser = await startUsersBrowser();
    const wire = await startCdpProxy(browser);
    const own = await startTestTabd(t, { env: browser.env, config: `connect = "${wire.port}"\n` });
    t.after(() => browser.stop().finally(wire.stop));
    const orders = () => wire.sent.map(({ method }) => method).filter((name) => /st(art|op)Screencast/.test(name));
    const agent = await connectAs(t, own);
    await agent.open(site.page(painted('red')));
    assert.deepEqual(orders(), []);

    const [first, last] = await Promise.all([1, 2].map(() => connectAs(t, own, { observer: true }, agent.session)));
    const { subscription } = await first.call('screencast');
    await last.call('screencast');
    await first.call('unsubscribe', { subscription });
    await shows(last, 'red');
    assert.equal(orders().at(-1), 'Page.startScreencast');
    last.socket.destroy();
    await waitUntil('the cast is stopped', () => orders().at(-1) === 'Page.stopScreencast');

    await paint(agent, 'blue');
    // Until the page has drawn, a new cast rightly begins with the old colour.
    await agent.call('screenshot');
    await first.call('screencast');
    const earlier = framesOf(first).filter((frame) => frame.subscription === subscription).length;
    await shows(first, 'blue');
    assert.equal((await decode(framesOf(first)[earlier])).colour, 'blue');
  });

  test('the last notification says that the tab is gone', async (t) => {
    const { agent, person, targetId } = await start(t, painted('red'));
    const { subscription } = await person.call('screencast');
    await agent.call('close_tab');
    await waitUntil('the cast ends', () => person.progress.at(-1)?.ended);
    assert.deepEqual(person.progress.at(-1), { subscription, targetId, ended: 'the tab is gone' });
  });
});

describe('input', () => {
  test('keys, chords and text edit a field, in order', async (t) => {
    const { send, pageHas, person } = await start(
      t,
      `<form onsubmit="hit(field.value);return false"><input id=field ${at(0, 0)} value=old></form>`,
    );
    await send(click(60, 20), key('a', 2), key('Delete'));
    await Promise.all([...'abx'].map((letter) => send(key(letter))));
    await send(key('Backspace'), key('C', 8), key(' '), key('+', 8), key('é'), { type: 'text', text: '日本' });
    await send(key('Home'), key('ArrowRight', 8), key('😀'), key('Enter'));
    await pageHas('log.length > 0');
    assert.deepEqual(await person.js('log'), ['😀bC +é日本']);
  });

  test('a character typed with AltGr is typed', async (t) => {
    const { send, pageHas, person } = await start(t, `<input id=field ${at(0, 0)}>`);
    await send(click(60, 20), key('@', 3), key('€', 3), key('.'));
    await pageHas(`field.value.endsWith('.')`);
    assert.equal(await person.js('field.value'), '@€.');
  });

  test('buttons, double clicks, modifiers and the wheel arrive as trusted events', async (t) => {
    const { send, pageHas, person } = await start(
      t,
      `<body style="height:5000px"><script>for (const type of ['click', 'dblclick', 'contextmenu'])
        addEventListener(type, (e) => { e.preventDefault(); hit([type, e.x, e.y, e.shiftKey, e.isTrusted].join()) })</script>`,
    );
    await send(click(10, 20), click(10, 20, { clicks: 2 }), click(30, 40, { button: 'right', modifiers: 8 }));
    await send({ type: 'wheel', x: 50, y: 50, deltaY: 300 });
    await pageHas('scrollY === 300');
    assert.deepEqual(await person.js('log'), [
      'click,10,20,false,true',
      'click,10,20,false,true',
      'dblclick,10,20,false,true',
      'contextmenu,30,40,true,true',
    ]);
  });

  test('a drag moves a slider', async (t) => {
    const { send, pageHas, person } = await start(t, `<input id=slider type=range value=0 ${at(0, 0)}>`);
    await send(
      { type: 'mouse_down', x: 8, y: 20 },
      [60, 200].map((x) => ({ type: 'mouse_move', x, y: 20, button: 'left' })),
      { type: 'mouse_up', x: 200, y: 20 },
    );
    await pageHas(`slider.value > 60`);
    assert.equal(await person.js('slider.value'), '100');
  });

  test('a click and the keys sent with it reach a frame of another site', async (t) => {
    const inner = site.page(`<input ${at(0, 0)} oninput="parent.postMessage(value, '*')">`);
    const { agent, send, pageHas, person } = await start(t, `<iframe ${at(200, 100)} src="${onOtherSite(inner)}">`);
    await agent.call('hover', { element: 'role=textbox' });
    await send(click(260, 120));
    await pageHas(`document.activeElement.localName === 'iframe'`);
    await send(key('o'), key('k'));
    await pageHas('log.length === 2');
    assert.deepEqual(await person.js('log'), ['o', 'ok']);
  });

  test('a list with one bad event sends none, and a dialog refuses input', async (t) => {
    const { send, pageHas, person } = await start(
      t,
      `<body onkeydown="hit(event.key)"><button ${at(0, 0)} onclick="alert('Hi')">`,
    );
    for (const bad of [{ type: 'mouse_down', x: 1 }, { type: 'key' }, { type: 'text' }, key('NoSuchKey')])
      await person.assertFails('invalid_params', 'input', { events: [key('a'), bad] });
    await person.assertFails('invalid_params', 'input', { events: Array(201).fill(key('a')) });
    await send(key('z'));
    await pageHas('log.length > 0');
    assert.deepEqual(await person.js('log'), ['z']);
    await send(click(60, 20));
    await waitUntil('the dialog opens', () => eventsOf(person, 'dialog').length > 0);
    await person.assertFails('dialog_open', 'input', { events: [key('a')] });
  });

  test('a password that a person types is masked for the agent', async (t) => {
    const { agent, send, pageHas } = await start(t, `<input id=field type=password aria-label=Password ${at(0, 0)}>`);
    await send(
      click(60, 20),
      [...'hunter2-Secret'].map((letter) => key(letter)),
      key('Tab'),
    );
    await pageHas('field.value.length === 14');
    await agent.call('snapshot');
    await agent.js('field.value');
    assert.doesNotMatch(agent.received, /hunter2/);
  });
});

describe('pick', () => {
  const SPY = `<script>for (const target of [window, document]) for (const capture of [true, false])
    for (const type of 'pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu focusin input keydown keyup'.split(' '))
      target.addEventListener(type, () => top === window ? hit(type) : top.postMessage(type, '*'), capture)</script>`;
  const BUTTON = `<button ${at(100, 100)}><b>Save</b></button>`;
  const shadow = (mode) =>
    `<div id=host></div><script>host.attachShadow({mode: '${mode}'}).innerHTML = '${BUTTON}'</script>`;
  const framed = (url) => `<iframe src="${url}" style="position:absolute;inset:0;width:400px;height:300px;border:0">`;

  const CASES = {
    'a button, by the text inside it': [BUTTON, 'button'],
    'a link': [`<a href="/elsewhere" ${at(100, 100)}>Save</a>`, 'link'],
    'a disabled button': [`<button disabled ${at(100, 100)}>Save</button>`, 'button'],
    'a select': [`<select aria-label=Save ${at(100, 100)}><option>A<option>B</select>`, 'combobox'],
    'a checkbox': [`<input type=checkbox aria-label=Save ${at(100, 100)}>`, 'checkbox'],
    'a heading': [`<h2 ${at(100, 100)}>Save</h2>`, 'heading'],
    'a button in a modal dialog': [
      `<dialog id=box style="margin:0;border:0;width:400px;height:300px">${BUTTON}</dialog><script>box.showModal();log=[]</script>`,
      'button',
    ],
    'a button in an open shadow root': [shadow('open'), 'button'],
    'a button in a closed shadow root': [shadow('closed'), 'button'],
    'a button in a frame': [framed(site.page(SPY + BUTTON)), 'button'],
    'a button in a frame of another site': [framed(onOtherSite(site.page(SPY + BUTTON))), 'button'],
  };
  for (const [name, [html, role]] of Object.entries(CASES)) {
    test(`${name} is picked, and the page hears nothing`, async (t) => {
      const { agent, send } = await start(t, SPY + html);
      // Chrome routes the mouse to a frame only once that has been drawn.
      await agent.call('hover', { element: `role=${role}` });
      const url = await agent.js('location.href');
      const { response } = await ask(agent, 'pick');
      await send(click(160, 120));
      const { element, query, screenshot, inspection, text, message } = await response;
      assert.deepEqual([element?.role, element?.text], [role, 'Save'], message);
      assert.ok(text.startsWith(`picked [${element.id}] ${role} "Save"`), text);
      assert.deepEqual([screenshot.width, screenshot.height], [120, 40]);
      assert.equal(inspection.query, query);
      const found = await agent.call('query', { query });
      assert.deepEqual([found.count, found.elements[0].id], [1, element.id]);
      assert.deepEqual(await agent.js(`[log, location.href, document.querySelector('select:open,input:checked')]`), [
        [],
        url,
        null,
      ]);
    });
  }

  /** The page has nothing of ours left in it, and takes a person's click and an agent's. */
  async function assertPageWorks({ agent, send, pageHas }) {
    await pageHas('document.documentElement.children.length === 2');
    await agent.js(`document.querySelector('button').onclick = () => hit('pressed')`);
    await send(click(160, 120));
    await pageHas(`log.includes('pressed')`);
    await agent.call('click', { element: 'Save' });
    assert.equal(await agent.js(`log.filter((each) => each === 'pressed').length`), 2);
  }

  test('events announce it, the picture has no outline, and afterwards the page works', async (t) => {
    const scene = await start(t, BUTTON);
    const { agent, person, send, pageHas } = scene;
    await agent.call('hover', { element: 'Save' });
    const plain = await agent.call('screenshot', { element: 'Save' });
    const { response } = await ask(agent, 'pick', { prompt: 'Which one?' });
    await pageHas('document.documentElement.children.length === 3');
    await person.assertFails('conflict', 'pick');
    await send(click(160, 120));
    assert.equal((await response).screenshot.data, plain.data);
    await assertPageWorks(scene);
    const [started, ended, ...more] = eventsOf(person, 'pick');
    assert.deepEqual([started, ended.state, more], [{ state: 'started', prompt: 'Which one?' }, 'ended', []]);
  });

  test('a double click picks, and its second half does not reach the page either', async (t) => {
    const { agent, person, send, pageHas } = await start(t, SPY + BUTTON);
    const { response } = await ask(agent, 'pick');
    await send(click(160, 120));
    await waitUntil('the pick ends', () => eventsOf(person, 'pick').length === 2);
    await send(click(160, 120, { clicks: 2 }), key('x'));
    assert.equal((await response).element.text, 'Save');
    await pageHas(`log.includes('keyup')`);
    assert.deepEqual(await agent.js('[...new Set(log)]'), ['keydown', 'keyup']);
  });

  test('Escape refuses, unheard by the page', async (t) => {
    const scene = await start(t, SPY + BUTTON);
    const { response } = await ask(scene.agent, 'pick');
    await scene.send(key('Escape'));
    const { data, message } = await response;
    assert.equal(data.kind, 'cancelled');
    assert.match(message, /Escape/);
    assert.deepEqual(await scene.agent.js('log'), []);
    await assertPageWorks(scene);
  });

  test('a timeout says what was awaited', async (t) => {
    const scene = await start(t, BUTTON);
    const { message } = await scene.agent.assertFails('timeout', 'pick', { timeoutMs: 1000 });
    assert.match(message, /a person to click an element/);
    await assertPageWorks(scene);
  });

  test('cancelling, or leaving, ends it', async (t) => {
    const scene = await start(t, BUTTON);
    const asker = await connectAs(t, tabd, {}, scene.agent.session);
    const { response } = await ask(asker, 'pick');
    asker.socket.write(`{"jsonrpc":"2.0","method":"browser_cancel","params":{"id":${asker.progress[0].id}}}\n`);
    assert.equal((await response).data.kind, 'cancelled');
    await ask(asker, 'pick');
    asker.socket.destroy();
    await assertPageWorks(scene);
  });

  test('it goes on in the next document, lets an agent click meanwhile, and fails with its tab', async (t) => {
    const next = site.page(SPY + BUTTON);
    const { agent, person, send, pageHas } = await start(t, `<a href="${onOtherSite(next)}">Next</a>`);
    const first = await ask(person, 'pick');
    assert.equal((await agent.call('click', { element: 'Next' })).outcome, 'navigated');
    await pageHas('document.documentElement.children.length === 3');
    await send(click(160, 120));
    assert.equal((await first.response).element.text, 'Save');
    assert.deepEqual(await agent.js('log'), []);
    const second = await ask(person, 'pick');
    await agent.call('close_tab');
    assert.equal((await second.response).data.kind, 'tab_gone');
  });

  test('a page that rewrote itself with document.open can be picked from', async (t) => {
    const { agent, send } = await start(t, '');
    await agent.js(
      `document.open(); document.write(\`<button ${at(100, 100)} onclick="hit(1)">Save</button>\`); document.close()`,
    );
    const { response } = await ask(agent, 'pick');
    await send(click(160, 120));
    assert.equal((await response).element.text, 'Save');
    assert.deepEqual(await agent.js('log'), []);
  });

  test('tabd pick prints the element and saves its picture', async (t) => {
    const { agent, person, send, pageHas } = await start(t, BUTTON);
    const path = join(await createTempDirectory(t), 'picked.png');
    const exit = tabd.cli('pick', 'Which button?', '--path', path, '--session', agent.session);
    await pageHas('document.documentElement.children.length === 3');
    await send(click(160, 120));
    assertExit(await exit, 0, /^picked \[\d+\] button "Save"[^]*role=button[^]*picked\.png[^]*click an element in/);
    assert.equal(readFileSync(path).readUInt32BE(16), 120);
    assert.equal(eventsOf(person, 'pick')[0].prompt, 'Which button?');
  });
});

// The widgets' addresses are paths of the local site.
const widget = (path, more = '') => `<iframe src="/${path}" width=300 height=78 ${more}></iframe>`;
const RECAPTCHA = `<div class=g-recaptcha>${widget('recaptcha/api2/anchor?size=normal', 'title=reCAPTCHA')}
  <textarea id=token name=g-recaptcha-response hidden></textarea></div>`;
const LOGIN = `<form action="${site.page('<h1>Welcome</h1>')}"><input aria-label=User>
  <input type=password aria-label=Password ${at(100, 100)}><button>Log in</button></form>`;

describe('barriers', () => {
  const LINKS = '<a href=#>A section</a> '.repeat(30);
  const PROSE = '<p>Such tests have been part of the web for many years, and people still dislike them.</p>'.repeat(15);
  const NONE = { captcha: undefined, password: false, loginWall: false };
  const CASES = {
    'a reCAPTCHA': [RECAPTCHA, { captcha: 'recaptcha' }],
    'an hCaptcha': [widget('hcaptcha.com/captcha/v1/hcaptcha.html#frame=checkbox'), { captcha: 'hcaptcha' }],
    'a Turnstile in a closed shadow root': [
      `<div id=host></div><script>host.attachShadow({mode: 'closed'}).innerHTML = '${widget('challenges.cloudflare.com/turnstile')}'</script>`,
      { captcha: 'turnstile' },
    ],
    'a picture with a field': ['<img alt="" width=120 height=40><input name=captcha_code>', { captcha: 'other' }],
    'a page that only asks for proof': ['<h1>Verify you are human</h1><button>Hold</button>', { captcha: 'other' }],
    'a widget in an embedded form': [`<iframe src="${onOtherSite(site.page(RECAPTCHA))}">`, { captcha: 'recaptcha' }],
    'a solved widget': [`${RECAPTCHA}<script>token.value = 'solved'</script>`, {}],
    'a solved widget whose frame still asks': [
      `<iframe src="${site.page("I'm not a robot", '/recaptcha/api2/solved')}"></iframe><input type=hidden name=g-recaptcha-response value=solved>`,
      {},
    ],
    'an invisible badge': [
      `<div class=grecaptcha-badge>${widget('recaptcha/api2/anchor?size=invisible', 'title=reCAPTCHA')}</div>
       <div style="visibility:hidden;position:absolute;top:-10000px">${widget('recaptcha/api2/bframe')}</div>
       <button class=g-recaptcha data-sitekey=key>Send</button>`,
      {},
    ],
    'the challenge of an invisible widget': [widget('recaptcha/api2/bframe'), { captcha: 'recaptcha' }],
    'an invisible Turnstile': ['<div class=cf-turnstile><input type=hidden name=cf-turnstile-response></div>', {}],
    'a field hidden off screen for bots': ['<input name=captcha style="position:absolute;left:-9999px">', {}],
    'an article about CAPTCHAs': [`<h1>Why sites say "verify you are human"</h1>${PROSE}`, {}],
    'an article with a video about CAPTCHAs': [PROSE + widget('embed/1', 'title="How does a CAPTCHA work?"'), {}],
    'a setting about CAPTCHAs': ['<label><input type=checkbox name=enable_captcha> Use a CAPTCHA</label>', {}],
    'a login page': [LOGIN, { password: true, loginWall: true }],
    'a login page with a CAPTCHA': [LOGIN + RECAPTCHA, { captcha: 'recaptcha', password: true, loginWall: true }],
    'a login in a dialog': [`${LINKS}<dialog open>${LOGIN}</dialog>`, { password: true, loginWall: true }],
    'a login box beside content': [LINKS + LOGIN, { password: true }],
    'a hidden login': [`<div hidden>${LOGIN}</div>`, {}],
    'a sign-up form with two passwords': [
      '<form><input type=password><input type=password></form>',
      { password: true },
    ],
    'a sign-up form with a new password': ['<input type=password autocomplete=new-password>', { password: true }],
    'a sign-up form known by its button': [
      '<form><input type=email><input type=password><button>Create account</button></form>',
      { password: true },
    ],
  };
  for (const [name, [html, expected]] of Object.entries(CASES)) {
    test(`${name}: ${Object.keys(expected).join(', ') || 'none'}`, async () => {
      await tabd.call('browser_navigate', { url: site.page(html), waitUntil: 'load', snapshot: false });
      const { captcha, password, loginWall } = await tabd.call('browser_find_barrier');
      assert.deepEqual({ captcha: captcha ?? undefined, password, loginWall }, { ...NONE, ...expected });
    });
  }
});

describe('handoff', () => {
  const reason = 'Please log in';

  test('tabd resume ends the only one from any session, and editors are told', async (t) => {
    const { agent, person } = await start(t, '<h1>Choose a plan</h1>');
    assertExit(await tabd.cli('resume'), 1, /no session is waiting/);
    const { response } = await ask(agent, 'handoff', { reason });
    assert.match(agent.progress[0].message, /live view.*Please log in.*tabd resume/);
    const { sessions } = await person.call('session_list');
    assert.equal(sessions.find(({ session }) => session === agent.session).handoff, reason);
    await agent.assertFails('conflict', 'handoff', { reason });
    assertExit(await tabd.cli('resume'), 0, new RegExp(agent.session));
    assert.equal((await response).ended, 'resumed');
    await waitUntil('the end is announced', () => eventsOf(person, 'handoff').length === 2);
    assert.deepEqual(eventsOf(person, 'handoff'), [
      { state: 'started', reason },
      { state: 'ended', reason },
    ]);
  });

  test('of several, resume needs a session', async (t) => {
    const scenes = [await start(t, ''), await start(t, '')];
    const asked = await Promise.all(scenes.map(({ agent }) => ask(agent, 'handoff', { reason })));
    assertExit(await tabd.cli('resume'), 1, /several sessions are waiting[^]*--session/);
    await scenes[1].person.call('resume');
    assert.equal((await asked[1].response).ended, 'resumed');
    await scenes[0].agent.call('close_tab');
    assert.equal((await asked[0].response).data.kind, 'tab_gone');
  });

  test('a login through the live view ends it', async (t) => {
    const { agent, send } = await start(t, LOGIN);
    const { response } = await ask(agent, 'handoff', { reason });
    await send(click(160, 120), { type: 'text', text: 'open sesame' }, key('Enter'));
    const { ended, url } = await response;
    assert.equal(ended, 'cleared');
    assert.equal(url, await agent.js(`document.querySelector('h1') && location.href`));
  });

  test('a solved CAPTCHA ends it', async (t) => {
    const { agent, person } = await start(t, RECAPTCHA);
    const { response } = await ask(agent, 'handoff', { reason: 'Please solve this' });
    await person.js(`token.value = 'solved'`);
    assert.equal((await response).ended, 'cleared');
  });

  test('when a CAPTCHA is solved and its login form remains, the answer says so', async (t) => {
    const { agent, person } = await start(t, LOGIN + RECAPTCHA);
    const { response } = await ask(agent, 'handoff', { reason });
    await person.js(`token.value = 'solved'`);
    assert.match((await response).text, /password field/);
  });

  const UNFINISHED = {
    'a wrong password': [LOGIN, `location = '${site.page(LOGIN)}'`],
    'a one-time code after the password': [LOGIN, `location = '${site.page('<input autocomplete=one-time-code>')}'`],
    'revealing the password': [LOGIN, `document.querySelector('[type=password]').type = 'text'`],
  };
  for (const [name, [html, step]] of Object.entries(UNFINISHED)) {
    test(`${name} does not end it, and the timeout says what to do`, async (t) => {
      const { agent, person } = await start(t, html);
      const { response } = await ask(agent, 'handoff', { reason, timeoutMs: 1200 });
      await person.js(step);
      const { data, text } = await response;
      assert.equal(data?.kind, 'timeout', text);
      assert.match(data.hint, /ask the user/);
    });
  }
});
