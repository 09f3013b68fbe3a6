import type { BrowserEvent, ConsoleMessage } from '@tabd/client';
import * as vscode from 'vscode';
import { coalesce } from '../coalesce.js';
import { logFailure } from '../failures.js';
import type { Services } from '../services.js';
import { type Problem, ProblemList } from './problem-list.js';
import { isDevelopmentUrl, SourceFiles } from './source-files.js';

/** A page that logs errors in a loop is read no more often than this. */
const THROTTLE_MS = 250;

interface Tab {
  session: string;
  url: string;
  /** Counts the tab's documents, so that a result from before a reload is discarded. */
  loads: number;
  read(): Promise<void>;
}

/** Keeps the errors and warnings of every tab's present document in Problems. */
export class PageErrors implements vscode.Disposable {
  readonly #services: Services;
  readonly #tabs = new Map<string, Tab>();
  readonly #files = new SourceFiles();
  readonly #list = new ProblemList();
  readonly #listeners: vscode.Disposable;

  constructor(services: Services) {
    this.#services = services;
    const newFiles = vscode.workspace.createFileSystemWatcher('**', false, true, true);
    this.#listeners = vscode.Disposable.from(
      this.#list,
      newFiles,
      newFiles.onDidCreate((file) => this.#files.forget(file)),
      services.sessions.onDidChange(() => this.#followTabs()),
      services.daemon.onEvent((event) => this.#handleEvent(event)),
    );
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  #followTabs(): void {
    const open = new Map(
      this.#services.sessions.all.flatMap(({ session, tabs }) =>
        tabs.map(({ targetId, url }) => [targetId, { session, url }] as const),
      ),
    );
    for (const targetId of this.#tabs.keys()) {
      if (open.has(targetId)) continue;
      this.#tabs.delete(targetId);
      this.#list.set(targetId, []);
    }
    for (const [targetId, { session, url }] of open) {
      const known = this.#tabs.get(targetId);
      if (known?.url === url) continue;
      const tab: Tab = known ?? {
        session,
        url,
        loads: 0,
        read: coalesce(() => this.#read(targetId, tab).catch(logFailure), THROTTLE_MS),
      };
      this.#tabs.set(targetId, Object.assign(tab, { url }));
      void tab.read();
    }
  }

  #handleEvent({ event, targetId, data }: BrowserEvent): void {
    if (event === 'lost') this.#tabs.forEach((tab) => void tab.read());
    const tab = targetId && this.#tabs.get(targetId);
    if (!tab) return;
    if (event === 'console' && ['error', 'warning'].includes(data.level)) void tab.read();
    if (event === 'navigation' && !data.sameDocument) {
      tab.loads += 1;
      this.#list.set(targetId, []);
    }
  }

  async #read(targetId: string, tab: Tab): Promise<void> {
    const { session, loads, url } = tab;
    if (!this.#tabs.has(targetId)) return;
    const { messages } = await this.#services.daemon.call('browser_console', {
      session,
      targetId,
      level: 'warning',
      all: true,
    });
    const problems = await Promise.all(
      messages.filter(({ earlierPage }) => !earlierPage).map((message) => this.#locateMessage(message, url)),
    );
    if (tab.loads === loads && this.#tabs.has(targetId)) this.#list.set(targetId, problems.flat());
  }

  async #locateMessage(message: ConsoleMessage, pageUrl: string): Promise<Problem[]> {
    const isDevelopmentPage = isDevelopmentUrl(pageUrl);
    const located = await Promise.all(message.stack.map((frame) => this.#files.locate(frame, isDevelopmentPage)));
    const frames = located.filter((frame) => frame !== undefined);
    // Errors of third-party sites are not workspace problems.
    return frames.length > 0 || isDevelopmentPage ? [{ message, pageUrl, frames }] : [];
  }
}
