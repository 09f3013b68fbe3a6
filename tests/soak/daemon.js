import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { captureOutput } from '../fixtures/run.js';
import { stopProcess } from '../fixtures/server-process.js';
import { startTabd } from '../fixtures/tabd.js';
import { waitUntil } from '../fixtures/wait-until.js';
import { Client, openSocket } from './client.js';

/** A private daemon that is our own child, so that its pid, its end and its panics are known for sure. */
export class Daemon {
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #child;
  /** @type {string[]} */
  #mishaps = [];
  #isEndExpected = false;

  /** @param {Awaited<ReturnType<typeof startTabd>>} fixture */
  constructor({ binary, home, socketPath, env }) {
    this.binary = binary;
    this.home = home;
    this.socketPath = socketPath;
    this.env = env;
  }

  get pid() {
    return Number(this.#child?.pid);
  }

  get isRunning() {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  /** Starts it, unless it runs. */
  async start() {
    if (this.isRunning) return;
    // Chrome leaves its temporary directories behind when it is killed.
    const env = { ...process.env, ...this.env, TMPDIR: this.home };
    // With the signal ignored, a write past the file-size limit fails, as one to a full disk does.
    const child = spawn('sh', ['-c', 'trap "" XFSZ; exec "$0" serve', this.binary], {
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    [this.#child, this.#isEndExpected] = [child, false];
    let lastLine = '';
    createInterface(child.stderr).on('line', (line) => {
      if (/panicked/.test(line)) this.#mishaps.push(`the daemon logged: ${line}`);
      if (!/^\s*(note:|$)/.test(line)) lastLine = line;
    });
    child.on('exit', (code, signal) => {
      if (!this.#isEndExpected) this.#mishaps.push(`the daemon ended with ${signal ?? code}: ${lastLine}`);
    });
    await waitUntil('the daemon listens', async () => {
      if (!this.isRunning) throw new Error(`the daemon did not start: ${lastLine}`);
      return Boolean((await openSocket(this.socketPath).catch(() => undefined))?.destroy());
    });
  }

  /** @param {string} [session] */
  async connect(session) {
    return new Client(await openSocket(this.socketPath), session);
  }

  /** The panics and unexpected ends since the last time. */
  takeCrashes() {
    return this.#mishaps.splice(0);
  }

  /**
   * Sets a soft limit, which a browser that is already running does not inherit.
   * @type {(resource: 'data' | 'fsize', bytes: number | 'unlimited') => Promise<unknown>}
   */
  limit(resource, bytes) {
    return captureOutput('prlimit', ['--pid', String(this.pid), `--${resource}=${bytes}:`]);
  }

  async kill() {
    if (!this.#child || !this.isRunning) return;
    this.#isEndExpected = true;
    this.#child.kill('SIGKILL');
    await once(this.#child, 'exit');
  }

  async stop() {
    this.#isEndExpected = true;
    if (this.#child) await stopProcess(this.#child);
  }
}

/**
 * Runs `work` with a daemon, and removes all of it afterwards.
 * @template Result
 * @param {(daemon: Daemon) => Promise<Result>} work
 */
export async function withDaemon(work) {
  const daemon = new Daemon(await startTabd());
  try {
    await daemon.start();
    return await work(daemon);
  } finally {
    await daemon.stop();
    await rm(daemon.home, { recursive: true, force: true, maxRetries: 10 });
  }
}
