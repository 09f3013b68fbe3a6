import assert from 'node:assert/strict';
import { expect } from './editor.js';
import { app, call, editor, open, page, read, scenario, site, write } from './fixture.js';

const counts = page.locator('[id="status.problems"] a');
const problem = (text) => page.locator('.markers-panel .monaco-list-row', { hasText: text });
const lineOf = (file, code) =>
  read(file)
    .split('\n')
    .findIndex((line) => line.includes(code)) + 1;

scenario(
  'page errors are in Problems at their source line until a reload, and are still new to the agent',
  async () => {
    write('elsewhere/src/orders.ts', '// A namesake.\n'.repeat(20));
    await call('navigate', { url: app.url });
    await call('wait_for', { element: 'Add up' });
    await call('click', { element: 'Add up' });
    await call('click', { element: 'Check stock' });
    await counts.click();
    await expect(problem('low stock')).toContainText(`[Ln ${lineOf('src/App.tsx', 'warn')},`);
    await expect(problem('low stock').locator('.codicon-warning')).toBeVisible();
    await expect(problem(`App.tsx[Ln ${lineOf('src/App.tsx', 'totalOf(order)')},`)).toBeVisible();
    await problem(/Uncaught TypeError.*reduce/).dblclick();
    await expect(editor.tab('orders.ts')).toBeVisible();
    await expect(editor.position).toContainText(`Ln ${lineOf('src/orders.ts', 'reduce')},`);
    await expect(page.locator('.editor-instance .view-lines')).toContainText('totalOf');

    assert.match((await call('console')).text, /TypeError[^]*low stock/);
    await call('reload');
    await expect(counts).toHaveAttribute('aria-label', 'No Problems');
    await counts.click();
  },
);

scenario("an error in no workspace file is listed under its page, but not one of another's site", async () => {
  const script = '\nthrow new Error("plain")';
  write('public/plain.js', script);
  site.page((_, response) => response.end(script), '/plain.js');
  const foreign = site.page(`<script>console.error('foreign')</script>`).replace(site.url, site.other);
  await call('navigate', { url: foreign, session: 'abroad' });
  await open(`<script src="/plain.js"></script><script>console.error('inline')</script>`);
  await counts.click();
  await expect(problem('Uncaught Error: plain')).toContainText('[Ln 2,');
  await expect(problem(/plain\.js.*public/)).toBeVisible();
  await expect(problem('foreign')).toHaveCount(0);
  await problem('inline').dblclick();
  await expect(page.locator('.editor-instance .view-lines')).toContainText(`${site.url}/page`);
  await call('close_tab');
  await expect(counts).toHaveAttribute('aria-label', 'No Problems');
  await counts.click();
});
