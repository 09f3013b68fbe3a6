import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from './editor.js';
import { call, editor, expectPoll, open, scenario, screen, site, tabd, watch, webview } from './fixture.js';
import { startRecordingProxy } from './wiretap.js';

/** Until the test ends, when the socket that they name must be dead. */
async function useSettings(t, settings) {
  await editor.configure('Machine', settings);
  t.after(async () => {
    await expect(editor.status).toHaveText('tabd: off');
    await editor.configure('Machine', {});
    await expect(editor.status).toHaveText('tabd: 0 tabs');
  });
}

scenario('the daemon is started by the first command, and not by the editor opening', async () => {
  await expect(editor.status).toHaveText('tabd: off');
  assert.ok(!existsSync(tabd.socketPath));
  await editor.command('tabd: Open URL');
  await editor.answer('Opens a tab in the session default', site.page('<title>First</title>'));
  await expect(screen).toBeVisible();
  await expect(editor.status).toHaveText('tabd: 1 tab');
  assert.equal((await call('page_info')).title, 'First');
});

scenario('a stopped daemon stays stopped, and the live view outlives it and a killed one', async () => {
  await watch('<title>Before</title>');
  await tabd.cli('stop');
  await expect(editor.status).toHaveText('tabd: off');
  await expect(webview.locator('#notice')).toContainText('The daemon is not running');
  await editor.command('tabd: Highlight Query Under Cursor');
  await expect(editor.toast('put the cursor in a string')).toBeVisible();
  assert.ok(!existsSync(tabd.socketPath));

  await webview.getByLabel('Address', { exact: true }).fill(site.page('<title>Asked for</title>'));
  await webview.getByLabel('Address', { exact: true }).press('Enter');
  await expect(editor.tab('Asked for')).toBeVisible();

  process.kill((await call('status')).pid, 'SIGKILL');
  await expect(editor.status).toHaveText('tabd: off');
  await open('<title>After</title>');
  await expect(editor.tab('After')).toBeVisible();
  await expect(screen).toBeVisible();
});

scenario('it greets as an observer, and takes no frames while the live view is hidden', async (t) => {
  await open('<title>Watched</title>');
  const wiretap = await startRecordingProxy(t, tabd);
  await useSettings(t, { 'tabd.socket': wiretap.path });
  await expectPoll(() => wiretap.sent('hello')[0]?.caller.observer).toBe(true);
  await editor.command('tabd: Show Live View');
  await expect(screen).toBeVisible();
  const casts = () => wiretap.sent('screencast').length - wiretap.sent('unsubscribe').length;
  assert.equal(casts(), 1);

  await editor.command('File: New Untitled Text File');
  await expectPoll(casts).toBe(0);
  await editor.tab('Watched').click();
  await expect(screen).toBeVisible();
  assert.equal(casts(), 1);
  await editor.tab('Watched').getByRole('button', { name: /Close/ }).click();
  await expectPoll(casts).toBe(0);
});

scenario('a binary that is not there is named, with the setting that mends it', async (t) => {
  await expect(editor.status).toHaveText('tabd: 0 tabs');
  await useSettings(t, { 'tabd.socket': join(tabd.home, 'none.sock'), 'tabd.path': join(tabd.home, 'absent') });
  await expect(editor.status).toHaveText('tabd: off');
  await editor.command('tabd: Start Daemon');
  await expect(editor.toast(/absent: not found.*the setting tabd\.path/)).toBeVisible();
});
