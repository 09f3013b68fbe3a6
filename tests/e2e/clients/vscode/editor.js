// VS Code in a browser, used as a person would use it.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { startCodeServer } from '../../../fixtures/code-server.js';
import { installPlaywright, installPlaywrightTest } from '../../../fixtures/playwright.js';
import { CHROMIUM } from '../../../fixtures/support/users-browser.js';

const TIMEOUT_MS = 60_000;

/** Playwright's, whose assertions wait for the page. */
export const expect = createRequire(join(await installPlaywrightTest(), 'any.js'))('@playwright/test').expect.configure(
  {
    timeout: TIMEOUT_MS,
  },
);

const SETTINGS = {
  // So that `localhost` can stand for someone else's site.
  'tabd.developmentHosts': ['127.0.0.1'],
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.reduceMotion': 'on',
  // A webview that finishes loading takes the focus.
  'workbench.quickOpen.closeOnFocusLost': false,
  'window.autoDetectColorScheme': true,
  'editor.minimap.enabled': false,
  'editor.wordBasedSuggestions': 'off',
  'editor.quickSuggestions': { other: 'off', comments: 'off', strings: 'off' },
  'files.autoSave': 'afterDelay',
  'files.autoSaveDelay': 1,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'testing.automaticallyOpenTestResults': 'neverOpen',
  // The language's server would take a core, and add problems of its own.
  'typescript.validate.enable': false,
  'typescript.tsserver.useSyntaxServer': 'always',
  'typescript.disableAutomaticTypeAcquisition': true,
};

export async function startEditor({ workspace, env, viewport = { width: 1400, height: 850 } }) {
  const { chromium } = await installPlaywright();
  const server = await startCodeServer({ env, settings: SETTINGS });
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  const context = await browser.newContext({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
  context.setDefaultTimeout(TIMEOUT_MS);
  await context.request.post(`${server.url}/login`, { form: { password: server.password } });
  const page = await context.newPage();
  await page.goto(`${server.url}/?folder=${encodeURIComponent(workspace)}`);
  const status = page.locator('[id="tabd.tabd.status"]');
  await status.waitFor({ timeout: 3 * TIMEOUT_MS });

  const quickInput = page.locator('.quick-input-widget');
  const field = quickInput.locator('.quick-input-box input');

  async function quickOpen(text, label) {
    // The palette lists commands as they were when it opened, and a key is lost while the focus is changing frames.
    await expect(async () => {
      if (await field.isVisible()) await field.press('Escape', { timeout: 2000 });
      await page.keyboard.press('F1');
      await field.fill(text, { timeout: 2000 });
      await option(label).waitFor({ timeout: 4000 });
      // It can close again before the click.
      await option(label).click({ timeout: TIMEOUT_MS / 4 });
    }).toPass({ timeout: TIMEOUT_MS });
  }

  const option = (label) =>
    quickInput.locator('.monaco-list-row .label-name').getByText(label, { exact: true }).first();

  return {
    page,
    quickInput,
    option,
    configure: server.configure,
    status,
    position: page.locator('[id="status.editor.selection"]'),
    /** The one webview that is on screen. */
    webview: page.locator('iframe.webview:visible').contentFrame().frameLocator('#active-frame'),
    toast: (text) => page.locator('.notifications-toasts .notification-list-item', { hasText: text }),
    /** A row of the tree that the side bar shows. */
    row: (text) => page.locator('.sidebar .monaco-list-row', { hasText: text }),
    tab: (text) => page.locator('.tabs-container .tab', { hasText: text }),
    command: (label) => quickOpen(`>${label}`, label),
    /** Opens a file at the top of the workspace. */
    async open(name, line, column) {
      await quickOpen(`${join(workspace, name)}:${line}:${column}`, name);
      await expect(this.position).toHaveText(`Ln ${line}, Col ${column}`);
    },
    /** Answers the input box that has these words. */
    async answer(prompt, text) {
      await expect(quickInput).toContainText(prompt);
      await field.fill(text);
      await field.press('Enter');
    },
    async stop() {
      await browser.close();
      await server.stop();
    },
  };
}
