import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { captureOutput } from '../fixtures/run.js';
import { shellQuote } from './timed-shell.js';

export const VIEWPORT = { width: 1280, height: 800 };

const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--no-proxy-server',
  // No figure may depend on the network.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/**
 * Writes the script through which every tool launches the same browser: `TABD_CHROME`, or else `chromium`.
 * @param {string} directory
 */
export async function writeChromeWrapper(directory) {
  const browser = process.env.TABD_CHROME ?? 'chromium';
  const version = (await captureOutput(browser, ['--version'])).trim();
  const path = join(directory, 'chromium');
  // With `exec`, the process that a tool watches and signals is the browser itself.
  await writeFile(path, `#!/bin/sh\nexec ${[browser, ...FLAGS].map(shellQuote).join(' ')} "$@"\n`, { mode: 0o755 });
  return { path, version };
}
