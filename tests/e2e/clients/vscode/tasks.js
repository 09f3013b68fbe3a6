import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { expect } from './editor.js';
import {
  app,
  at,
  call,
  getScreenColour,
  editor,
  expectPoll,
  js,
  page,
  read,
  scenario,
  screen,
  site,
  watch,
  webview,
  write,
} from './fixture.js';

const task = (name, ...lines) => ['version: 1', `name: ${name}`, ...lines, ''].join('\n');
const verdictOf = (name, verdict) =>
  expect(editor.row(name).first()).toHaveAttribute('aria-label', new RegExp(verdict));

async function pressOnTask(name, button) {
  await editor.row(name).first().hover();
  await editor.row(name).first().getByRole('button', { name: button }).click();
}

/** Opening a failed test peeks at its message, with the cursor on its line. */
async function expectFailureAt(name, line, words) {
  await editor.row(name).dblclick();
  await expect(page.locator('.test-output-peek')).toContainText(words);
  await expect(editor.position).toContainText(`Ln ${line},`);
}

scenario('tasks pass, fail at the line of the step, open their trace, and leave the list with their file', async () => {
  const url = site.page(`<button onclick="this.textContent = 'Saved'">Save</button>`);
  const start = ['steps:', `  - navigate: ${url}`, '  - click: Save'];
  const passing = write(
    'passing.task.yaml',
    task('Saves', 'params: { word: }', ...start, '  - expect: { has_text: "${word}" }'),
  );
  write('failing.task.yaml', task('Publishes', ...start, '  # A comment.', '  - eval: publish()'));
  write('broken.task.yaml', task('Misspelt', ...start, '  - clik: Save'));
  await editor.command('Testing: Focus on Test Explorer View');
  await editor.command('Test: Refresh Tests');

  await pressOnTask('Saves', 'Run Test');
  await editor.answer('The value of word', 'Saved');
  await verdictOf('Saves', 'Passed');

  await pressOnTask('Misspelt', 'Run Test');
  await verdictOf('Misspelt', 'Errored');
  await expectFailureAt('Misspelt', 6, 'did you mean click');

  await pressOnTask('Publishes', 'Run Test');
  await verdictOf('Publishes', 'Failed');
  await expectFailureAt('Publishes', 7, 'publish is not defined');
  await pressOnTask('Publishes', 'Open Trace');
  await expect(webview.locator('nav')).toContainText('1 failed');
  await expect(webview.locator('main img').first()).not.toHaveJSProperty('naturalWidth', 0);

  rmSync(passing);
  await expect(editor.row('Saves')).toHaveCount(0);
  assert.deepEqual((await call('session_list')).sessions, []);
});

scenario('a task can be watched in the live view', async () => {
  write('watched.task.yaml', task('Paints', 'steps:', `  - navigate: ${site.page('<body bgcolor=blue>')}`));
  await editor.command('Testing: Focus on Test Explorer View');
  await editor.row('Paints').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Execute Using Profile' }).hover();
  await page.keyboard.press('Enter');
  await editor.option('Run in the Live View').click();
  await verdictOf('Paints', 'Passed');
  await expectPoll(getScreenColour).toBe('blue');
});

scenario('task files have completion from the schema', async () => {
  write('typed.task.yaml', 'version: 1\nsteps:\n  - fill_f\n  - navigate: { url: a.test, waitUntil: netw }\n');
  const suggestion = (text) => page.locator('.suggest-widget .monaco-list-row', { hasText: text });
  await editor.open('typed.task.yaml', 4, 45);
  await page.keyboard.press('Control+Space');
  await suggestion('networkidle').click();
  await editor.open('typed.task.yaml', 3, 11);
  await page.keyboard.press('Control+Space');
  await suggestion('fill_form').click();
  await expectPoll(() => read('typed.task.yaml')).toContain(
    '  - fill_form: \n  - navigate: { url: a.test, waitUntil: networkidle }',
  );
});

scenario('what is done in the live view is recorded as a task that runs', async () => {
  await watch(`<input id=who aria-label=Name><button id=greet onclick="hit(who.value)">Greet</button>`);
  await webview.getByRole('button', { name: 'Record a task' }).click();
  await expect(editor.status).toHaveText('tabd: recording');
  await screen.click(await at('#who'));
  await page.keyboard.type('Ada');
  await screen.click(await at('#greet'));
  await expectPoll(() => js('log')).toEqual(['Ada']);
  await editor.status.click();
  await expect(editor.quickInput.locator('input[type=text]')).toHaveValue(/recording\.task\.yaml$/);
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await expect(editor.tab('recording.task.yaml')).toBeVisible();
  await expect(editor.status).toHaveText('tabd: 1 tab');

  const path = join(app.directory, 'recording.task.yaml');
  assert.ok(parse(read('recording.task.yaml')).steps.some((step) => /Greet/.test(step.click)));
  await call('run_task', { paths: [path], inSession: 'replay' });
  assert.deepEqual(await js('log', { session: 'replay' }), ['Ada']);
});
