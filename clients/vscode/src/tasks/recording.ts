import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { chooseSession, chooseSessionName } from '../choose.js';
import { toPlainText } from '../plain-text.js';
import type { Services } from '../services.js';
import type { Target } from '../sessions.js';
import { workspaceFolder } from '../settings.js';

export async function startRecording(services: Services, requestedTarget?: Target): Promise<void> {
  const { daemon, views } = services;
  await daemon.start();
  const session = await chooseSessionName(services, requestedTarget);
  const targetId = requestedTarget?.targetId ?? views.of(session)?.tab?.targetId;
  await daemon.call('browser_record_start', { session, targetId });
  views.show({ session, targetId });
}

/** Leaving the save dialog leaves the recording running. */
export async function stopRecording(services: Services, requestedTarget?: Target): Promise<void> {
  const { daemon, sessions } = services;
  await sessions.refresh();
  const recorded = sessions.all.filter(
    ({ session, recording }) => recording && session === (requestedTarget?.session ?? session),
  );
  if (recorded.length === 0) throw new Error('nothing is being recorded');
  const { session } = await chooseSession(services, recorded);
  const defaultUri = vscode.Uri.joinPath(workspaceFolder() ?? vscode.Uri.file(homedir()), 'recording.task.yaml');
  const file = await vscode.window.showSaveDialog({ title: 'Save the Recording', defaultUri });
  if (!file) return;
  // A name without an extension gets the task file extension.
  const name = /\.ya?ml$/.test(file.fsPath) ? file.fsPath : file.fsPath.replace(/(\.task)?$/, '.task.yaml');
  const { path, text } = await daemon.call('browser_record_stop', { session, path: name });
  await vscode.window.showTextDocument(vscode.Uri.file(path), { viewColumn: vscode.ViewColumn.One });
  // The result lists the secrets that the task needs.
  void vscode.window.showInformationMessage(toPlainText(text.replace(path, vscode.workspace.asRelativePath(path))));
}
