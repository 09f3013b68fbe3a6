import { TabdError, type TaskResult } from '@tabd/client';
import * as vscode from 'vscode';
import { describeFailure, isKind } from '../failures.js';
import { toPlainText } from '../plain-text.js';
import type { Services } from '../services.js';
import { getWorkspaceSession } from '../settings.js';
import { readTaskHeader } from './files.js';
import type { Traces } from './traces.js';

export interface RunMode {
  /** In a session that stays open, with its live view on screen. */
  isWatched?: boolean;
  update?: boolean;
  strict?: boolean;
}

interface Context extends Services {
  run: vscode.TestRun;
  mode: RunMode;
  traces: Traces;
}

/** The session in which tasks are watched. In the workspace's own they would act on its agent's pages. */
const getWatchedSession = (): string => `${getWorkspaceSession()} tasks`;

function toAbortSignal(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  if (token.isCancellationRequested) controller.abort();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}

function createTestMessage(text: string, path: unknown, line: unknown): vscode.TestMessage {
  const message = new vscode.TestMessage(text.replace(`${String(path)}:${String(line)}: `, ''));
  if (typeof path === 'string' && typeof line === 'number') {
    message.location = new vscode.Location(vscode.Uri.file(path), new vscode.Position(Math.max(line - 1, 0), 0));
  }
  return message;
}

async function promptForParams(names: string[], task: string): Promise<Record<string, string>> {
  const params: Record<string, string> = {};
  for (const name of names) {
    const value = await vscode.window.showInputBox({
      title: task,
      prompt: toPlainText(`The value of ${name}`),
      ignoreFocusOut: true,
    });
    if (value === undefined) throw new TabdError('cancelled', `${name} was given no value`);
    params[name] = value;
  }
  return params;
}

function report(
  { run, traces }: Context,
  item: vscode.TestItem,
  { failure, trace, durationMs }: TaskResult,
  text: string,
): void {
  run.appendOutput(`${text}\n`.replaceAll('\n', '\r\n'), undefined, item);
  if (trace) traces.remember(item, trace);
  if (!failure) return run.passed(item, durationMs);
  const message = createTestMessage(failure.reason, failure.path, failure.line);
  if (trace) message.contextValue = 'tabd.traced';
  run.failed(item, message, durationMs);
}

async function runTask(context: Context, item: vscode.TestItem, uri: vscode.Uri, signal: AbortSignal): Promise<void> {
  const { daemon, views, run, mode } = context;
  try {
    const header = await readTaskHeader(uri);
    const params = await promptForParams(header.requiredParams, item.label);
    run.started(item);
    await daemon.start();
    const inSession = mode.isWatched ? (header.session ?? getWatchedSession()) : undefined;
    if (inSession === getWatchedSession()) await renewSession(context, inSession);
    if (inSession) views.show({ session: inSession }, { preserveFocus: true });
    const options = { paths: [uri.fsPath], params, inSession, update: mode.update, strict: mode.strict };
    const { tasks, text } = await daemon.call('browser_run_task', options, { signal });
    for (const result of tasks) report(context, item, result, text);
  } catch (error) {
    const { tasks, path, line } = error instanceof TabdError ? error.evidence : ({} as TabdError['evidence']);
    if (isKind(error, 'cancelled')) run.skipped(item);
    else if (Array.isArray(tasks)) report(context, item, tasks[0] as TaskResult, describeFailure(error));
    else run.errored(item, createTestMessage(describeFailure(error), path ?? uri.fsPath, line ?? 1));
  }
}

/** A watched task starts as clean as any other. */
async function renewSession({ daemon, sessions }: Context, session: string): Promise<void> {
  await sessions.refresh();
  if (sessions.named(session)) await daemon.call('browser_session_close', { session });
  await daemon.call('browser_session_new', { session, isolated: true, ephemeral: true });
}

/** Each task is a separate call, so that an error in one file does not prevent the others from running. */
export async function runTasks(
  context: Context,
  items: readonly vscode.TestItem[],
  token: vscode.CancellationToken,
): Promise<void> {
  const signal = toAbortSignal(token);
  for (const item of items) context.run.enqueued(item);
  for (const item of items) {
    if (signal.aborted || !item.uri) context.run.skipped(item);
    else await runTask(context, item, item.uri, signal);
  }
  context.run.end();
}
