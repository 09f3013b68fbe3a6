import * as vscode from 'vscode';
import type { Daemon } from './daemon.js';
import { formatCount, toPlainText } from './plain-text.js';
import type { Session, Sessions } from './sessions.js';

interface Status {
  text: string;
  tooltip: string;
  command: string;
  session?: Session;
  isUrgent?: boolean;
}

function getStatus(isConnected: boolean, sessions: Session[]): Status {
  if (!isConnected)
    return { text: '$(circle-slash) tabd: off', tooltip: 'Start the daemon and open a URL', command: 'tabd.openUrl' };
  const waiting = sessions.find(({ handoff }) => handoff != null);
  if (waiting) {
    const tooltip = toPlainText(waiting.handoff ?? '');
    return {
      text: '$(person) tabd: needs you',
      tooltip,
      command: 'tabd.showLiveView',
      session: waiting,
      isUrgent: true,
    };
  }
  const recorded = sessions.find(({ recording }) => recording);
  if (recorded)
    return {
      text: '$(record) tabd: recording',
      tooltip: 'Stop recording',
      command: 'tabd.stopRecording',
      session: recorded,
    };
  const tabs = sessions.flatMap((session) => session.tabs).length;
  return {
    text: `$(browser) tabd: ${formatCount(tabs, 'tab')}`,
    tooltip: 'Show the live view',
    command: 'tabd.showLiveView',
  };
}

/** Shows the daemon's state in the status bar, and to the `when` clauses of menus. */
export function registerStatus(daemon: Daemon, sessions: Sessions): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  item.name = 'tabd';
  function update(): void {
    const { text, tooltip, command, session, isUrgent } = getStatus(daemon.isConnected, sessions.all);
    item.text = text;
    item.tooltip = tooltip;
    item.command = { command, title: tooltip, arguments: session ? [{ session: session.session }] : [] };
    item.backgroundColor = isUrgent ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    const context = {
      'tabd.connected': daemon.isConnected,
      'tabd.recording': sessions.all.some(({ recording }) => recording),
      'tabd.handoff': sessions.all.some(({ handoff }) => handoff != null),
    };
    for (const [key, value] of Object.entries(context)) void vscode.commands.executeCommand('setContext', key, value);
  }
  update();
  item.show();
  return vscode.Disposable.from(item, sessions.onDidChange(update));
}
