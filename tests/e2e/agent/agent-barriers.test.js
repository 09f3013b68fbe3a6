// What a run leaves to a person: CAPTCHAs and logins.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import {
  assertEnding,
  clickButton,
  fillField,
  clickLink,
  ONE_PLAN,
  renderAppendButton,
  hasText,
  startAgentFixture,
} from '../../fixtures/support/agent.js';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { createPredicate, createPlan } from '../../fixtures/support/model-server.js';

const { tabd, site, start } = await startAgentFixture();

const WIDGET =
  '<div class=g-recaptcha style="height:80px"></div><textarea id=token name=g-recaptcha-response hidden></textarea>';
const GUARDED = WIDGET + renderAppendButton('Enter', 'Inside');
const ENTER = createPlan([clickButton('Enter', hasText('Inside'))]);
const SOLVE = "token.value = 'solved'";
const LOGIN = `<form onsubmit="hit(word.value); this.replaceWith('Welcome'); return false"><label>User <input></label>
  <label>Password <input id=word type=password></label><button>Log in</button></form>`;
const logIn = (password) =>
  createPlan([fillField('User', 'ada'), fillField('Password', password), clickButton('Log in', hasText('Welcome'))]);
const linkTo = (html) => `<a href="${site.page(html)}">Orders</a>`;
const LEAVE = createPlan([clickLink('Orders', createPredicate('not_exists', "role=link text='Orders'"))]);

describe('a CAPTCHA', () => {
  test('ends the run by default, before any model call', async (t) => {
    const { run } = await start(t);
    const result = await run(GUARDED, []);
    assertEnding(result, 'captcha');
    assert.match(result.answer, /recaptcha[^]*handoff/);
  });

  test('is noticed between steps', async (t) => {
    const { run, client } = await start(t);
    assertEnding(await run(linkTo(GUARDED), [createPlan([...LEAVE.json.steps, ...ENTER.json.steps])]), 'captcha');
    assert.deepEqual(await client.js('log'), []);
  });

  test('is noticed after the last step', async (t) => {
    const { run } = await start(t);
    assertEnding(await run(linkTo(WIDGET), [LEAVE]), 'captcha');
  });

  test('is named as the cause when it keeps a step from being proven', async (t) => {
    const { run } = await start(t);
    assertEnding(await run(linkTo(WIDGET), [createPlan([clickLink('Orders', hasText('Your orders'))])]), 'captcha');
  });

  /** Starts a run, and waits until it has handed off. */
  async function handedOff(t, responses) {
    const { run, client } = await start(t);
    const person = await connectAs(t, tabd, {}, client.session);
    await person.call('subscribe', { events: ['handoff'] });
    const running = run(GUARDED, responses, { captcha: 'handoff' });
    await waitUntil('the run hands off', () => person.events.length > 0);
    assert.match(person.events[0].data.reason, /CAPTCHA/);
    return { person, running };
  }

  test('handoff: the run goes on when a person has solved it', async (t) => {
    const { person, running } = await handedOff(t, [ENTER]);
    await person.js(SOLVE);
    assertEnding(await running, 'done');
  });

  test('handoff: `tabd resume` does not pass one that is unsolved', async (t) => {
    const { person, running } = await handedOff(t, []);
    assert.equal((await tabd.cli('resume', '--session', person.session)).code, 0);
    assertEnding(await running, 'captcha');
  });

  test('handoff: the wait has a limit, and ends with the run', async (t) => {
    const { run, client } = await start(t);
    assertEnding(await run(GUARDED, [], { captcha: 'handoff', handoffMs: 200 }), 'captcha');
    const { sessions } = await client.call('session_list');
    assert.ok(!sessions.find(({ session }) => session === client.session).handoff);
  });

  test("command: it runs in the caller's directory, is told where, and can drive the tab", async (t) => {
    const cwd = await createTempDirectory(t);
    const { run, client } = await start(t, { cwd });
    const captchaCommand = `echo "$TABD_CAPTCHA_KIND $TABD_CAPTCHA_URL $TABD_TARGET_ID" > told; '${tabd.binary}' eval "${SOLVE}"`;
    const result = await run(GUARDED, [ENTER], { captcha: 'command', captchaCommand });
    assertEnding(result, 'done');
    assert.equal(
      readFileSync(join(cwd, 'told'), 'utf8'),
      `recaptcha ${result.url} ${(await client.tabs())[0].targetId}\n`,
    );
  });

  const HANDLERS = {
    fails: ['echo no credit >&2; exit 3', /no credit/],
    'only says that it worked': ['true', /still unsolved/],
    'never ends': ['exec tail -f /dev/null', /not dealt with/, 200],
  };
  for (const [name, [captchaCommand, reason, handoffMs]] of Object.entries(HANDLERS)) {
    test(`command: one that ${name} ends the run`, async (t) => {
      const { run } = await start(t);
      const result = await run(GUARDED, [], { captchaCommand, handoffMs });
      assertEnding(result, 'captcha');
      assert.match(result.answer, reason);
    });
  }

  test("command: a picture's field may stay on the page once it is filled in", async (t) => {
    const { run } = await start(t);
    const captchaCommand = `'${tabd.binary}' fill role=textbox 7k3p`;
    assertEnding(
      await run(`<input name=captcha_code>${renderAppendButton('Enter', 'Inside')}`, [ENTER], { captchaCommand }),
      'done',
    );
  });

  test('callback: the CLI has none, and says so at once', async (t) => {
    const { model } = await start(t);
    const flags = ['--url', site.page(GUARDED), '--model', model.spec, '--captcha', 'callback', '--handoff-ms', '5000'];
    const { code, stdout, stderr } = await tabd.cli('do', 'Enter', ...flags);
    assert.notEqual(code, 0);
    assert.doesNotMatch(stdout + stderr, /not dealt with in/);
  });
});

