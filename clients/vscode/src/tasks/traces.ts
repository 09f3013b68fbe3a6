import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Daemon } from '../daemon.js';

/** The daemon's page has the same policy. This one holds whatever the file says. */
const POLICY = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">`;

/** The page would take its background from the system's theme, and its text colour from the editor's. */
const THEME = '<style>html { background: var(--vscode-editor-background) } body { padding: 0 }</style>';

/** Each task's last trace. */
export class Traces {
  readonly #daemon: Daemon;
  readonly #byTask = new Map<string, string>();

  constructor(daemon: Daemon) {
    this.#daemon = daemon;
  }

  remember(task: vscode.TestItem, trace: string): void {
    this.#byTask.set(task.id, trace);
  }

  /** Accepts the argument of a test's menu or of its message's menu. Without one, opens the newest trace. */
  async open(argument?: vscode.TestItem | { test?: vscode.TestItem }): Promise<void> {
    const task = argument && 'id' in argument ? argument : argument?.test;
    const trace = task && this.#byTask.get(task.id);
    if (task && !trace) throw new Error(`"${task.label}" has no trace yet; run it first`);
    await this.#daemon.start();
    const { path } = await this.#daemon.call('browser_trace_show', { trace });
    const page = await readFile(path, 'utf8');
    const options = { enableFindWidget: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel(
      'tabd.trace',
      task ? `Trace: ${task.label}` : 'Trace',
      vscode.ViewColumn.Active,
      options,
    );
    panel.webview.html = `<!doctype html>${POLICY}${THEME}${page}`;
  }
}
