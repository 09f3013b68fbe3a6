// Connects to the daemon, and starts it if necessary.
import { execFile, type ExecFileException } from 'node:child_process';
import { once } from 'node:events';
import { createConnection, type Socket } from 'node:net';
import { TabdError, getErrorMessage } from './error.js';
import { checkOwner, socketPath } from './paths.js';

const DOCTOR_HINT = '`tabd doctor` checks the set-up';

async function connectSocket(path: string): Promise<Socket | undefined> {
  checkOwner(path);
  const socket = createConnection(path);
  try {
    await once(socket, 'connect');
    return socket;
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ECONNREFUSED') return undefined;
    throw new TabdError('daemon_gone', `cannot connect to ${path}: ${getErrorMessage(cause)}`, {
      hint: DOCTOR_HINT,
      cause,
    });
  }
}

function createStartError(binary: string, cause: ExecFileException, stderr: string): TabdError {
  if (typeof cause.code === 'string') {
    return new TabdError('daemon_gone', `cannot run ${binary}: ${cause.code === 'ENOENT' ? 'not found' : cause.code}`, {
      hint: 'put tabd on the PATH, or name it in TABD_BIN',
      evidence: { binary },
      cause,
    });
  }
  const [errorOutput, hint = DOCTOR_HINT] = stderr
    .trim()
    .replace(/^error: /, '')
    .split('\nhint: ');
  const message = errorOutput || `\`${binary} status\` ended with ${cause.signal ?? cause.code}`;
  return new TabdError('daemon_gone', message, { hint, cause });
}

/** Any command starts the daemon, and keeps the caller's secrets out of its environment. */
function startDaemon(env: NodeJS.ProcessEnv): Promise<void> {
  const binary = env.TABD_BIN || 'tabd';
  return new Promise((resolve, reject) => {
    execFile(binary, ['status'], { env }, (error, _stdout, stderr) =>
      error ? reject(createStartError(binary, error, stderr)) : resolve(),
    );
  });
}

export async function connectOrStartDaemon(env: NodeJS.ProcessEnv, mayStart: boolean): Promise<Socket> {
  const path = socketPath(env);
  let socket = await connectSocket(path);
  if (!socket && mayStart) {
    await startDaemon({ ...env, TABD_SOCKET: path });
    socket = await connectSocket(path);
  }
  if (socket) return socket;
  throw new TabdError('daemon_gone', `no daemon answers on ${path}`, {
    hint: mayStart ? DOCTOR_HINT : '`tabd status` starts one',
  });
}
