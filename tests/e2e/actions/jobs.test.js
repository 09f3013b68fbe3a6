// Two real jobs, done as an agent would: each step names something that the last answer showed.
import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import { test } from 'node:test';
import { startDjango, startJupyter } from '../../fixtures/index.js';
import { assertDjangoJobDone, doDjangoJob, startJob } from '../../fixtures/support/jobs.js';

test('Django admin: add a user, grant permissions, filter and delete', async (t) => {
  const django = await startDjango();
  t.after(() => django.stop());
  const job = await startJob(t);
  await doDjangoJob(job, django);
  await assertDjangoJobDone(django);
  job.assertWithin({ commands: 20, bytes: 13_100 });
});

test('JupyterLab: run a cell in a new notebook, and rename it', async (t) => {
  const jupyter = await startJupyter();
  t.after(() => jupyter.stop());
  const { run, id, assertWithin } = await startJob(t);

  await run('open', jupyter.labUrl);
  await run('click', "role=button text~'Python 3' nth=0", '--timeout-ms', '30000');
  await run('fill', 'role=textbox css=.cm-content', 'print("total", 6 * 7)', '--timeout-ms', '30000');
  // A kernel that is still starting answers later than any action waits.
  const ran = await run('press', 'Shift+Enter');
  if (!ran.includes('total 42')) assert.match(await run('wait-for', 'total 42'), /total 42/);
  await run('click', 'role=tab text~Untitled', '--button', 'right');
  await run('click', id('menuitem "Rename Notebook…"'));
  assert.match(await run('fill', id('textbox'), 'answer.ipynb', '--submit'), /answer\.ipynb/);

  assert.ok((await readdir(jupyter.root)).includes('answer.ipynb'));
  assertWithin({ commands: 8 });
});
