// The Django job is recorded once, then replayed and exported. The database says whether each run did it.
import assert from 'node:assert/strict';
import { readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { startDjango } from '../../fixtures/index.js';
import { installPlaywrightTest, installPytestPlaywright } from '../../fixtures/playwright.js';
import { runCommand } from '../../fixtures/run.js';
import { assertDjangoJobDone, doDjangoJob, startJob } from '../../fixtures/support/jobs.js';

const REPLAYS = Number(process.env.TABD_REPLAYS ?? 3);
const CHROMIUM = '/usr/bin/chromium';
const CONFTEST = `import pytest

@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {"executable_path": "${CHROMIUM}"}
`;

test('the recorded Django job', async (t) => {
  const django = await startDjango();
  t.after(() => django.stop());
  const env = {
    TABD_SECRET_PASSWORD: django.password,
    TABD_SECRET_PASSWORD_2: '12345',
    TABD_SECRET_PASSWORD_3: 'tulip-Meadow-77',
  };
  const job = await startJob(t, { env });
  const directory = job.tabd.home;
  const task = join(directory, 'users.task.yaml');
  await job.run('record', 'start');
  await doDjangoJob(job, django);
  await job.run('record', 'stop', task);
  const text = await readFile(task, 'utf8');

  async function runExported(file, command, args) {
    await job.run('export', task, join(directory, file));
    await django.reset();
    const { code, stdout, stderr } = await runCommand(command, args, { cwd: directory, env });
    assert.equal(code, 0, stdout + stderr + (await readFile(join(directory, file), 'utf8')));
    await assertDjangoJobDone(django);
    return stdout;
  }

  await t.test('reads as a person would have written it', () => {
    assert.doesNotMatch(text, /(element|submit|click): \d|\b[xy]: \d|nth=|- wait:|Not recorded/);
    assert.doesNotMatch(
      text,
      new RegExp(
        Object.values(env)
          .map((secret) => `\\b${secret}\\b`)
          .join('|'),
      ),
    );
    for (const effect of ['was added successfully', 'was changed successfully', 'Successfully deleted'])
      assert.match(text, new RegExp(`then: .*${effect}`));
  });

  await t.test(`replays ${REPLAYS} times of ${REPLAYS}`, async (t) => {
    const times = [];
    while (times.length < REPLAYS) {
      await django.reset();
      times.push(JSON.parse(await job.run('run', task, '--strict', '--json')).tasks[0].durationMs);
      await assertDjangoJobDone(django);
    }
    t.diagnostic(`replay: median ${times.toSorted((a, b) => a - b)[REPLAYS >> 1]} ms of ${times.join(', ')}`);
  });

  await t.test('runs in Playwright as TypeScript', async (t) => {
    const modules = await installPlaywrightTest();
    await symlink(modules, join(directory, 'node_modules'));
    const config = { testMatch: 'users.spec.ts', use: { launchOptions: { executablePath: CHROMIUM } } };
    await writeFile(join(directory, 'playwright.config.mjs'), `export default ${JSON.stringify(config)};`);
    const args = [join(modules, '@playwright/test/cli.js'), 'test', '--reporter=json'];
    const { suites, stats } = JSON.parse(await runExported('users.spec.ts', process.execPath, args));
    const { duration } = suites[0].specs[0].tests[0].results[0];
    t.diagnostic(`Playwright: ${duration} ms in the test, ${Math.round(stats.duration)} ms with its start`);
  });

  await t.test('runs in Playwright as Python', async () => {
    await writeFile(join(directory, 'conftest.py'), CONFTEST);
    await runExported('test_users.py', await installPytestPlaywright(), [
      '-m',
      'pytest',
      '-q',
      '--tb=short',
      'test_users.py',
    ]);
  });
});
