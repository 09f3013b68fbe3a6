// The messages between the extension and the live view's webview.
import type { Dialog, InputEvent } from '@tabd/client';

export interface Step {
  method: string;
  ok: boolean;
  text: string;
  durationMs: number;
}

export interface ViewState {
  session: string;
  targetId?: string;
  url: string;
  /** The reason that no frame is shown. */
  notice?: string;
  handoff?: string;
  /** The prompt, during a pick. */
  pickPrompt?: string;
  dialog?: Dialog;
  isRecording: boolean;
  steps: Step[];
}

export interface FrameImage {
  /** A JPEG in base64. */
  data: string;
  /** Of the viewport, in CSS pixels. */
  width: number;
  height: number;
}

export type ToWebview =
  { type: 'state'; state: ViewState } | { type: 'frame'; image: FrameImage } | { type: 'error'; text: string };

export type Button = 'back' | 'forward' | 'reload' | 'pick' | 'record' | 'resume';

export type FromWebview =
  | { type: 'ready' }
  | { type: 'drawn' }
  | { type: 'input'; event: InputEvent }
  | { type: 'navigate'; url: string }
  | { type: 'button'; button: Button }
  | { type: 'dialog'; action: 'accept' | 'dismiss'; promptText?: string };
