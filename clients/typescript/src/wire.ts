// The parts of the wire that the method table does not describe.
import type { ConsoleMessage, Dialog, Download, EventKind, Methods } from './generated/types.js';

export type MethodName = keyof Methods;
export type Params<M extends MethodName> = Methods[M]['params'];
export type Result<M extends MethodName> = Methods[M]['result'];

/** A param that may be given by position. */
export interface Slot {
  name: string;
  /** JSON types. None means any. */
  types: string[];
  choices?: unknown[];
}

export interface MethodFacts {
  /** Its name on a `Browser`. */
  name: string;
  readOnly: boolean;
  /** It serves clients, and is no command or tool. */
  plumbing: boolean;
  /** The params that name an element. */
  elements: string[];
  /** Its positional forms, longest first. */
  forms: Slot[][];
}

interface KnownEventData {
  session: { change: 'opened' | 'closed' | 'recording' };
  tab: { change: 'opened' | 'closed' | 'crashed' | 'current' | 'title'; openerId?: string };
  navigation: { url: string; sameDocument: boolean };
  dialog: Dialog;
  download: Download;
  console: ConsoleMessage;
  step: { method: string; ok: boolean; text: string; durationMs: number };
  handoff: { state: 'started' | 'ended'; reason?: string };
  pick: { state: 'started' | 'ended'; prompt?: string };
}

type EventOf<Kind extends EventKind> = Kind extends unknown
  ? {
      subscription: number;
      event: Kind;
      session: string;
      targetId?: string;
      /** A value in `data` was masked. */
      masked?: true;
      data: Kind extends keyof KnownEventData ? KnownEventData[Kind] : Record<string, unknown>;
    }
  : never;

/** Replaces the events that were dropped because the subscriber read too slowly. */
interface LostEvents {
  subscription: number;
  event: 'lost';
  session?: undefined;
  targetId?: undefined;
  data: { count: number };
}

export type BrowserEvent = EventOf<EventKind> | LostEvents;

/** A JPEG in base64, with the viewport's size in CSS pixels. The last of a screencast says why it `ended`. */
export type Frame = { subscription: number; targetId: string } & (
  { data: string; width: number; height: number; ended?: undefined } | { ended: string; data?: undefined }
);

export interface Captcha {
  session: string;
  targetId: string;
  url: string;
  kind: string;
}

export interface CallOptions {
  /** Cancels the call, which then fails as `cancelled` unless it had already ended. */
  signal?: AbortSignal;
  /** Receives the progress messages of a long call. */
  onProgress?: (message: string) => void;
  /** Handles `captcha: 'callback'`. Returning makes the run check again; throwing ends it. */
  onCaptcha?: (captcha: Captcha) => unknown;
}

export interface RpcError {
  code: number;
  message: string;
  data?: unknown;
}
