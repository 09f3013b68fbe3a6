import { startTabd } from '../../fixtures/index.js';
import { combined, startMcpServer } from '../mcp-client.js';
import { daemonPids, formFields, navigation, refPattern } from './tabd.js';

/** @type {import('../types.js').Tool} */
export const tabdMcp = {
  name: 'tabd-mcp',
  async start({ chrome, directory }) {
    const daemon = await startTabd({ env: { TABD_CHROME: chrome } });
    // As installed: confined, and in a session of its own.
    const env = { ...daemon.env, TABD_SESSION: undefined };
    const { callTool, listTools, startup, pid, stop } = await startMcpServer(
      [daemon.binary, 'mcp'],
      directory,
      env,
    ).catch(async (error) => {
      await daemon.stop();
      throw error;
    });
    /** @type {{name: string}[] | undefined} */
    let listed;
    const click = (/** @type {string} */ ref) => callTool('browser_click', { element: Number(ref) });
    const openAndSnapshot = async (/** @type {string} */ url) =>
      combined(startup(), await callTool('browser_navigate', { url }));

    /** @param {[string, object]} request */
    async function send([method, params]) {
      listed ??= (await listTools()).tools;
      const name = `browser_${method}`;
      // The listed screenshot tool is read-only, and writes no file.
      const isListed = listed?.some((tool) => tool.name === name) && !('path' in params);
      return isListed ? callTool(name, params) : callTool('browser_call', { method, params });
    }

    return {
      open: (url) => send(['navigate', navigation(url)]),
      openAndSnapshot,
      evaluate: (expression) => callTool('browser_execute_js', { expression }),
      snapshot: () => callTool('browser_snapshot'),
      snapshotAll: () => callTool('browser_snapshot', { all: true }),
      refPattern,
      clickAndSnapshot: click,
      fillForm: (fields) => callTool('browser_fill_form', { fields: formFields(fields) }),
      screenshot: (path) => send(['screenshot', { path }]),
      listTools,
      send,
      takeStep(step) {
        if ('url' in step) return openAndSnapshot(step.url);
        if (step.fields.length === 0) return click(step.click);
        return callTool('browser_fill_form', { fields: formFields(step.fields), submit: Number(step.click) });
      },
      serverPids: async () => [pid, ...(await daemonPids(daemon))],
      async stop() {
        await stop();
        await daemon.stop();
      },
    };
  },
};
