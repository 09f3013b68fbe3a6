import { EventEmitter } from 'node:events';
import { raceWithAbort } from './abort.js';
import { buildHelloParams } from './caller.js';
import { TabdError, markUnsent } from './error.js';
import type { Caller } from './generated/types.js';
import { Link } from './link.js';
import { connectOrStartDaemon } from './start.js';
import type { BrowserEvent, CallOptions, Frame, MethodName, Params, Result } from './wire.js';

export interface ConnectOptions {
  /** Default: `TABD_SOCKET`, or the user's default socket. */
  socket?: string;
  /** The tabd that starts a daemon. Default: `TABD_BIN`, or `tabd` on the PATH. */
  binary?: string;
  /** Overrides for the environment of this process. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Start the daemon if none runs. Default: true. */
  start?: boolean;
  /** Who is calling. `cwd` and `env` default to this process's. */
  caller?: Caller;
}

export interface ConnectionEvents {
  /** After `browser_subscribe`. */
  event: [event: BrowserEvent];
  /** After `browser_screencast`. */
  frame: [frame: Frame];
  /** The socket has closed, and its subscriptions with it. The next call reconnects, unless `close` was called. */
  close: [];
}

export type CallArguments<M extends MethodName> =
  object extends Params<M> ? [params?: Params<M>, options?: CallOptions] : [params: Params<M>, options?: CallOptions];

type Listener<E extends keyof ConnectionEvents> = (...args: ConnectionEvents[E]) => void;

function createClosedError(): TabdError {
  return new TabdError('cancelled', 'the connection was closed');
}

/** Calls methods by their names on the wire. It connects at the first call, and again after the daemon has gone. */
export class Connection {
  readonly #emitter = new EventEmitter();
  readonly #env: NodeJS.ProcessEnv;
  readonly #helloParams: object;
  readonly #mayStart: boolean;
  #opening: Promise<Link> | undefined;
  #link: Link | undefined;
  #daemon: Result<'browser_hello'> | undefined;
  #isClosed = false;

  constructor({ socket, binary, env, start = true, caller }: ConnectOptions = {}) {
    this.#env = { ...process.env, ...env };
    if (socket) this.#env.TABD_SOCKET = socket;
    if (binary) this.#env.TABD_BIN = binary;
    this.#helloParams = buildHelloParams(this.#env, caller);
    this.#mayStart = start;
  }

  /** The daemon's `version`, `pid` and `config`, while it is connected. */
  get daemon(): Result<'browser_hello'> | undefined {
    return this.#daemon;
  }

  /** Connects now, if it is not connected. */
  async open(): Promise<void> {
    await this.#ensureConnected();
  }

  /** Makes one call, and never repeats it. A failure is a `TabdError`. */
  call<M extends MethodName>(method: M, ...args: CallArguments<M>): Promise<Result<M>>;
  async call(method: MethodName, params: unknown = {}, options: CallOptions = {}): Promise<unknown> {
    try {
      const link = await raceWithAbort(() => this.#ensureConnected(), options.signal);
      const result = await link.request(method, params, options);
      // Otherwise the next call could reach the daemon that is shutting down.
      if (method === 'browser_stop') await link.closed;
      return result;
    } catch (error) {
      // From here the stack leads to the caller's line, and not to the socket.
      if (error instanceof TabdError) Error.captureStackTrace(error);
      throw error;
    }
  }

  on<E extends keyof ConnectionEvents>(name: E, listener: Listener<E>): this {
    this.#emitter.on(name, listener as (...args: unknown[]) => void);
    return this;
  }

  off<E extends keyof ConnectionEvents>(name: E, listener: Listener<E>): this {
    this.#emitter.off(name, listener as (...args: unknown[]) => void);
    return this;
  }

  /** Cancels the calls in flight and rejects later ones. The daemon keeps running. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#link?.close(createClosedError());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #ensureConnected(): Promise<Link> {
    if (this.#isClosed) return Promise.reject(createClosedError());
    return (this.#opening ??= this.#connectAndInitialize().catch((error: unknown) => {
      this.#opening = undefined;
      throw error;
    }));
  }

  async #connectAndInitialize(isRetry = false): Promise<Link> {
    const link = new Link(await connectOrStartDaemon(this.#env, this.#mayStart), (method, params) => {
      if (method === 'browser_event') this.#emitter.emit('event', params);
      if (method === 'browser_frame') this.#emitter.emit('frame', params);
    });
    this.#link = link;
    try {
      if (this.#isClosed) throw createClosedError();
      this.#daemon = (await link.request('browser_hello', this.#helloParams)) as Result<'browser_hello'>;
    } catch (error) {
      await link.close(createClosedError());
      // A daemon that is shutting down may still accept a connection. Only the handshake was sent to it.
      if (!isRetry && error instanceof TabdError && error.kind === 'daemon_gone')
        return this.#connectAndInitialize(true);
      throw markUnsent(error);
    }
    void link.closed.then(() => {
      this.#opening = this.#link = this.#daemon = undefined;
      this.#emitter.emit('close');
    });
    return link;
  }
}

/** Connects to the daemon, after starting one if none runs. */
export async function connect(options?: ConnectOptions): Promise<Connection> {
  const connection = new Connection(options);
  await connection.open();
  return connection;
}
