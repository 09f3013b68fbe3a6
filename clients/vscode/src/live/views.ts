import * as vscode from 'vscode';
import type { Target } from '../sessions.js';
import { getWorkspaceSession } from '../settings.js';
import { liveViewHtml } from './html.js';
import { LiveView, type Sources } from './view.js';

const VIEW_TYPE = 'tabd.live';

/** The open live views, one for a session. They come back when the window is reloaded. */
export class LiveViews implements vscode.Disposable {
  readonly #sources: Sources;
  readonly #assets: vscode.Uri;
  readonly #icon: vscode.Uri;
  readonly #serializer: vscode.Disposable;
  /** The last is the last used. */
  readonly #views = new Set<LiveView>();

  constructor(sources: Sources, extensionUri: vscode.Uri) {
    this.#sources = sources;
    this.#assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
    this.#icon = vscode.Uri.joinPath(extensionUri, 'media', 'tabd.svg');
    this.#serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel, saved?: { session?: string }) => {
        const session = saved?.session ?? getWorkspaceSession();
        if (this.of(session)) panel.dispose();
        else this.#adopt(session, panel);
        return Promise.resolve();
      },
    });
  }

  get lastUsed(): LiveView | undefined {
    return [...this.#views].at(-1);
  }

  of(session: string): LiveView | undefined {
    return [...this.#views].find((view) => view.session === session);
  }

  show({ session, targetId }: Target, { preserveFocus = false } = {}): LiveView {
    let view = this.of(session);
    if (view) {
      view.panel.reveal(undefined, preserveFocus);
    } else {
      const viewColumn = this.lastUsed?.panel.viewColumn ?? vscode.ViewColumn.Beside;
      view = this.#adopt(session, vscode.window.createWebviewPanel(VIEW_TYPE, 'tabd', { viewColumn, preserveFocus }));
    }
    this.#use(view);
    view.choose(targetId);
    return view;
  }

  dispose(): void {
    this.#serializer.dispose();
  }

  #adopt(session: string, panel: vscode.WebviewPanel): LiveView {
    const view = new LiveView(this.#sources, session, panel);
    panel.iconPath = this.#icon;
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.#assets] };
    panel.webview.html = liveViewHtml(panel.webview, this.#assets);
    panel.onDidChangeViewState(() => panel.active && this.#use(view));
    panel.onDidDispose(() => this.#views.delete(view));
    this.#views.add(view);
    return view;
  }

  #use(view: LiveView): void {
    this.#views.delete(view);
    this.#views.add(view);
  }
}
