import type { Dialog } from '@tabd/client';
import * as vscode from 'vscode';
import { coalesce } from '../coalesce.js';
import type { Daemon } from '../daemon.js';
import { isKind, logFailure } from '../failures.js';
import type { Target } from '../sessions.js';
import { InputQueue } from './input-queue.js';
import type { FrameImage } from './messages.js';
import { Screencast } from './screencast.js';

export interface Watcher {
  draw(image: FrameImage): void;
  changed(): void;
  failed(error: unknown): void;
}

/** A visible tab: its screencast, its dialog and its input queue. */
export class WatchedTab implements vscode.Disposable {
  readonly target: Required<Target>;
  readonly input: InputQueue;
  readonly screencast: Screencast;
  readonly #listener: vscode.Disposable;
  dialog: Dialog | undefined;
  /** The reason that the screencast ended. */
  ended: string | undefined;

  constructor(daemon: Daemon, target: Required<Target>, watcher: Watcher) {
    this.target = target;
    this.input = new InputQueue(
      (events) => daemon.call('browser_input', { ...target, events }),
      (error) => (isKind(error, 'dialog_open', 'tab_gone', 'daemon_gone') ? logFailure(error) : watcher.failed(error)),
    );
    const end = (reason: string): void => {
      this.ended = reason;
      watcher.changed();
    };
    this.screencast = new Screencast(daemon, target, { draw: (image) => watcher.draw(image), end });
    const readDialog = coalesce(async () => {
      const page = await daemon.call('browser_page_info', target).catch(logFailure);
      this.dialog = page?.dialog ?? undefined;
      watcher.changed();
    }, 0);
    this.#listener = daemon.onEvent(({ event, targetId, data }) => {
      if (event === 'tab' && data.change === 'crashed' && targetId === target.targetId)
        end('The tab has crashed. Reload it.');
      if (event === 'lost' || (event === 'dialog' && targetId === target.targetId)) void readDialog();
    });
    void readDialog();
  }

  dispose(): void {
    this.screencast.dispose();
    this.#listener.dispose();
  }
}
