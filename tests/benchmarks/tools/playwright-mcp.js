import { VIEWPORT } from '../chrome-wrapper.js';
import { combined, startMcpServer, takeStepInParts } from '../mcp-client.js';
import { peerFile } from '../peers.js';

// By default each action waits 500 ms and then writes a snapshot to a file. Asking for the snapshot is quicker.
const FAST_FLAGS = ['--timeout-settle=0', '--snapshot-mode=none'];
const OPTIONAL_TOOLS = '--caps=pdf,vision,storage,network,devtools,testing';

/** @type {import('../types.js').Tool} */
export const playwrightMcp = {
  name: 'playwright-mcp',
  async start({ chrome, directory, everyFeature }) {
    const script = await peerFile('@playwright/mcp', 'cli.js');
    const flags = [
      '--headless',
      '--isolated',
      `--executable-path=${chrome}`,
      `--viewport-size=${VIEWPORT.width}x${VIEWPORT.height}`,
      ...(everyFeature ? [OPTIONAL_TOOLS] : []),
    ];
    const { callTool, listTools, startup, pid, stop } = await startMcpServer(
      [process.execPath, script, ...flags, ...FAST_FLAGS],
      directory,
    );
    const open = (/** @type {string} */ url) => callTool('browser_navigate', { url });
    const snapshot = () => callTool('browser_snapshot');

    /** @type {import('../types.js').Driver} */
    const driver = {
      open,
      openAndSnapshot: async (url) => combined(startup(), await open(url), await snapshot()),
      async evaluate(expression) {
        const { text, ms } = await callTool('browser_evaluate', { function: `() => (${expression})` });
        return { text: /### Result\n(.*)/.exec(text)?.[1] ?? '', ms };
      },
      snapshot,
      snapshotAll: snapshot,
      refPattern: (label) => new RegExp(`${label}.*? \\[ref=(\\w+)`),
      clickAndSnapshot: async (target) => combined(await callTool('browser_click', { target }), await snapshot()),
      fillForm: (fields) =>
        callTool('browser_fill_form', {
          fields: fields.map(({ ref, value }) => ({ target: ref, name: ref, type: 'textbox', value })),
        }),
      screenshot: (filename) => callTool('browser_take_screenshot', { filename, scale: 'css' }),
      listTools,
      send: ([name, toolArguments]) => callTool(`browser_${name}`, toolArguments),
      takeStep: (step) => takeStepInParts(driver, step),
      serverPids: async () => [pid],
      stop,
    };
    return driver;
  },
};
