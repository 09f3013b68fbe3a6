// No retry, replan, recovery or fallback repeats a submission. The site's own count of requests is the judge.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  assertEnding,
  buildButtonQuery,
  clickButton,
  DONE,
  buildTextboxQuery,
  fillField,
  clickLink,
  GIVE_UP,
  navigateTo,
  hasText,
  startAgentFixture,
} from '../../fixtures/support/agent.js';
import {
  createPredicate,
  pickElement,
  createPlan,
  PROVIDERS,
  createVisionResult,
  createStep,
} from '../../fixtures/support/model-server.js';

const { site, start, createCountedPage } = await startAgentFixture();

const THANKS = hasText('Thank you');
const ORDER = clickButton('Order', THANKS);
const press = (value, target = '') => createStep('press', target, { value, verify: [THANKS] });
const ENTER = press('Enter', buildTextboxQuery('Item'));

const form = (
  action,
  method = 'post',
) => `<form method=${method} action="${action}"><label>Item <input name=item></label>
  <button style="position:fixed;left:0;top:100px;width:200px;height:100px"><span>Order</span></button>
  <button name=express>Order now</button></form>`;

/** A form whose answer is the same form again, with no word of thanks. */
function silentShop(method) {
  const orders = createCountedPage('');
  site.page(form(orders.path, method), orders.path);
  return { orders, url: site.page(form(orders.path, method)) };
}

const post = (orders) => `fetch('${orders.url}', {method: 'POST'})`;

for (const provider of PROVIDERS) {
  test(`${provider}: two replans and the fallback all leave an unproven order alone`, async (t) => {
    const { run, model } = await start(t, { provider });
    const { orders, url } = silentShop();
    const result = await run(url, [...Array(4).fill(createPlan([ORDER])), GIVE_UP], { success: [THANKS] });
    assertEnding(result, 'gave_up');
    assert.deepEqual([orders.count(), result.replans, result.fallbackUsed], [1, 2, true]);
    assert.match(model.requests[2].prompt, /would repeat/);
  });
}

describe('an unproven form is not sent again', () => {
  const WAYS = {
    'by Enter in its field': [ORDER, () => [ENTER]],
    'by Enter in the focused field': [ORDER, () => [fillField('Item', 'lamp'), press('Enter')]],
    'by its button, after Enter': [ENTER, () => [ORDER]],
    'by another of its buttons': [ORDER, () => [clickButton('Order now', THANKS)]],
    'by Space on its button': [ORDER, () => [press('Space', buildButtonQuery('Order'))]],
    'by a literal space on its button': [ORDER, () => [press(' ', buildButtonQuery('Order'))]],
    'by a literal line break in its field': [ORDER, () => [press('\n', buildTextboxQuery('Item'))]],
    'by a part of its button': [ORDER, () => [createStep('click', "css='button span'", { verify: [THANKS] })]],
    'after its page is opened again': [ORDER, (url) => [navigateTo(url), ORDER]],
    'after going back': [ORDER, () => [createStep('back'), ORDER]],
  };
  for (const [name, [first, again]] of Object.entries(WAYS)) {
    test(name, async (t) => {
      const { run } = await start(t);
      const { orders, url } = silentShop();
      const result = await run(url, [createPlan([first]), createPlan(again(url)), GIVE_UP]);
      assert.equal(orders.count(), 1, result.text);
    });
  }

  test('by a point that the vision model gives', async (t) => {
    const { run, model } = await start(t);
    const { orders, url } = silentShop();
    const responses = [
      createPlan([ORDER]),
      createPlan([clickButton('Buy', THANKS)]),
      pickElement('none'),
      createVisionResult({ x: 100, y: 150 }),
      GIVE_UP,
    ];
    const result = await run(url, responses, { vision: model.spec });
    assert.equal(orders.count(), 1, result.text);
  });

  test('in stepwise planning', async (t) => {
    const { run } = await start(t);
    const { orders, url } = silentShop();
    const result = await run(url, [createPlan([ORDER]), createPlan([ENTER]), GIVE_UP], { planning: 'stepwise' });
    assert.equal(orders.count(), 1, result.text);
  });

  test('when it is in a frame of another site', async (t) => {
    const { run } = await start(t);
    const { orders, url } = silentShop();
    const result = await run(`<iframe height=400 src="${url}"></iframe>`.replace(site.url, site.other), [
      createPlan([ORDER]),
      createPlan([ENTER]),
      GIVE_UP,
    ]);
    assert.equal(site.requests.filter((request) => request.url === site.other + orders.path).length, 1, result.text);
  });
});

