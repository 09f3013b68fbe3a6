import * as vscode from 'vscode';
import { chooseSessionName } from './choose.js';
import { showFailure } from './failures.js';
import { formatCount, toPlainText } from './plain-text.js';
import type { QueryCommands } from './queries/commands.js';
import { resume } from './requests.js';
import type { Services } from './services.js';
import type { Target } from './sessions.js';
import { getWorkspaceSession } from './settings.js';
import { startRecording, stopRecording } from './tasks/recording.js';
import type { Traces } from './tasks/traces.js';

async function openUrl({ daemon, sessions, views }: Services, requestedTarget?: Target): Promise<void> {
  const session = requestedTarget?.session ?? getWorkspaceSession();
  const question = { prompt: toPlainText(`Opens a tab in the session ${session}`), placeHolder: 'localhost:8000' };
  const url = (await vscode.window.showInputBox(question))?.trim();
  if (!url) return;
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: toPlainText(`Opening ${url}`, 60) },
    async () => {
      await daemon.start();
      const { targetId } = await daemon.call('browser_new_tab', { session, url });
      await sessions.refresh();
      views.show({ session, targetId });
    },
  );
}

async function closeSession({ daemon, sessions }: Services, { session }: Target): Promise<void> {
  const tabs = sessions.named(session)?.tabs.length ?? 0;
  const question = toPlainText(`Close the session ${session} and its ${formatCount(tabs, 'tab')}?`);
  if (tabs > 0 && !(await vscode.window.showWarningMessage(question, { modal: true }, 'Close'))) return;
  await daemon.call('browser_session_close', { session });
}

/** The editor's context menu passes its file URI, which is not a target. */
function toTarget(argument: unknown): Target | undefined {
  const { session, targetId } = (argument ?? {}) as Partial<Target>;
  return typeof session === 'string' ? { session, targetId } : undefined;
}

export function registerCommands(services: Services, queries: QueryCommands, traces: Traces): vscode.Disposable {
  const { daemon, views } = services;
  const commands: Record<string, (target: Target | undefined, argument: never) => Promise<unknown> | undefined> = {
    openUrl: (target) => openUrl(services, target),
    showLiveView: async (target) => void views.show({ ...target, session: await chooseSessionName(services, target) }),
    pick: (target) => queries.pick(target),
    highlight: () => queries.highlight(),
    startRecording: (target) => startRecording(services, target),
    stopRecording: (target) => stopRecording(services, target),
    openTrace: (_, test) => traces.open(test),
    resume: (target) => resume(services, target),
    closeTab: (target) => target && daemon.call('browser_close_tab', target),
    closeSession: (target) => target && closeSession(services, target),
    startDaemon: () => daemon.start(),
    stopDaemon: () => daemon.call('browser_stop'),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`tabd.${name}`, async (argument: never) => {
        try {
          await command(toTarget(argument), argument);
        } catch (error) {
          // VS Code would show the message itself, with the links that a page may have put in it.
          if (!(error instanceof vscode.CancellationError)) showFailure(error);
        }
      }),
    ),
  );
}
