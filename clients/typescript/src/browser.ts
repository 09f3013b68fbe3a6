import { randomBytes } from 'node:crypto';
import { raceWithAbort } from './abort.js';
import { readArguments } from './arguments.js';
import { Connection, type CallArguments, type ConnectOptions, type ConnectionEvents } from './connection.js';
import { markUnsent } from './error.js';
import { BrowserMethods } from './generated/browser-methods.js';
import type { CallOptions, MethodName, Params, Result } from './wire.js';

type SessionOptions = Omit<Params<'browser_session_new'>, 'session' | 'targetId' | 'timeoutMs' | 'ephemeral'>;

export interface BrowserOptions extends ConnectOptions, SessionOptions {
  /** A session to join, which outlives this object. Default: `TABD_SESSION`, or a new one that closes with it. */
  session?: string;
}

/** One session of the daemon, with every method in camelCase. It connects at the first call. */
export class Browser extends BrowserMethods {
  readonly session: string;
  readonly connection: Connection;
  readonly #ownsSession: boolean;
  /** Absent if the first call may as well create the session. */
  readonly #creation: Params<'browser_session_new'> | undefined;
  #created: Promise<unknown> | undefined;

  constructor({ session, socket, binary, env, start, caller, ...sessionOptions }: BrowserOptions = {}) {
    super();
    const named = session || { ...process.env, ...env }.TABD_SESSION;
    this.session = named || `node-${randomBytes(6).toString('hex')}`;
    this.#ownsSession = !named;
    if (!named) this.#creation = { ...sessionOptions, session: this.session, ephemeral: true };
    else if (Object.values(sessionOptions).some((value) => value !== undefined)) {
      this.#creation = { ...sessionOptions, session: named };
    }
    this.connection = new Connection({ socket, binary, env, start, caller });
    this.connection.on('close', () => (this.#created = undefined));
  }

  /** Calls a method by its name on the wire, in this session unless the params name another. */
  call<M extends MethodName>(method: M, ...args: CallArguments<M>): Promise<Result<M>>;
  call(method: MethodName, params: object = {}, options: CallOptions = {}): Promise<unknown> {
    return this.#send(method, params, options);
  }

  on<E extends keyof ConnectionEvents>(name: E, listener: (...args: ConnectionEvents[E]) => void): this {
    this.connection.on(name, listener);
    return this;
  }

  off<E extends keyof ConnectionEvents>(name: E, listener: (...args: ConnectionEvents[E]) => void): this {
    this.connection.off(name, listener);
    return this;
  }

  /** Ends the connection, and the session too unless it was named. */
  async close(): Promise<void> {
    if (this.#ownsSession && this.connection.daemon) {
      // The daemon also closes it on disconnect, but the explicit call completes before this returns.
      await this.connection.call('browser_session_close', { session: this.session }).catch(() => {});
    }
    await this.connection.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  protected async invoke<M extends MethodName>(method: M, args: unknown[]): Promise<Result<M>> {
    const { params, options } = readArguments(method, args);
    return (await this.#send(method, params, options)) as Result<M>;
  }

  async #send(method: MethodName, params: { session?: string }, options: CallOptions): Promise<unknown> {
    await raceWithAbort(() => this.#createSession(), options.signal);
    const session = params.session ?? this.session;
    const result = await this.connection.call(method, { ...params, session }, options);
    // Otherwise the next call would recreate the session without its options.
    if (method === 'browser_session_close' && session === this.session) this.#created = undefined;
    return result;
  }

  async #createSession(): Promise<void> {
    if (!this.#creation) return;
    this.#created ??= this.connection.call('browser_session_new', this.#creation).catch((error: unknown) => {
      this.#created = undefined;
      throw markUnsent(error);
    });
    await this.#created;
  }
}