describe('a form that submits by GET', () => {
  const WAYS = {
    'by its button': () => [ORDER],
    'by Enter': () => [ENTER],
    'by its address': (orders) => [navigateTo(`${orders.path}?item=`, THANKS)],
    'by going back to its answer': () => [
      navigateTo(site.page('<p>Elsewhere')),
      createStep('back', '', { verify: [THANKS] }),
    ],
  };
  for (const [name, again] of Object.entries(WAYS)) {
    test(`is not sent again ${name}`, async (t) => {
      const { run } = await start(t);
      const { orders, url } = silentShop('get');
      const headers = { 'content-type': 'text/html', 'cache-control': 'no-store' };
      site.page((_, response) => response.writeHead(200, headers).end(form(orders.path, 'get')), orders.path);
      const result = await run(url, [createPlan([ORDER]), createPlan(again(orders)), GIVE_UP]);
      assert.equal(orders.count(), 1, result.text);
    });
  }
});

for (const method of ['post', 'get']) {
  test(`recovery does not load the answer to a proven ${method} again, nor does a replan send it`, async (t) => {
    const { run } = await start(t);
    const orders = createCountedPage(`<p>Thank you</p><a href="${site.page('<p>Careers')}">Receipt</a>`);
    const url = site.page(form(orders.path, method));
    const result = await run(url, [
      createPlan([ORDER, clickLink('Receipt', hasText('Paid'))]),
      createPlan([navigateTo(url), ORDER]),
      GIVE_UP,
    ]);
    assert.equal(orders.requests().filter((request) => request.method === method.toUpperCase()).length, 1, result.text);
  });
}

describe('without a form', () => {
  const CASES = {
    'a button that posts': (send) => [`<button onclick="${send}">Order</button>`, ORDER, ORDER],
    'a button that posts and takes another name': (send) => [
      `<button onclick="${send}; this.textContent = 'Order (1)'">Order</button>`,
      ORDER,
      clickButton('Order (1)', THANKS),
    ],
    'a button that posts and changes the address': (send) => [
      `<button onclick="${send}; history.pushState(0, '', '/pending')">Order</button>`,
      ORDER,
      ORDER,
    ],
    'a link that posts': (send) => [
      `<a href=# onclick="${send}; return false">Order</a>`,
      clickLink('Order', THANKS),
      clickLink('Order', THANKS),
    ],
    'a select that posts': (send) => {
      const choose = createStep('select', 'role=combobox', { value: 'Gold', verify: [THANKS] });
      return [
        `<select onchange="${send}; setTimeout(() => this.selectedIndex = 0, 100)"><option>None<option>Gold</select>`,
        choose,
        choose,
      ];
    },
    'a field that posts on Enter, and then its button': (send) => [
      `<input aria-label=Item onkeydown="if (event.key === 'Enter') ${send}"><button onclick="${send}">Order</button>`,
      ENTER,
      ORDER,
    ],
  };
  for (const [name, make] of Object.entries(CASES)) {
    test(`${name} is used once`, async (t) => {
      const { run } = await start(t);
      const orders = createCountedPage('');
      const [page, first, again] = make(post(orders));
      const result = await run(page, [createPlan([first]), createPlan([again]), GIVE_UP]);
      assert.equal(orders.count(), 1, result.text);
    });
  }

  test('a link that the planner says submits is followed once', async (t) => {
    const { run } = await start(t);
    const orders = createCountedPage('<p>Hm');
    const url = site.page(`<a href="${orders.url}">Order</a>`);
    const order = { ...clickLink('Order', THANKS), submits: true };
    const result = await run(url, [
      createPlan([order]),
      createPlan([navigateTo(url), clickLink('Order', THANKS)]),
      createPlan([navigateTo(orders.url)]),
      GIVE_UP,
    ]);
    assert.equal(orders.count(), 1, result.text);
  });

  test('a button behind a confirmation is used once', async (t) => {
    const { run } = await start(t);
    const orders = createCountedPage('');
    const both = createPlan([ORDER, createStep('accept_dialog')]);
    const result = await run(`<button onclick="confirm('Sure?') && ${post(orders)}">Order</button>`, [
      both,
      both,
      GIVE_UP,
    ]);
    assert.equal(orders.count(), 1, result.text);
  });
});

