import { workTreeSession } from '@tabd/client';
import * as vscode from 'vscode';

function setting<T>(name: string): T | undefined {
  return vscode.workspace.getConfiguration('tabd').get<T>(name) || undefined;
}

export const binary = (): string => setting<string>('path') ?? (process.env.TABD_BIN || 'tabd');

export const socket = (): string | undefined => setting<string>('socket') ?? (process.env.TABD_SOCKET || undefined);

export const workspaceFolder = (): vscode.Uri | undefined => vscode.workspace.workspaceFolders?.[0]?.uri;

/** The session that `tabd` commands use in this workspace's terminal. */
export function getWorkspaceSession(): string {
  const directory = workspaceFolder();
  return (
    setting<string>('session') ??
    (process.env.TABD_SESSION || (directory ? workTreeSession(directory.fsPath) : 'default'))
  );
}

export function isDevelopmentHost(hostname: string): boolean {
  return (setting<string[]>('developmentHosts') ?? []).some((host) => `.${hostname}`.endsWith(`.${host}`));
}

export function onDidChangeSettings(names: string[], listener: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((change) => {
    if (names.some((name) => change.affectsConfiguration(`tabd.${name}`))) listener();
  });
}
