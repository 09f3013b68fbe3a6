import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { captureOutput } from '../../fixtures/run.js';
import { VIEWPORT } from '../chrome-wrapper.js';
import { peerFile } from '../peers.js';
import { startTimedShell } from '../timed-shell.js';

/**
 * A snapshot that a navigation cut short counts as an answer that came too early, so the job looks again.
 * @param {Error & {answer: import('../types.js').Answer}} error
 */
function acceptEarlySnapshot(error) {
  if (error.message.includes('Take the snapshot again')) return error.answer;
  throw error;
}

/** @type {import('../types.js').Tool} */
export const agentBrowser = {
  name: 'agent-browser',
  async start({ chrome, directory }) {
    // The package's own command starts Node only to start this.
    const build = `${process.platform}-${process.arch}${process.platform === 'linux' ? '-gnu' : ''}`;
    const binary = await peerFile('agent-browser', `../@agent-browser/cli-${build}/bin/agent-browser`);
    const emptyConfig = join(directory, 'config.json');
    await writeFile(emptyConfig, '{}');
    const env = {
      AGENT_BROWSER_EXECUTABLE_PATH: chrome,
      AGENT_BROWSER_SOCKET_DIR: directory,
      AGENT_BROWSER_CONFIG: emptyConfig,
    };
    const { run, stop: stopShell } = startTimedShell(binary, directory, env);
    /** @param {string[]} commands */
    const batch = (...commands) => run('batch', '--bail', ...commands);
    /** @param {{ref: string, value: string}[]} fields */
    const fills = (fields) => fields.map(({ ref, value }) => `fill @${ref} "${value}"`);

    return {
      open: (url) => batch(`set viewport ${VIEWPORT.width} ${VIEWPORT.height}`, `open ${url}`),
      openAndSnapshot: (url) => batch(`open ${url}`, 'snapshot'),
      evaluate: (expression) => run('eval', expression),
      snapshot: () => run('snapshot', '--interactive'),
      snapshotAll: () => run('snapshot').catch(acceptEarlySnapshot),
      refPattern: (label) => new RegExp(`${label} \\[.*?ref=(\\w+)`),
      // An interactive snapshot leaves out text, and so the change.
      clickAndSnapshot: (ref) => batch(`click @${ref}`, 'snapshot'),
      fillForm: (fields) => batch(...fills(fields)),
      screenshot: (path) => run('screenshot', path),
      send: (words) => run(...(typeof words === 'string' ? words.split(' ') : words)),
      takeStep(step) {
        if ('url' in step) return batch(`open ${step.url}`, 'snapshot --interactive');
        const look = step.needsText ? 'snapshot' : 'snapshot --interactive';
        return batch(...fills(step.fields), `click @${step.click}`, 'wait --load load', look).catch(
          acceptEarlySnapshot,
        );
      },
      read: () => run('read'),
      async openIsolated(session, url) {
        const { ms } = await run('--session', session, 'open', url);
        return {
          ms,
          evaluate: (expression) => run('--session', session, 'eval', expression),
          close: () => run('--session', session, 'close'),
        };
      },
      async serverPids() {
        const pidFiles = (await readdir(directory)).filter((name) => name.endsWith('.pid'));
        return Promise.all(pidFiles.map(async (name) => Number(await readFile(join(directory, name), 'utf8'))));
      },
      async stop() {
        await stopShell();
        // "All" is the sessions in our own socket directory.
        await captureOutput(binary, ['close', '--all'], { env });
      },
    };
  },
};