describe('an unproven submission is no success', () => {
  const AFTERWARDS = {
    'when the planner says "done"': DONE,
    'after a look around': createPlan([createStep('scroll', '', { value: 'down' })]),
    'after a field is filled': createPlan([fillField('Item', 'lamp')]),
    'after another page is opened': createPlan([navigateTo(site.page('<p>Home'))]),
    'after an unrelated step is proven': createPlan([
      { ...navigateTo(site.page('<p>Home')), verify: [{ predicate: 'has_text', args: ['Home'] }] },
    ]),
  };
  for (const [name, next] of Object.entries(AFTERWARDS)) {
    test(name, async (t) => {
      const { run } = await start(t);
      assertEnding(await run(silentShop().url, [createPlan([ORDER]), next]), 'unconfirmed');
    });
  }
});

describe('what may be done again', () => {
  const counter = (orders) =>
    `<button onclick="${post(orders)}; out.textContent = ++out.title + ' in all'">Add</button><p id=out title=0></p>`;

  test('a submission that one plan makes twice', async (t) => {
    const { run } = await start(t);
    const orders = createCountedPage('');
    assertEnding(
      await run(counter(orders), [
        createPlan([clickButton('Add', hasText('1 in all')), clickButton('Add', hasText('2 in all'))]),
      ]),
      'done',
    );
    assert.equal(orders.count(), 2);
  });

  test('the same button in another row', async (t) => {
    const { run } = await start(t);
    const orders = createCountedPage('');
    const row = (name) =>
      `<tr><td>${name}<td><button onclick="${post(orders)}; this.closest('tr').remove()">Delete</button>`;
    const remove = (name) =>
      createPlan([
        createStep('click', `role=row text~'${name}' >> role=button`, {
          verify: [createPredicate('not_exists', `text='${name}'`)],
        }),
      ]);
    const page = `<table><tr><th>Item<th>Action${['Lamp', 'Sofa', 'Desk'].map(row).join('')}</table>`;
    assertEnding(await run(page, [remove('Lamp'), remove('Sofa'), DONE], { planning: 'stepwise' }), 'done');
    assert.equal(orders.count(), 2);
  });

  test('a form that the browser refused to send, once it is filled in', async (t) => {
    const { run } = await start(t);
    const orders = createCountedPage('<p>Thank you');
    const page = form(orders.path).replace('name=item', 'name=item required');
    assertEnding(
      await run(page, [createPlan([ORDER]), createPlan([fillField('Item', 'lamp'), ORDER])], {
        maxReplans: 1,
        fallback: false,
      }),
      'done',
    );
    assert.equal(orders.count(), 1);
  });

  test('a click that never reached its button', async (t) => {
    const { run } = await start(t);
    const orders = createCountedPage('<p>Thank you');
    const page = `<form method=post action="${orders.path}"><label><input type=checkbox onchange="go.disabled = false">Agree</label>
      <button id=go disabled>Order</button></form>`;
    assertEnding(
      await run(page, [createPlan([ORDER]), createPlan([createStep('check', 'role=checkbox'), ORDER])]),
      'done',
    );
    assert.equal(orders.count(), 1);
  });
});
