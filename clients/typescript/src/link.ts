// JSON-RPC over one socket, without reconnection.
import type { Socket } from 'node:net';
import { createCancellationError } from './abort.js';
import { TabdError, parseRpcError, getErrorMessage, withInputDispatched } from './error.js';
import type { CallOptions, Captcha, RpcError } from './wire.js';

interface Incoming {
  id?: number | string | null;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: RpcError;
}

interface Pending extends CallOptions {
  resolve(result: unknown): void;
  reject(error: TabdError): void;
}

const METHOD_NOT_FOUND = -32601;
const FAILED = -32000;

export class Link {
  /** Resolves when the socket has closed, and the calls in flight have failed. */
  readonly closed: Promise<void>;
  readonly #socket: Socket;
  readonly #onNotification: (method: string, params: unknown) => void;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #closeReason: TabdError | undefined;

  constructor(socket: Socket, onNotification: (method: string, params: unknown) => void) {
    this.#socket = socket;
    this.#onNotification = onNotification;
    let partial = '';
    socket.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = chunk.split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? '';
      for (const line of lines) this.#receive(line);
    });
    let cause: Error | undefined;
    socket.on('error', (error) => (cause = error));
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        const lost = 'the daemon went away during the call, whose outcome is unknown';
        this.#closeReason ??= new TabdError('daemon_gone', lost, { cause });
        resolve();
        for (const call of this.#pending.values()) call.reject(withInputDispatched(this.#closeReason, true));
        this.#pending.clear();
      });
    });
  }

  /** Makes one call, and never repeats it. */
  async request(method: string, params: unknown, options: CallOptions = {}): Promise<unknown> {
    const { signal } = options;
    if (signal?.aborted) throw createCancellationError(signal);
    if (this.#closeReason) throw this.#closeReason;
    const id = ++this.#lastId;
    try {
      this.#send({ id, method, params });
    } catch (cause) {
      throw new TabdError('invalid_params', `the params of ${method} are not JSON: ${getErrorMessage(cause)}`, {
        cause,
      });
    }
    const cancel = () => this.#send({ id: ++this.#lastId, method: 'browser_cancel', params: { id } });
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => this.#pending.set(id, { ...options, resolve, reject }));
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** The daemon cancels the calls in flight, and here they fail with `reason` and `inputDispatched`. */
  close(reason: TabdError): Promise<void> {
    this.#closeReason ??= reason;
    this.#socket.destroy();
    return this.closed;
  }

  #send(message: object): void {
    this.#socket.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  #receive(line: string): void {
    let message: Incoming;
    try {
      message = { ...(JSON.parse(line) as Incoming) };
    } catch (cause) {
      return void this.close(new TabdError('daemon_gone', 'what answers on the socket is not tabd', { cause }));
    }
    const { id, method, params, result, error } = message;
    if (method !== undefined) {
      // Queued, so that a listener which throws cannot lose the rest of the chunk.
      if (id === undefined) queueMicrotask(this.#createDelivery(method, params));
      else void this.#serve(id, method, params);
    } else if (typeof id === 'number') {
      const call = this.#pending.get(id);
      this.#pending.delete(id);
      if (error) call?.reject(parseRpcError(error));
      else call?.resolve(result);
    } else if (error) {
      // The daemon could not parse a request, so the error has no id. Its caller must not wait forever.
      void this.close(parseRpcError(error));
    }
  }

  #createDelivery(method: string, params: unknown): () => void {
    if (method !== 'browser_progress') return () => this.#onNotification(method, params);
    const { id, message } = params as { id: number; message: string };
    const onProgress = this.#pending.get(id)?.onProgress;
    return () => onProgress?.(message);
  }

  async #serve(id: Incoming['id'], method: string, params: unknown): Promise<void> {
    const { call, ...captcha } = { ...(params as Captcha & { call: number }) };
    const handler = method === 'browser_captcha' ? this.#pending.get(call)?.onCaptcha : undefined;
    if (!handler) return this.#send({ id, error: { code: METHOD_NOT_FOUND, message: `no handler for ${method}` } });
    try {
      await handler(captcha);
      this.#send({ id, result: {} });
    } catch (thrown) {
      this.#send({ id, error: { code: FAILED, message: getErrorMessage(thrown) } });
    }
  }
}
