import { VIEWPORT } from '../chrome-wrapper.js';
import { combined, startMcpServer, takeStepInParts } from '../mcp-client.js';
import { peerFile } from '../peers.js';

const OFFLINE_FLAGS = ['--no-usage-statistics', '--no-performance-crux'];
const ENV = { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1', CHROME_DEVTOOLS_MCP_NO_CONFIG_DISCOVERY: '1' };

/** @type {import('../types.js').Tool} */
export const chromeDevtoolsMcp = {
  name: 'chrome-devtools-mcp',
  async start({ chrome, directory }) {
    const script = await peerFile('chrome-devtools-mcp', 'out/Default/gen/src/bin/chrome-devtools-mcp.js');
    const flags = [
      '--headless',
      '--isolated',
      '--no-page-id-routing',
      `--executablePath=${chrome}`,
      `--viewport=${VIEWPORT.width}x${VIEWPORT.height}`,
    ];
    const { callTool, listTools, startup, pid, stop } = await startMcpServer(
      [process.execPath, script, ...flags, ...OFFLINE_FLAGS],
      directory,
      ENV,
    );
    const open = (/** @type {string} */ url) => callTool('navigate_page', { url });
    const snapshot = () => callTool('take_snapshot');

    /** @type {import('../types.js').Driver} */
    const driver = {
      open,
      openAndSnapshot: async (url) => combined(startup(), await open(url), await snapshot()),
      async evaluate(expression) {
        const { text, ms } = await callTool('evaluate_script', {
          function: `() => (${expression})`,
          waitForStableDom: false,
        });
        return { text: /```json\n(.*)/.exec(text)?.[1] ?? '', ms };
      },
      snapshot,
      snapshotAll: snapshot,
      refPattern: (label) => new RegExp(`uid=(\\w+) ${label}`),
      clickAndSnapshot: (uid) => callTool('click', { uid, includeSnapshot: true }),
      fillForm: (fields) => callTool('fill_form', { elements: fields.map(({ ref, value }) => ({ uid: ref, value })) }),
      screenshot: (filePath) => callTool('take_screenshot', { filePath }),
      listTools,
      send: ([name, toolArguments]) => callTool(name, toolArguments),
      takeStep: (step) => takeStepInParts(driver, step),
      serverPids: async () => [pid],
      stop,
    };
    return driver;
  },
};
