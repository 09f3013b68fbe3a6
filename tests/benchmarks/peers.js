import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installOnce } from '../fixtures/install-once.js';
import { captureOutput } from '../fixtures/run.js';

export const peerVersions = {
  'agent-browser': '0.45.0',
  '@playwright/mcp': '0.0.88',
  'chrome-devtools-mcp': '1.17.0',
};

/**
 * Installs the peers if need be, and gives the path of a file in one of their packages.
 * @param {keyof typeof peerVersions} peer
 * @param {string} file
 */
export async function peerFile(peer, file) {
  const peers = await installOnce('peers', peerVersions, async (directory) => {
    await writeFile(join(directory, 'package.json'), JSON.stringify({ private: true, dependencies: peerVersions }));
    // Their install scripts only download things, and every tool is to use the one Chromium.
    await captureOutput('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: directory });
  });
  return join(peers, 'node_modules', peer, file);
}
