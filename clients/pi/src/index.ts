import { Browser } from '@tabd/client';
import { registerCommands } from './commands.js';
import type { Context, Pi } from './pi-api.js';
import { registerTools } from './tools.js';

export default function tabd(pi: Pi): void {
  pi.registerFlag('browser-namespace', { type: 'string', description: 'The tabd session to join, which outlives pi' });
  pi.registerFlag('browser-debug-clicks', { type: 'boolean', description: 'Outline each place that is clicked' });

  // Made on first use: flags are not yet parsed while extensions load.
  let browser: Browser | undefined;
  function getBrowser({ cwd }: Context): Browser {
    const session = pi.getFlag('browser-namespace') as string | undefined;
    return (browser ??= new Browser({ session, caller: { cwd } }));
  }

  registerTools(pi, getBrowser);
  registerCommands(pi, getBrowser);
  pi.on('session_shutdown', async () => {
    const closing = browser?.close();
    browser = undefined;
    await closing;
  });
}
