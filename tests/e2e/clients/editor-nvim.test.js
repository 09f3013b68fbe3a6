// The Neovim plugin: its checkers, and its own tests in headless Neovim against a real daemon.
import assert from 'node:assert/strict';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { serveDirectory, startTabd } from '../../fixtures/index.js';
import { installNvim } from '../../fixtures/nvim.js';
import { makeTempDirectory, projectRoot } from '../../fixtures/paths.js';
import { runCommand } from '../../fixtures/run.js';
import { startVite } from '../../fixtures/vite.js';

const bin = await installNvim();
const scratch = await makeTempDirectory('nvim');
after(() => rm(scratch, { recursive: true }));

/** Runs a program that must succeed in the plugin's directory, and gives what it printed. */
async function tool(name, args, env) {
  const { code, stdout, stderr } = await runCommand(join(bin, name), args, {
    cwd: join(projectRoot, 'clients/nvim'),
    env,
  });
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

test('selene and stylua find nothing', async () => {
  assert.match(await tool('selene', ['--color', 'never', '.']), /0 errors\s+0 warnings/);
  await tool('stylua', ['--check', '.']);
});

test("the source's annotations hold", async () => {
  const args = ['--check', '.', '--checklevel', 'Warning', '--logpath', scratch, '--metapath', join(scratch, 'meta')];
  const env = { VIMRUNTIME: join(bin, '../share/nvim/runtime') };
  assert.match(await tool('lua-language-server', args, env), /no problems found/);
});

test("the plugin's own tests pass", async (t) => {
  const fixtures = await Promise.all([
    startTabd(),
    serveDirectory(join(projectRoot, 'examples/shop')),
    startVite(join(projectRoot, 'tests/fixtures/apps/orders'), 'build'),
  ]);
  t.after(() => Promise.all(fixtures.map((fixture) => fixture.stop())));
  const [tabd, shop, orders] = fixtures;
  const report = await tool('nvim', ['--headless', '--clean', '-l', 'tests/run.lua'], {
    ...tabd.env,
    TABD_BIN: tabd.binary,
    SHOP_URL: `${shop.url}/`,
    ORDERS_URL: orders.url,
    ORDERS_DIRECTORY: orders.directory,
    OPENRPC: join(projectRoot, 'proto/openrpc.json'),
    XDG_STATE_HOME: scratch,
  });
  const summary = report.trim().split('\n').at(-1);
  assert.match(summary, /^[1-9]\d* passed, 0 failed$/);
  t.diagnostic(summary);
});
