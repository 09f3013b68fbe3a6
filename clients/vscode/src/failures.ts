import { TabdError } from '@tabd/client';
import * as vscode from 'vscode';
import { toPlainText } from './plain-text.js';

export const log = vscode.window.createOutputChannel('tabd', { log: true });

export function isKind(error: unknown, ...kinds: TabdError['kind'][]): boolean {
  return error instanceof TabdError && kinds.includes(error.kind);
}

export function describeFailure(error: unknown): string {
  if (error instanceof TabdError) return error.text;
  return error instanceof Error ? error.message : String(error);
}

/** Logs a failure of background work, without notifying the user. */
export function logFailure(error: unknown): void {
  log.warn(describeFailure(error));
}

export function showFailure(error: unknown): void {
  if (isKind(error, 'cancelled')) return;
  logFailure(error);
  const warning = error instanceof TabdError && error.inputDispatched ? ' (Repeating this may repeat its effect.)' : '';
  const message = toPlainText(describeFailure(error).replace('\nhint:', '. Hint:'), 800);
  void vscode.window.showErrorMessage(`tabd: ${message}${warning}`);
}
