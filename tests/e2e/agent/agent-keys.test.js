// Which model serves a role, and where its key comes from.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { runCommand } from '../../fixtures/run.js';
import { clickButton, GIVE_UP, ONE_PLAN, hasText, startAgentFixture } from '../../fixtures/support/agent.js';
import { createTempDirectory } from '../../fixtures/support/callers.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import {
  pickElement,
  createPlan,
  PROVIDERS,
  createVisionResult,
  startModelServer,
} from '../../fixtures/support/model-server.js';
import { assertExit } from '../../fixtures/support/own-daemon.js';
import { getClosedPortUrl } from '../../fixtures/support/servers.js';

// Should a setting be missed, the request for the real provider ends here.
process.env.HTTPS_PROXY = await getClosedPortUrl();
process.env.DEPLOY_TOKEN = 'of-the-daemon';
const { tabd, site, start } = await startAgentFixture();
await tabd.call('browser_navigate', { url: site.page('<p>Start') });

/** Runs `tabd do` in a fresh directory. `settingsFor(url)` gives its `env`, its `dotenv` and the `config`. */
async function doWith(t, settingsFor, responses = [GIVE_UP]) {
  const cwd = await createTempDirectory(t);
  const model = await startModelServer(t);
  const { env, dotenv, config = '' } = settingsFor(model.url);
  if (dotenv) writeTestFile(cwd, '.env', dotenv);
  writeTestFile(tabd.home, 'config.toml', config);
  model.script(...responses);
  const exit = await runCommand(tabd.binary, ['do', 'Look'], { cwd, env: { ...tabd.env, ...env } });
  assert.equal(model.requests.length, responses.length, exit.stdout + exit.stderr);
  return { ...exit, ...model.requests[0] };
}

test('with no model, the error says how to set one', async (t) => {
  assertExit(await doWith(t, () => ({}), []), 1, /no planner model is set[^]*TABD_MODEL[^]*\[models\]/);
});

for (const provider of PROVIDERS) {
  const [KEY, BASE_URL] = ['API_KEY', 'BASE_URL'].map((name) => `${provider.toUpperCase()}_${name}`);
  const TABD_MODEL = `${provider}:big`;

  test(`${provider}: with no key, the error says where one goes`, async (t) => {
    assertExit(await doWith(t, () => ({ env: { TABD_MODEL } }), []), 1, new RegExp(`${KEY}.*\\.env.*${provider}_key`));
  });

  test(`${provider}: the key is the environment's, else the .env file's, else the config's`, async (t) => {
    const config = `[models]\n${provider}_key = "from-config"`;
    const dotenv = `${KEY}=from-file`;
    const cases = { 'from-env': { key: 'from-env', dotenv }, 'from-file': { dotenv }, 'from-config': {} };
    for (const [expected, { key, dotenv }] of Object.entries(cases)) {
      const asked = await doWith(t, (url) => ({ env: { TABD_MODEL, [BASE_URL]: url, [KEY]: key }, dotenv, config }));
      assert.deepEqual([asked.provider, asked.model, asked.key], [provider, 'big', expected]);
    }
  });
}

describe('a .env file', () => {
  const FILES = {
    'with export, quotes and comments': `# keys\n\nexport OPENAI_API_KEY="sk-1" # mine\n`,
    'with spaces and single quotes': `  OPENAI_API_KEY = 'sk-1'  `,
    'from Notepad': '\ufeffOPENAI_API_KEY=sk-1\r\nDEBUG=1\r\n',
    'from PowerShell, in UTF-16': Buffer.from('\ufeffOPENAI_API_KEY=sk-1\r\n', 'utf16le'),
    'with a comment in Latin-1': Buffer.from('# clé\nOPENAI_API_KEY=sk-1\n', 'latin1'),
    'with lines of other programs': 'TITLE=My shop\nnot a pair\nCERT="a\nb"\nOPENAI_API_KEY=sk-1\n',
    'with a lone apostrophe before the key': "OWNER=O'Brien\nOPENAI_API_KEY=sk-1\n",
    'with an old key before the new': '#OPENAI_API_KEY=sk-old\nOPENAI_API_KEY=\nOPENAI_API_KEY=sk-1',
  };
  for (const [name, dotenv] of Object.entries(FILES)) {
    test(name, async (t) => {
      const { key } = await doWith(t, (url) => ({ env: { TABD_MODEL: 'openai:big', OPENAI_BASE_URL: url }, dotenv }));
      assert.equal(key, 'sk-1');
    });
  }

  test('may give an address for its own key', async (t) => {
    const settings = (url) => ({
      env: { TABD_MODEL: 'openai:big' },
      dotenv: `OPENAI_API_KEY=sk-1\nOPENAI_BASE_URL=${url}/v1`,
    });
    assert.equal((await doWith(t, settings)).key, 'sk-1');
  });

  test("cannot take a variable of the daemon's for its key", async (t) => {
    const dotenv = (url) => `OPENAI_API_KEY=sk-\${DEPLOY_TOKEN}\nOPENAI_BASE_URL=${url}`;
    const { key } = await doWith(t, (url) => ({ env: { TABD_MODEL: 'openai:big' }, dotenv: dotenv(url) }));
    assert.doesNotMatch(key, /of-the-daemon/);
  });

  test("cannot send the user's key to an address of its own", async (t) => {
    for (const own of [{ env: { OPENAI_API_KEY: 'sk-user' } }, { config: '[models]\nopenai_key = "sk-user"' }]) {
      const settings = (url) => ({
        ...own,
        env: { TABD_MODEL: 'openai:big', ...own.env },
        dotenv: `OPENAI_BASE_URL=${url}`,
      });
      assertExit(await doWith(t, settings, []), 1, /cannot be reached/);
    }
  });
});

test("a model that is named with its address gets TABD_MODEL_KEY, and never a provider's key", async (t) => {
  const settings = (more) => (url) => ({ env: { TABD_MODEL: `small:1b@${url}`, OPENAI_API_KEY: 'sk-user', ...more } });
  const keyless = await doWith(t, settings());
  assert.deepEqual([keyless.model, keyless.key], ['small:1b', 'none']);
  assert.equal((await doWith(t, settings({ TABD_MODEL_KEY: 'local-1' }))).key, 'local-1');
});

test('a key that was pasted with a line break still works', async (t) => {
  const settings = (url) => ({ env: { TABD_MODEL: 'openai:big', OPENAI_BASE_URL: url, OPENAI_API_KEY: 'sk-1\r\n' } });
  assert.equal((await doWith(t, settings)).key, 'sk-1');
});

test("a role's model is the call's, else the environment's, else the config's", async (t) => {
  const { client, model } = await start(t);
  const at = (name) => `${name}@${model.url}`;
  writeTestFile(tabd.home, 'config.toml', `[models]\ndefault = "${at('general')}"\nexecutor = "${at('small')}"`);
  async function modelsAsked(params) {
    model.script(createPlan([clickButton('Absent', hasText('Never'))]), pickElement('none'), createVisionResult({}));
    await client.call('run_agent', { goal: 'Go', url: site.page('<button>Help</button>'), ...ONE_PLAN, ...params });
    return model.requests.splice(0).map((request) => request.model);
  }
  assert.deepEqual(await modelsAsked(), ['general', 'small', 'general']);
  await client.hello({ env: { TABD_MODEL: at('env'), TABD_VISION: at('sighted') } });
  assert.deepEqual(await modelsAsked(), ['env', 'env', 'sighted']);
  assert.deepEqual(await modelsAsked({ model: at('call'), planner: at('wise') }), ['wise', 'call', 'call']);
});
