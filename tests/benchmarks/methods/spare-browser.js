import { spawn } from 'node:child_process';
import { mkdtemp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stopProcess } from '../../fixtures/server-process.js';
import { waitUntil } from '../../fixtures/wait-until.js';

/**
 * Starts a browser that a tool can connect to.
 * @param {string} chrome
 * @param {string} directory
 * @param {string} url
 */
export async function startSpareBrowser(chrome, directory, url) {
  const profile = await mkdtemp(join(directory, 'spare-'));
  const browser = spawn(chrome, ['--headless', '--remote-debugging-port=0', `--user-data-dir=${profile}`, url], {
    stdio: 'ignore',
  });
  const stop = () => stopProcess(browser);
  const readPort = () => readFile(join(profile, 'DevToolsActivePort'), 'utf8').then(parseInt, () => NaN);
  try {
    await waitUntil('the spare browser listens', async () => (await readPort()) > 0);
  } catch (error) {
    await stop();
    throw error;
  }
  return { port: await readPort(), stop };
}
