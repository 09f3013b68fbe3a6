// The Python client: its checkers, its generator, its own tests against a real daemon, and its wheel.
import assert from 'node:assert/strict';
import { cp, mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { generate } from '../../../clients/python/codegen/generate.js';
import { serveFiles, serveDirectory, startTabd } from '../../fixtures/index.js';
import { makeTempDirectory, projectRoot } from '../../fixtures/paths.js';
import { installPythonClientTools } from '../../fixtures/python-client.js';
import { captureOutput, runCommand } from '../../fixtures/run.js';
import { createPredicate, createPlan, startModelServer, createStep } from '../../fixtures/support/model-server.js';

const CLIENT = join(projectRoot, 'clients/python');
const EXAMPLE = join(projectRoot, 'examples/shopping.py');
const AGENT_TESTS = 'tests/test_agent.py';

const { bin, wheels } = await installPythonClientTools();
const [tabd, shop, scratch] = await Promise.all([
  startTabd({ env: { TABD_SESSION: '' } }),
  serveDirectory(join(projectRoot, 'examples/shop')),
  makeTempDirectory('python'),
]);
after(() => Promise.all([tabd.stop(), shop.stop(), rm(scratch, { recursive: true })]));
const daemonEnv = { ...tabd.env, TABD_BIN: tabd.binary };

/** Runs a tool that must succeed, by default in the client's directory, and gives what it printed. */
async function tool(name, args, options) {
  const { code, stdout, stderr } = await runCommand(join(bin, name), args, { cwd: CLIENT, ...options });
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** Fails unless some tests ran and all of them passed. */
async function pytest(t, selection, moreEnv) {
  const env = { ...daemonEnv, PYTHONPATH: join(CLIENT, 'src'), SHOP_URL: `${shop.url}/`, ...moreEnv };
  const args = ['-q', '--tb=short', '-p', 'no:cacheprovider', '--basetemp', join(scratch, 'pytest'), ...selection];
  const summary = (await tool('pytest', args, { env })).trim().split('\n').at(-1);
  assert.match(summary, /^[1-9]\d* passed in/);
  t.diagnostic(summary);
}

test('the generated code is fresh', () => captureOutput(process.execPath, [join(CLIENT, 'codegen.js'), '--check']));

test('ruff finds nothing', async () => {
  const files = ['--no-cache', '--config', 'pyproject.toml', '.', EXAMPLE];
  await tool('ruff', ['check', ...files]);
  assert.match(await tool('ruff', ['format', '--check', ...files]), /\d\d files already formatted/);
});

test('strict mypy finds nothing', async () => {
  assert.match(await tool('mypy', ['src', 'tests/typed_usage.py', EXAMPLE]), /no issues found in \d\d source files/);
});

test('the generator takes awkward names and shapes', async () => {
  const document = JSON.parse(await readFile(join(projectRoot, 'proto/openrpc.json'), 'utf8'));
  const node = { $ref: '#/components/schemas/TreeNode' };
  const properties = { text: { type: 'string' }, from: node, json: true, list: { type: 'array', items: node } };
  document.components.schemas.Mood = { oneOf: [{ const: 'calm' }, { enum: ['wild'] }] };
  document.components.schemas.TreeNode = {
    type: 'object',
    description: 'Has """, a \\x and ends in "this"',
    properties: { next: node, mood: { $ref: '#/components/schemas/Mood' }, pageURL2: { type: 'string' } },
  };
  document.methods.push({
    name: 'browser_import',
    description: 'Import.',
    params: [{ name: 'class', required: true, schema: node }],
    result: { schema: { type: 'object', properties, required: ['text', 'from'] } },
    'x-args': ['class'],
  });
  const copy = join(scratch, 'changed');
  await cp(join(CLIENT, 'src'), copy, { recursive: true });
  await generate(document, join(copy, 'tabd/_generated'));
  const program = `import tabd
result = tabd.ImportResult.model_validate({"text": "", "from": {"next": {"mood": "calm", "pageURL2": "u"}}, "json": 1})
print(result.from_.next.mood, result.from_.next.page_url2, result.json_, tabd.AsyncBrowser.import_.__name__)`;
  assert.equal(await tool('python', ['-W', 'error', '-c', program], { cwd: copy }), 'calm u 1 import_\n');
});

test("the client's own tests pass", (t) => pytest(t, ['--ignore', AGENT_TESTS]));

test('its agent runs goals with a scripted model', async (t) => {
  const greet = `<button onclick="out.textContent='Hello'">Greet</button><p id=out></p>`;
  const pages = await serveFiles({
    '/greet.html': greet,
    '/captcha.html': `<div class=g-recaptcha style="height:80px">Not a robot</div>${greet}`,
  });
  t.after(() => pages.stop());
  const model = await startModelServer(t);
  const click = createStep('click', "role=button text='Greet'", { verify: [createPredicate('has_text', 'Hello')] });
  model.script(...Array(5).fill(createPlan([click])));
  await pytest(t, [AGENT_TESTS], { TABD_MODEL: model.spec, PAGES_URL: pages.url });
  const followUp = model.requests.find(({ prompt }) => prompt.includes('Greet her again'));
  assert.match(followUp.prompt, /Greet Ada/);
});

test('the wheel, installed outside the checkout, runs the shopping example', async () => {
  const cwd = join(scratch, 'user');
  const python = join(cwd, 'venv/bin/python');
  await mkdir(cwd);
  await tool('hatchling', ['build', '--target', 'wheel', '--directory', join(cwd, 'dist')]);
  await tool('python', ['-m', 'venv', '--without-pip', 'venv'], { cwd });
  const sources = ['--no-index', '--find-links', wheels, '--find-links', 'dist'];
  await tool('pip', ['--python', python, 'install', '--no-compile', ...sources, 'tabd'], { cwd });
  await cp(EXAMPLE, join(cwd, 'shopping.py'));

  const options = { cwd, env: { ...daemonEnv, PYTHONPATH: '' } };
  assert.equal(await captureOutput(python, ['shopping.py', shop.url], options), 'Desk lamp is in the cart: Cart (1)\n');
  const marker = 'import importlib.resources as r; print(r.files("tabd").joinpath("py.typed").resolve(strict=True))';
  assert.match(await captureOutput(python, ['-c', marker], options), /user\/venv\/.*site-packages/);
});
