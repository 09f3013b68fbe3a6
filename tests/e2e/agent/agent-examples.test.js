// The examples in words, on the example shop.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { startNpmProject } from '../../fixtures/npm-packages.js';
import { projectRoot } from '../../fixtures/paths.js';
import { clickButton, fillField, hasText } from '../../fixtures/support/agent.js';
import { createPlan, startModelServer, createStep } from '../../fixtures/support/model-server.js';
import { assertExit, startTestTabd } from '../../fixtures/support/own-daemon.js';
import { runPlaywrightTest } from '../../fixtures/support/playwright-test.js';
import { getClosedPortUrl } from '../../fixtures/support/servers.js';

const SHOP = join(projectRoot, 'examples/shop/index.html');

function copyExample(name, directory) {
  const copy = join(directory, basename(name));
  copyFileSync(join(projectRoot, 'examples', name), copy);
  return copy;
}

test('words.task.yaml passes with no model, and again once it is pinned', async (t) => {
  const tabd = await startTestTabd(t, { env: { TABD_SESSION: undefined } });
  const task = copyExample('words.task.yaml', tabd.home);
  assertExit(await tabd.cli('run', task, '--param', `url=${SHOP}`, '--pin'), 0);
  assert.doesNotMatch(readFileSync(task, 'utf8'), /- act:/);
  assertExit(
    await tabd.cli(
      'run',
      task,
      '--param',
      `url=${SHOP}`,
      '--param',
      'product=Oak chair',
      '--param',
      'customer=Grace',
      '--strict',
    ),
    0,
  );
});

test('handover.spec.ts hands its page to the agent', async (t) => {
  const tabd = await startTestTabd(t);
  const project = await startNpmProject();
  t.after(project.stop);
  const model = await startModelServer(t);
  const country = createStep('select', "role=combobox text='Country'", { value: 'Germany' });
  model.script(
    createPlan([
      fillField('Name', 'Ada'),
      fillField('Email', 'ada@example.com'),
      country,
      clickButton('Place order', hasText('Thank you')),
    ]),
  );
  copyExample('playwright/handover.spec.ts', project.directory);
  const exit = await runPlaywrightTest(project.directory, {
    ...tabd.env,
    TABD_BIN: tabd.binary,
    TABD_SESSION: undefined,
    TABD_MODEL: model.spec,
    SHOP_URL: pathToFileURL(SHOP).href,
    DEBUGGING_PORT: new URL(await getClosedPortUrl()).port,
  });
  assertExit(exit, 0, /1 passed/);
  assert.match(model.requests[0].prompt, /Your cart[^]*Desk lamp/);
});
