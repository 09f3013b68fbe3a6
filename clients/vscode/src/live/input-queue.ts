import type { InputEvent } from '@tabd/client';

const MAX_EVENTS_IN_CALL = 200;

/** Sends input one call at a time, to preserve its order. Merges queued mouse moves and wheel events. */
export class InputQueue {
  readonly #send: (events: InputEvent[]) => Promise<unknown>;
  readonly #failed: (error: unknown) => void;
  #waiting: InputEvent[] = [];
  #isSending = false;

  constructor(send: (events: InputEvent[]) => Promise<unknown>, failed: (error: unknown) => void) {
    this.#send = send;
    this.#failed = failed;
  }

  push(event: InputEvent): void {
    const last = this.#waiting.at(-1);
    if (last?.type === 'mouse_move' && event.type === 'mouse_move') {
      Object.assign(last, event);
    } else if (last?.type === 'wheel' && event.type === 'wheel' && last.modifiers === event.modifiers) {
      const sum = (axis: 'deltaX' | 'deltaY'): number => (last[axis] ?? 0) + (event[axis] ?? 0);
      Object.assign(last, event, { deltaX: sum('deltaX'), deltaY: sum('deltaY') });
    } else {
      this.#waiting.push(event);
    }
    if (!this.#isSending) void this.#drain();
  }

  async #drain(): Promise<void> {
    this.#isSending = true;
    try {
      while (this.#waiting.length > 0) await this.#send(this.#waiting.splice(0, MAX_EVENTS_IN_CALL));
    } catch (error) {
      // The queued events depend on those that failed.
      this.#waiting = [];
      this.#failed(error);
    }
    this.#isSending = false;
  }
}
