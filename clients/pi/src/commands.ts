import { TabdError, type Browser } from '@tabd/client';
import type { Context, Pi } from './pi-api.js';

/** Returns the text to show. */
type Action = (browser: Browser, args: string, context: Context) => Promise<string>;

async function status(browser: Browser): Promise<string> {
  return (await browser.status()).text;
}

async function reloadDaemon(browser: Browser, _args: string, { ui }: Context): Promise<string> {
  const { sessions } = await browser.status();
  const others = sessions.filter(({ session, tabs }) => session !== browser.session && tabs > 0);
  const question = `It also closes the tabs of: ${others.map(({ session }) => session).join(', ')}`;
  if (others.length > 0 && !(await ui.confirm('Restart tabd?', question))) return 'The daemon was left running.';
  await browser.stop();
  return `The daemon was restarted.\n${await status(browser)}`;
}

async function setup(pi: Pi, browser: Browser, args: string): Promise<string> {
  // `tabd setup` moves the session that it is given, which must exist first so that it stays ours.
  await browser.status();
  const commandArgs = ['setup', `--session=${browser.session}`, ...(args ? [args] : [])];
  const { code, stdout, stderr } = await pi.exec(process.env.TABD_BIN || 'tabd', commandArgs);
  if (code !== 0)
    throw new Error(stderr.trim() || 'cannot run `tabd setup`: put tabd on the PATH, or name it in TABD_BIN');
  return stdout.trim();
}

export function registerCommands(pi: Pi, getBrowser: (context: Context) => Browser): void {
  function register(name: string, description: string, action: Action): void {
    pi.registerCommand(name, {
      description,
      async handler(args, context) {
        try {
          context.ui.notify(await action(getBrowser(context), args.trim(), context), 'info');
        } catch (error) {
          context.ui.notify(error instanceof TabdError ? error.text : (error as Error).message, 'error');
        }
      },
    });
  }

  register('browser-setup', 'Use your own Chrome, or go back with --launch', (browser, args, { ui }) => {
    if (args !== '--launch') ui.notify('If your browser asks whether to allow remote debugging, choose Allow.');
    return setup(pi, browser, args);
  });
  register('browser-status', 'Show the daemon, its browser and the current page', status);
  register('browser-reload-daemon', 'Restart the daemon, which closes its tabs', reloadDaemon);
}
