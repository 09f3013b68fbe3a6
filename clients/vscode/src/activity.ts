import type { BrowserEvent } from '@tabd/client';
import * as vscode from 'vscode';
import type { Daemon } from './daemon.js';
import type { Step } from './live/messages.js';

const MAX_STEPS = 100;

export interface SessionActivity {
  /** Oldest first. */
  steps: (Step & { targetId?: string })[];
  /** While a client waits for a person to click an element. */
  pick?: { prompt?: string; targetId?: string };
  /** The tab of the hand-off that is waiting. */
  handoffTab?: string;
}

/** Stores state that is available only from events, for a live view that opens later. */
export class Activity implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<string>();
  /** Fires with the session's name. */
  readonly onDidChange = this.#changed.event;
  readonly #bySession = new Map<string, SessionActivity>();
  readonly #listeners: vscode.Disposable;

  constructor(daemon: Daemon) {
    this.#listeners = vscode.Disposable.from(
      this.#changed,
      daemon.onDidChangeConnection(() => [...this.#bySession.keys()].forEach((session) => this.#forget(session))),
      daemon.onEvent((event) => this.#recordEvent(event)),
    );
  }

  of(session: string): SessionActivity {
    return this.#bySession.get(session) ?? { steps: [] };
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  #recordEvent({ event, session, targetId, data }: BrowserEvent): void {
    if (event === 'session' && data.change === 'closed') this.#forget(session);
    if (event === 'step')
      this.#update(session, { steps: [...this.of(session).steps, { ...data, targetId }].slice(-MAX_STEPS) });
    if (event === 'pick')
      this.#update(session, { pick: data.state === 'started' ? { prompt: data.prompt, targetId } : undefined });
    if (event === 'handoff') this.#update(session, { handoffTab: data.state === 'started' ? targetId : undefined });
  }

  #update(session: string, change: Partial<SessionActivity>): void {
    this.#bySession.set(session, { ...this.of(session), ...change });
    this.#changed.fire(session);
  }

  #forget(session: string): void {
    this.#bySession.delete(session);
    this.#changed.fire(session);
  }
}