describe('a login wall', () => {
  const PLANS = {
    'the planner asks for a login': [LOGIN, createPlan([], { status: 'needs_login' })],
    'the planner makes up a password': [LOGIN, logIn('letmein')],
    'the planner takes a word of the goal for the password': [LOGIN, logIn('ada')],
    'a step fails at it': [linkTo(LOGIN), createPlan([clickLink('Orders', hasText('Your orders'))])],
    'the last step ends at it': [linkTo(LOGIN), LEAVE],
  };
  for (const [name, [page, response]] of Object.entries(PLANS)) {
    test(`with no secret, the run stops and asks when ${name}`, async (t) => {
      const { run, client } = await start(t);
      const result = await run(page, [response], { goal: 'Open the orders of ada' });
      assertEnding(result, 'login');
      assert.match(result.answer, /TABD_SECRET_/);
      assert.deepEqual(await client.js('log'), []);
    });
  }

  test('a goal may be to reach one', async (t) => {
    const { run } = await start(t);
    const page = `<a href="${site.page(LOGIN)}">Log out</a>`;
    assertEnding(
      await run(page, [createPlan([clickLink('Log out', hasText('Password'))])], { goal: 'Log out' }),
      'done',
    );
  });

  test('with a secret, the run logs in', async (t) => {
    const { run, client } = await start(t, { env: { TABD_SECRET_SHOP: 'tulip-Meadow-77' } });
    assertEnding(await run(LOGIN, [logIn('${secret.SHOP}')], { goal: 'Log in as ada with ${secret.SHOP}' }), 'done');
    assert.equal(await client.js("log[0] === 'tulip-' + 'Meadow-77'"), true);
  });

  test('a secret that the goal names and nobody set is asked for', async (t) => {
    const { client, model } = await start(t);
    const params = { goal: 'Log in with ${secret.UNSET}', url: site.page(LOGIN), model: model.spec, ...ONE_PLAN };
    await assert.rejects(client.call('run_agent', params), ({ data }) => data.hint.includes('TABD_SECRET_UNSET'));
  });
});
