// Where the daemon listens. The rules are those of crates/client/src/paths.rs.
import { lstatSync, statSync, type Stats } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { TabdError } from './error.js';

/** The shortest limit on a socket's path among the systems that tabd runs on. */
const MAX_SOCKET_PATH_BYTES = 103;

function getOwnUid(): number {
  if (!process.geteuid) throw new TabdError('daemon_gone', `tabd does not run on ${process.platform}`);
  return process.geteuid();
}

function getOwnerUid(path: string, stat: (path: string) => Stats): number | undefined {
  try {
    return stat(path).uid;
  } catch {
    return undefined;
  }
}

function getDefaultDirectory(env: NodeJS.ProcessEnv): string {
  const runtime = env.XDG_RUNTIME_DIR || `/run/user/${getOwnUid()}`;
  return getOwnerUid(runtime, statSync) === getOwnUid() ? join(runtime, 'tabd') : `/tmp/tabd-${getOwnUid()}`;
}

/** The daemon's socket: `TABD_SOCKET`, or the user's default. */
export function socketPath(env: Record<string, string | undefined> = process.env): string {
  const path = resolve(env.TABD_SOCKET || join(getDefaultDirectory(env), 'tabd.sock'));
  if (Buffer.byteLength(path) > MAX_SOCKET_PATH_BYTES) {
    throw new TabdError('daemon_gone', `the socket path ${path} is too long`, {
      hint: `set TABD_SOCKET to a path of at most ${MAX_SOCKET_PATH_BYTES} bytes`,
    });
  }
  return path;
}

/** Rejects a socket, or its directory, that another user owns. */
export function checkOwner(socket: string): void {
  for (const path of [socket, dirname(socket)]) {
    const owner = getOwnerUid(path, lstatSync);
    if (owner === undefined || owner === getOwnUid() || (owner === 0 && path !== socket)) continue;
    throw new TabdError('daemon_gone', `${path} belongs to another user`, {
      hint: 'set TABD_SOCKET to a path of your own',
    });
  }
}
