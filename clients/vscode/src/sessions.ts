import type { BrowserEvent, SessionInfo, TabInfo } from '@tabd/client';
import * as vscode from 'vscode';
import { coalesce } from './coalesce.js';
import type { Daemon } from './daemon.js';
import { logFailure } from './failures.js';

const THROTTLE_MS = 50;
const CHANGING_EVENTS: BrowserEvent['event'][] = ['session', 'tab', 'navigation', 'handoff', 'lost'];

export interface Session extends Omit<SessionInfo, 'tabs'> {
  tabs: TabInfo[];
}

/** What a command is about: a session, or one of its tabs. */
export interface Target {
  session: string;
  targetId?: string;
}

/** A cache of the daemon's sessions and tabs, updated by its events. */
export class Sessions implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly refresh = coalesce(() => this.#read().catch(logFailure), THROTTLE_MS);
  readonly #daemon: Daemon;
  readonly #listeners: vscode.Disposable;
  all: Session[] = [];

  constructor(daemon: Daemon) {
    this.#daemon = daemon;
    this.#listeners = vscode.Disposable.from(
      this.#changed,
      daemon.onDidChangeConnection(() => {
        this.#set([]);
        void this.refresh();
      }),
      daemon.onEvent(({ event }) => CHANGING_EVENTS.includes(event) && this.refresh()),
    );
  }

  named(name: string): Session | undefined {
    return this.all.find(({ session }) => session === name);
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  async #read(): Promise<void> {
    if (!this.#daemon.isConnected) return;
    const { sessions } = await this.#daemon.call('browser_session_list');
    const all = await Promise.all(sessions.map(async (info) => ({ ...info, tabs: await this.#fetchTabs(info) })));
    if (this.#daemon.isConnected && JSON.stringify(all) !== JSON.stringify(this.all)) this.#set(all);
  }

  async #fetchTabs({ session, tabs: count }: SessionInfo): Promise<TabInfo[]> {
    if (count === 0) return [];
    try {
      const { tabs } = await this.#daemon.call('browser_list_tabs', { session });
      // The others are the user's own, which naming them in a call would adopt.
      return tabs.filter((tab) => tab.session === session);
    } catch (error) {
      logFailure(error);
      return [];
    }
  }

  #set(all: Session[]): void {
    this.all = all;
    this.#changed.fire();
  }
}

export function getTitle(tab: TabInfo): string {
  return tab.title || tab.url || 'New tab';
}
