/** @import {Driver, Tool, ToolSetup} from '../types.js' */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startTabd } from '../../fixtures/index.js';
import { timed } from '../deadline.js';
import { isPlumbing } from '../methods/declared.js';
import { startTimedShell } from '../timed-shell.js';

/** @param {string} label */
export const refPattern = (label) => new RegExp(`\\[(\\d+)\\] ${label}`);

/** @param {string} url */
export const navigation = (url) => ({ url, waitUntil: 'load', snapshot: false });

/** @param {{ref: string, value: string}[]} fields */
export const formFields = (fields) => fields.map(({ ref, value }) => ({ element: Number(ref), value }));

/**
 * Not through the timed shell, which may be stuck in a command that hung.
 * @param {Awaited<ReturnType<typeof startTabd>>} daemon
 */
export const daemonPids = async (daemon) => [JSON.parse((await daemon.cli('status', '--json')).stdout).pid];

/** @type {Tool} */
export const tabd = { name: 'tabd', start: async (setup) => (await startDaemon(setup)).driver };

/**
 * As `tabd`, but `send` goes over an open connection.
 * @type {Tool}
 */
export const tabdSocket = {
  name: 'tabd-socket',
  async start(setup) {
    const { driver, call } = await startDaemon(setup);
    return { ...driver, send: ([method, params]) => call(method, params) };
  },
};

/**
 * As `tabd`, but `send` is a call in a script, timed by the script.
 * @type {Tool}
 */
export const tabdScript = {
  name: 'tabd-script',
  async start(setup) {
    const { driver, runScript } = await startDaemon(setup);
    return {
      ...driver,
      async send([method, params]) {
        const binding = method.replace(/_(\w)/g, (/** @type {string} */ match) => match[1].toUpperCase());
        const { value } = await runScript(`
          const given = ${JSON.stringify(params)};
          const start = performance.now();
          const { text } = await browser.${binding}(given);
          return { ms: performance.now() - start, text };`);
        return value;
      },
    };
  },
};

/** @param {ToolSetup} setup */
async function startDaemon({ chrome, directory }) {
  const daemon = await startTabd({ env: { TABD_CHROME: chrome } });
  const { run, stop: stopShell } = startTimedShell(daemon.binary, directory, daemon.env);

  // The connection numbers its requests from 1.
  let lastId = 0;
  /** @type {NonNullable<Driver['begin']>} */
  const begin = (method, params) => ({ id: ++lastId, answer: daemon.call(`browser_${method}`, params) });

  /**
   * @param {string} method
   * @param {object} params
   */
  async function call(method, params) {
    const { result, ms } = await timed(method, () => begin(method, params).answer);
    return { text: result.text, value: result.value, ms };
  }

  /** @param {string} source */
  async function runScript(source) {
    const path = join(directory, 'timed-script.js');
    await writeFile(path, source);
    return call('run_script', { path });
  }

  /** @type {Driver} */
  const driver = {
    open: (url) => run('call', 'browser_navigate', JSON.stringify(navigation(url))),
    openAndSnapshot: (url) => run('open', url),
    evaluate: (expression) => run('eval', expression),
    snapshot: () => run('snapshot'),
    snapshotAll: () => run('snapshot', '--all'),
    refPattern,
    clickAndSnapshot: (ref) => run('click', ref),
    fillForm: (fields) => run('fill-form', '--fields', JSON.stringify(formFields(fields))),
    screenshot: (path) => run('screenshot', path),
    read: () => run('read', '--limit', '0'),
    waitFor: (query) => run('wait-for', query),
    load: (url) => call('navigate', navigation(url)),
    runScript,
    begin,
    send: ([method, params]) => run(...commandLine(method, params)),
    takeStep(step) {
      if ('url' in step) return run('open', step.url);
      if (step.fields.length === 0) return run('click', step.click);
      return run('fill-form', JSON.stringify(formFields(step.fields)), '--submit', step.click);
    },
    async openIsolated(session, url) {
      const created = await run('session-new', session, '--isolated');
      const opened = await run('--session', session, 'open', url);
      return {
        ms: created.ms + opened.ms,
        evaluate: (expression) => run('--session', session, 'eval', expression),
        close: () => run('call', 'browser_session_close', JSON.stringify({ session })),
      };
    },
    serverPids: () => daemonPids(daemon),
    async stop() {
      await daemon.stop();
      await stopShell();
    },
  };
  return { driver, call, runScript };
}

/**
 * The method's own command, with each param as a flag.
 * @param {string} method
 * @param {Record<string, any>} params
 */
function commandLine(method, params) {
  if (isPlumbing(method)) return ['call', `browser_${method}`, JSON.stringify(params)];
  const flags = Object.entries(params).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    const values = Array.isArray(value) && typeof value[0] === 'string' ? value : [value];
    return values.map((each) => `${flag}=${typeof each === 'string' ? each : JSON.stringify(each)}`);
  });
  return [
    ...method
      .replace(/^(record|trace)_/, '$1 ')
      .replaceAll('_', '-')
      .split(' '),
    ...flags,
  ];
}
