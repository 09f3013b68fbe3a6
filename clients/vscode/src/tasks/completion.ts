import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { TASK_FILES } from './files.js';
import { descriptionAt, type Schema, type Suggestion, suggestionsAt } from './suggestions.js';

/** It reads the schema through `yamlValidation`, and would offer everything a second time. */
const YAML_EXTENSION = 'redhat.vscode-yaml';

function createCompletionItem({ label, insertion, isKey, isRequired, description }: Suggestion): vscode.CompletionItem {
  const { Property, EnumMember } = vscode.CompletionItemKind;
  const item = new vscode.CompletionItem({ label, description }, isKey ? Property : EnumMember);
  item.insertText = insertion;
  item.documentation = description && new vscode.MarkdownString(description);
  item.sortText = `${isRequired ? 0 : 1}${label}`;
  return item;
}

export function registerTaskCompletion(extensionUri: vscode.Uri): vscode.Disposable {
  const schemaFile = vscode.Uri.joinPath(extensionUri, 'dist', 'task.schema.json').fsPath;
  let loading: Promise<Schema> | undefined;
  const loadSchema = (): Promise<Schema> => (loading ??= readFile(schemaFile, 'utf8').then(JSON.parse));
  const selector = { pattern: TASK_FILES };
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(selector, {
      async provideCompletionItems(document, position) {
        if (vscode.extensions.getExtension(YAML_EXTENSION)) return undefined;
        return suggestionsAt(await loadSchema(), document.getText(), document.offsetAt(position)).map(
          createCompletionItem,
        );
      },
    }),
    vscode.languages.registerHoverProvider(selector, {
      async provideHover(document, position) {
        if (vscode.extensions.getExtension(YAML_EXTENSION)) return undefined;
        const description = descriptionAt(await loadSchema(), document.getText(), document.offsetAt(position));
        return description ? new vscode.Hover(description) : undefined;
      },
    }),
  );
}
