import { parseDocument } from 'yaml';
import * as vscode from 'vscode';

export const TASK_FILES = '**/*.task.{yaml,yml}';

export interface TaskHeader {
  name?: string;
  /** The session that the file asks to run in. */
  session?: string;
  /** The params that have no default. */
  requiredParams: string[];
}

export function isTaskFile(document: vscode.TextDocument): boolean {
  return vscode.languages.match({ pattern: TASK_FILES }, document) > 0;
}

/** Parses the header leniently. The daemon reports errors when the task runs. */
export async function readTaskHeader(uri: vscode.Uri): Promise<TaskHeader> {
  try {
    const text = new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
    const task = parseDocument(text).toJS() as { name?: unknown; session?: unknown; params?: object };
    const params = Object.entries(task.params ?? {});
    return {
      name: task.name?.toString(),
      session: task.session?.toString(),
      requiredParams: params.filter(([, value]) => value === null).map(([name]) => name),
    };
  } catch {
    return { requiredParams: [] };
  }
}
