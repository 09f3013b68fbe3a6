import { basename } from 'node:path';
import * as vscode from 'vscode';
import { logFailure } from '../failures.js';
import { toPlainText } from '../plain-text.js';
import type { Services } from '../services.js';
import { readTaskHeader, TASK_FILES } from './files.js';
import { type RunMode, runTasks } from './run.js';
import type { Traces } from './traces.js';

const PROFILES: [string, RunMode][] = [
  ['Run', {}],
  ['Run in the Live View', { isWatched: true }],
  ['Run and Save Repairs', { update: true }],
  ['Run Without Healing', { strict: true }],
];

/** Lists the workspace's task files in the Test Explorer. */
export function registerTaskExplorer(services: Services, traces: Traces): vscode.Disposable {
  const controller = vscode.tests.createTestController('tabd', 'tabd tasks');

  async function add(uri: vscode.Uri): Promise<void> {
    if (uri.path.includes('/node_modules/')) return;
    const item =
      controller.items.get(uri.toString()) ?? controller.createTestItem(uri.toString(), basename(uri.path), uri);
    item.description = vscode.workspace.asRelativePath(uri);
    item.range = new vscode.Range(0, 0, 0, 0);
    controller.items.add(item);
    item.label =
      toPlainText((await readTaskHeader(uri)).name ?? '') || basename(uri.path).replace(/\.task\.ya?ml$/, '');
  }

  function removeUnder(uri: vscode.Uri): void {
    for (const [id] of [...controller.items])
      if (`${id}/`.startsWith(`${uri.toString()}/`)) controller.items.delete(id);
  }

  async function discover(): Promise<void> {
    const files = await vscode.workspace.findFiles(TASK_FILES, '**/{node_modules,.git}/**');
    const ids = new Set(files.map(String));
    for (const [id] of [...controller.items]) if (!ids.has(id)) controller.items.delete(id);
    await Promise.all(files.map(add));
  }

  for (const [label, mode] of PROFILES) {
    const run = (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> => {
      const items = (request.include ?? [...controller.items].map(([, item]) => item)).filter(
        (item) => !request.exclude?.includes(item),
      );
      return runTasks({ ...services, traces, mode, run: controller.createTestRun(request) }, items, token);
    };
    controller.createRunProfile(label, vscode.TestRunProfileKind.Run, run, label === 'Run');
  }
  controller.refreshHandler = discover;
  discover().catch(logFailure);

  const taskFiles = vscode.workspace.createFileSystemWatcher(TASK_FILES, false, false, true);
  // Deleting a directory fires one event, which the task file pattern does not match.
  const removals = vscode.workspace.createFileSystemWatcher('**', true, true, false);
  return vscode.Disposable.from(
    controller,
    taskFiles,
    removals,
    taskFiles.onDidCreate(add),
    taskFiles.onDidChange(add),
    removals.onDidDelete(removeUnder),
    vscode.workspace.onDidRenameFiles(discover),
    vscode.workspace.onDidChangeWorkspaceFolders(discover),
  );
}
