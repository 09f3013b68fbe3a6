import {
  type BrowserEvent,
  type CallArguments,
  connect,
  type Connection,
  type ConnectOptions,
  type Frame,
  type MethodName,
  type Result,
  TabdError,
} from '@tabd/client';
import * as vscode from 'vscode';
import { coalesce } from './coalesce.js';
import { describeFailure, log } from './failures.js';
import * as settings from './settings.js';

const POLL_INTERVAL_MS = 1000;

function connectOptions(start: boolean): ConnectOptions {
  const caller = { observer: true, cwd: settings.workspaceFolder()?.fsPath };
  return { start, caller, binary: settings.binary(), socket: settings.socket() };
}

/** The connection to whichever daemon runs. Only `start` starts one, so a daemon that was stopped stays stopped. */
export class Daemon implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #events = new vscode.EventEmitter<BrowserEvent>();
  readonly #frames = new vscode.EventEmitter<Frame>();
  readonly onDidChangeConnection = this.#changed.event;
  readonly onEvent = this.#events.event;
  readonly onFrame = this.#frames.event;

  readonly #attach = coalesce(() => this.#attachNow(), 0);
  readonly #timer = setInterval(() => this.#poll(), POLL_INTERVAL_MS);
  readonly #settingsWatch = settings.onDidChangeSettings(['socket'], () => void this.#connection?.close());
  #connection: Connection | undefined;
  #lastConnectError = '';
  #isDisposed = false;

  constructor() {
    this.#poll();
  }

  get isConnected(): boolean {
    return this.#connection !== undefined;
  }

  async start(): Promise<void> {
    if (this.isConnected) return;
    try {
      await (await connect(connectOptions(true))).close();
    } catch (error) {
      if (!(error instanceof TabdError && error.evidence.binary !== undefined)) throw error;
      throw new TabdError(error.kind, error.message, {
        hint: 'put tabd on the PATH, or name it in the setting tabd.path',
        inputDispatched: error.inputDispatched,
        evidence: error.evidence,
        cause: error,
      });
    }
    await this.#attach();
  }

  call<M extends MethodName>(method: M, ...args: CallArguments<M>): Promise<Result<M>> {
    return (
      this.#connection?.call(method, ...args) ??
      Promise.reject(new TabdError('daemon_gone', 'the daemon is not running'))
    );
  }

  dispose(): void {
    this.#isDisposed = true;
    clearInterval(this.#timer);
    for (const each of [this.#settingsWatch, this.#changed, this.#events, this.#frames]) each.dispose();
    void this.#connection?.close();
  }

  #poll(): void {
    if (this.isConnected) return;
    this.#attach().catch((error: unknown) => {
      const connectError = describeFailure(error);
      if (connectError !== this.#lastConnectError) log.info(connectError);
      this.#lastConnectError = connectError;
    });
  }

  async #attachNow(): Promise<void> {
    if (this.isConnected) return;
    const connection = await connect(connectOptions(false));
    if (this.#isDisposed) return connection.close();
    connection.on('event', (event) => this.#events.fire(event)).on('frame', (frame) => this.#frames.fire(frame));
    connection.on('close', () => {
      // Otherwise its next call would reconnect, without the subscription.
      void connection.close();
      if (this.#connection === connection) this.#setConnection(undefined);
    });
    try {
      await connection.call('browser_subscribe', { allSessions: true });
    } catch (error) {
      await connection.close();
      throw error;
    }
    if (connection.daemon) this.#setConnection(connection);
  }

  #setConnection(connection: Connection | undefined): void {
    log.info(connection ? `connected to tabd ${connection.daemon?.version}` : 'disconnected');
    this.#connection = connection;
    this.#changed.fire();
  }
}
