import type { ConsoleMessage } from '@tabd/client';
import * as vscode from 'vscode';
import type { Located } from './source-files.js';

/** Of the read-only documents that hold the errors which are in no workspace file. */
const SCHEME = 'tabd-page';

export interface Problem {
  message: ConsoleMessage;
  pageUrl: string;
  /** The frames of its stack that are in the workspace. */
  frames: Located[];
}

function createDiagnostic({ message, frames }: Problem, range: vscode.Range): vscode.Diagnostic {
  const { Error, Warning } = vscode.DiagnosticSeverity;
  const text = `${message.uncaught ? 'Uncaught ' : ''}${message.text.trim() || '(no text)'}${message.count > 1 ? ` (${message.count} times)` : ''}`;
  const diagnostic = new vscode.Diagnostic(range, text, message.level === 'error' ? Error : Warning);
  diagnostic.source = 'tabd';
  diagnostic.relatedInformation = frames
    .slice(1)
    .map(
      ({ location, frame }) =>
        new vscode.DiagnosticRelatedInformation(
          location,
          frame.function ? `called from ${frame.function}` : 'called from here',
        ),
    );
  return diagnostic;
}

function pageUri(pageUrl: string): vscode.Uri {
  const { host, pathname } = new URL(pageUrl);
  return vscode.Uri.from({
    scheme: SCHEME,
    path: `/${host}${pathname}`.replace(/^\/+/, '/').replace(/\/$/, '') + ' (page)',
  });
}

/** Turns the tabs' problems into diagnostics. */
export class ProblemList implements vscode.Disposable {
  readonly #byTab = new Map<string, Problem[]>();
  readonly #diagnostics = vscode.languages.createDiagnosticCollection('tabd');
  readonly #pageChanged = new vscode.EventEmitter<vscode.Uri>();
  #pageLines = new Map<string, string[]>();
  readonly #provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.#pageChanged.event,
    provideTextDocumentContent: (uri) =>
      this.#pageLines.get(uri.toString())?.join('\n') ?? 'The page has no errors now.',
  });

  set(targetId: string, problems: Problem[]): void {
    if (problems.length > 0) this.#byTab.set(targetId, problems);
    else if (!this.#byTab.delete(targetId)) return;
    const stalePages = [...this.#pageLines.keys()];
    this.#pageLines = new Map();
    // Two tabs of one app have the same errors.
    const distinct = new Map(
      [...this.#byTab.values()]
        .flat()
        .map((each) => [JSON.stringify([each.message.text, each.message.stack[0]]), each]),
    );
    const entries = [...distinct.values()].map((problem): [vscode.Uri, vscode.Diagnostic[]] => {
      const { uri, range } = problem.frames[0]?.location ?? this.#writeToPage(problem);
      return [uri, [createDiagnostic(problem, range)]];
    });
    this.#diagnostics.clear();
    this.#diagnostics.set(entries);
    for (const page of new Set([...stalePages, ...this.#pageLines.keys()]))
      this.#pageChanged.fire(vscode.Uri.parse(page));
  }

  dispose(): void {
    for (const each of [this.#diagnostics, this.#provider, this.#pageChanged]) each.dispose();
  }

  #writeToPage({ message, pageUrl }: Problem): vscode.Location {
    const uri = pageUri(pageUrl);
    const before = this.#pageLines.get(uri.toString()) ?? [];
    const lines = message.text.split(/\r\n?|\n/);
    const stack = message.stack.map(({ url, line, column }) => `    at ${url}:${line}:${column}`);
    this.#pageLines.set(uri.toString(), [...before, ...lines, ...stack, '']);
    return new vscode.Location(uri, new vscode.Range(before.length, 0, before.length, lines[0]?.length ?? 0));
  }
}
