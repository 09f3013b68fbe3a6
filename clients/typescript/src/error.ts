import type { Element, ErrorKind } from './generated/types.js';
import type { RpcError } from './wire.js';

/** Details of an error. The fields depend on its kind. */
export interface Evidence {
  /** The elements that may have been meant, or the ids of tabs. */
  candidates?: Element[] | string[];
  /** Of `covered`. */
  coveredBy?: Element;
  /** What happened between calls. */
  notices?: string[];
  /** Of `daemon_gone`: the executable that could not be spawned. */
  binary?: string;
  [name: string]: unknown;
}

interface Details {
  hint?: string;
  inputDispatched?: boolean;
  evidence?: Evidence;
  cause?: unknown;
}

/** Any failure of a call. Branch on `kind`, which is stable; `message` and `hint` are for reading. */
export class TabdError extends Error {
  override readonly name = 'TabdError';
  readonly kind: ErrorKind;
  /** What to try next. */
  readonly hint: string | undefined;
  /** Input reached the page, or may have, so repeating the call could repeat its effect. */
  readonly inputDispatched: boolean;
  readonly evidence: Evidence;

  constructor(kind: ErrorKind, message: string, { hint, inputDispatched = false, evidence = {}, cause }: Details = {}) {
    super(message, cause === undefined ? {} : { cause });
    this.kind = kind;
    this.hint = hint;
    this.inputDispatched = inputDispatched;
    this.evidence = evidence;
  }

  /** The message and the hint, as the CLI prints them. */
  get text(): string {
    return this.hint ? `${this.message}\nhint: ${this.hint}` : this.message;
  }
}

export function parseRpcError({ message, data }: RpcError): TabdError {
  const fields = (typeof data === 'object' ? { ...data } : {}) as Evidence &
    Partial<Pick<TabdError, 'kind' | 'hint' | 'inputDispatched'>>;
  const { kind = 'protocol', hint, inputDispatched, ...evidence } = fields;
  return new TabdError(kind, message, { hint, inputDispatched, evidence });
}

/** Returns a copy of `error` with the given `inputDispatched`. */
export function withInputDispatched(error: TabdError, inputDispatched: boolean): TabdError {
  const { kind, message, hint, evidence, cause } = error;
  return new TabdError(kind, message, { hint, inputDispatched, evidence, cause });
}

/** For a failure of a request that precedes the user's call, such as the handshake: that call was never sent. */
export function markUnsent(error: unknown): unknown {
  return error instanceof TabdError && error.inputDispatched ? withInputDispatched(error, false) : error;
}

export function getErrorMessage(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
