import * as vscode from 'vscode';
import { chooseTab } from '../choose.js';
import { toPlainText } from '../plain-text.js';
import type { Services } from '../services.js';
import type { Target } from '../sessions.js';
import { isTaskFile } from '../tasks/files.js';
import { locateInCode } from './in-code.js';
import { locateInYaml } from './in-yaml.js';
import type { QueryLocation } from './location.js';

const STATUS_MS = 6000;

function locateQuery(document: vscode.TextDocument, range: vscode.Range): QueryLocation {
  const [text, start, end] = [document.getText(), document.offsetAt(range.start), document.offsetAt(range.end)];
  const isYaml = document.languageId === 'yaml' || isTaskFile(document);
  return isYaml ? locateInYaml(text, start, end) : locateInCode(text, start, end, document.languageId);
}

async function insert(query: string, { document, viewColumn, selections }: vscode.TextEditor): Promise<void> {
  // The live view may have covered the editor, which then is a new one.
  const editor = await vscode.window.showTextDocument(document, viewColumn);
  const literal = isTaskFile(document) ? query.replaceAll('${', () => '$${') : query;
  const edits = selections.map((selection) => locateQuery(document, selection).write(literal));
  const isDone = await editor.edit((builder) => {
    for (const { start, end, text } of edits) {
      const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
      builder.delete(range);
      builder.insert(range.start, text);
    }
  });
  if (!isDone) throw new Error(`could not insert the query ${query}`);
}

/** Queries, from the page to the editor and back. */
export class QueryCommands implements vscode.Disposable {
  readonly #services: Services;
  readonly #listener: vscode.Disposable;
  /** While the live view has the focus there is no active editor. */
  #lastEditor = vscode.window.activeTextEditor;
  #picking: AbortController | undefined;

  constructor(services: Services) {
    this.#services = services;
    this.#listener = vscode.window.onDidChangeActiveTextEditor((editor) => {
      if (editor && editor.document.uri.scheme !== 'output') this.#lastEditor = editor;
    });
  }

  get isPicking(): boolean {
    return this.#picking !== undefined;
  }

  /** A second call cancels a pending pick. */
  async pick(requestedTarget?: Target): Promise<void> {
    if (this.#picking) return this.#picking.abort();
    const { daemon, views } = this.#services;
    const tab = await chooseTab(this.#services, requestedTarget);
    const picking = (this.#picking = new AbortController());
    const closing = views.show(tab).panel.onDidDispose(() => picking.abort());
    try {
      const prompt = 'Click the element whose query you want.';
      const { query } = await daemon.call('browser_pick', { ...tab, prompt }, { signal: picking.signal });
      if (this.#lastEditor && !this.#lastEditor.document.isClosed) return await insert(query, this.#lastEditor);
      await vscode.env.clipboard.writeText(query);
      void vscode.window.showInformationMessage(`No file is open, so the query was copied: ${toPlainText(query)}`);
    } finally {
      closing.dispose();
      this.#picking = undefined;
    }
  }

  async highlight(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    let query = editor && locateQuery(editor.document, editor.selection).read()?.trim();
    if (!editor || !query) throw new Error('put the cursor in a string that holds a query, or select one');
    if (isTaskFile(editor.document)) {
      const reference = /(?<!\$)\$\{.*?\}/.exec(query)?.[0];
      if (reference)
        throw new Error(`${reference} has a value only while the task runs; select a part of the query without it`);
      query = query.replaceAll('$${', () => '${');
    }
    const tab = await chooseTab(this.#services);
    this.#services.views.show(tab, { preserveFocus: true });
    const { text } = await this.#services.daemon.call('browser_highlight', {
      ...tab,
      element: query,
      durationMs: 3000,
    });
    vscode.window.setStatusBarMessage(toPlainText(text, 100), STATUS_MS);
  }

  dispose(): void {
    this.#listener.dispose();
  }
}
