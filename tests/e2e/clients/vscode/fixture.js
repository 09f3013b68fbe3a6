// One editor, one daemon and one site for all of the extension's tests. `call` is the agent whom the editor watches.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { installCodeServer } from '../../../fixtures/code-server.js';
import { projectRoot } from '../../../fixtures/paths.js';
import { startVite } from '../../../fixtures/vite.js';
import { writeTestFile } from '../../../fixtures/support/files.js';
import { startFixture } from '../../../fixtures/support/fixture.js';
import { expect, startEditor } from './editor.js';

export const { tools: buildTools } = await installCodeServer();
export const { tabd, site, call, open, js } = await startFixture();
/** Its directory is the workspace. */
export const app = await startVite(join(projectRoot, 'tests/fixtures/apps/orders'), 'development');
export const editor = await startEditor({ workspace: app.directory, env: { ...tabd.env, TABD_BIN: tabd.binary } });
after(async () => {
  await editor.stop();
  await app.stop();
});

export const { page, webview } = editor;
export const screen = webview.locator('#screen');
export const write = (name, text) => writeTestFile(app.directory, name, text);
export const read = (name) => readFileSync(join(app.directory, name), 'utf8');
export const expectPoll = (value) => expect.poll(value, { intervals: [50] });

/** A test that leaves no editor, notification or session to the next. */
export function scenario(name, body) {
  test(name, async (t) => {
    try {
      await body(t);
    } catch (error) {
      const path = join(projectRoot, 'target', 'vscode-failures', `${name.slice(0, 30).replace(/\W/g, '-')}.png`);
      await page.screenshot({ path });
      t.diagnostic(`the editor looked like ${path}`);
      throw error;
    } finally {
      for (const { session } of (await call('session_list')).sessions) await call('session_close', { session });
      await editor.command('View: Close All Editor Groups');
      if ((await editor.toast('').count()) > 0) await editor.command('Notifications: Clear All Notifications');
      await expect(editor.tab('')).toHaveCount(0);
    }
  });
}

/** The agent opens a page, and the user its live view. */
export async function watch(html) {
  const opened = await open(html);
  await editor.command('tabd: Show Live View');
  await expect(screen).toBeVisible();
  return opened;
}

/** Where an element's middle is in the live view's picture, as Playwright's options for it. */
export async function at(selector) {
  const [x, y] = await js(`(() => {
    const box = document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect();
    return [(box.x + box.width / 2) / innerWidth, (box.y + box.height / 2) / innerHeight];
  })()`);
  const { width, height } = await screen.boundingBox();
  return { position: { x: x * width, y: y * height } };
}

/** The name of the strongest colour channel, at the middle of the live view's picture. */
export function getScreenColour() {
  return screen.evaluate((image) => {
    const canvas = new globalThis.OffscreenCanvas(9, 9).getContext('2d');
    canvas.drawImage(image, 0, 0, 9, 9);
    const channels = [...canvas.getImageData(4, 4, 1, 1).data.slice(0, 3)];
    return ['red', 'green', 'blue'].filter((_, index) => channels[index] > 100).join('+');
  });
}
