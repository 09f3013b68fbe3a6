import type { Frame } from '@tabd/client';
import type * as vscode from 'vscode';
import type { Daemon } from '../daemon.js';
import { describeFailure, logFailure } from '../failures.js';
import type { Target } from '../sessions.js';
import type { FrameImage } from './messages.js';

export interface Screen {
  draw(image: FrameImage): void;
  end(reason: string): void;
}

/** One tab's frames. The next is sent after the last was drawn, so a slow connection drops frames. */
export class Screencast implements vscode.Disposable {
  readonly #daemon: Daemon;
  readonly #screen: Screen;
  readonly #listener: vscode.Disposable;
  readonly #subscription: Promise<number | undefined>;
  #newest: FrameImage | undefined;
  #isDrawing = false;
  #isEnded = false;

  constructor(daemon: Daemon, tab: Required<Target>, screen: Screen) {
    this.#daemon = daemon;
    this.#screen = screen;
    this.#listener = daemon.onFrame((frame) => this.#receive(frame));
    this.#subscription = daemon.call('browser_screencast', tab).then(
      ({ subscription }) => subscription,
      (error: unknown) => void this.#end(describeFailure(error)),
    );
  }

  drawn(): void {
    this.#isDrawing = false;
    this.#drawNewest();
  }

  dispose(): void {
    this.#listener.dispose();
    if (this.#isEnded) return;
    this.#isEnded = true;
    this.#subscription
      .then(async (subscription) => {
        if (subscription !== undefined && this.#daemon.isConnected)
          await this.#daemon.call('browser_unsubscribe', { subscription });
      })
      .catch(logFailure);
  }

  async #receive(frame: Frame): Promise<void> {
    // The first frame can arrive before the response that contains its subscription id.
    if (frame.subscription !== (await this.#subscription) || this.#isEnded) return;
    if (frame.ended !== undefined) return this.#end(frame.ended);
    this.#newest = { data: frame.data, width: frame.width, height: frame.height };
    this.#drawNewest();
  }

  #drawNewest(): void {
    if (this.#isDrawing || !this.#newest) return;
    this.#isDrawing = true;
    this.#screen.draw(this.#newest);
    this.#newest = undefined;
  }

  #end(reason: string): void {
    if (this.#isEnded) return;
    this.#isEnded = true;
    this.#screen.end(reason);
  }
}
