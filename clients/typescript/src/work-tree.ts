// The CLI's choice of session. The name must be the same in every release and client.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

const MAX_LABEL_BYTES = 60;
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\t': '\\t', '\r': '\\r' };

function fnv1a(text: string): string {
  const hash = Buffer.from(text).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

function formatLabel(name: string): string {
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(MAX_LABEL_BYTES));
  const clipped = read < name.length ? `${name.slice(0, read)}…` : name;
  return clipped.replace(
    UNSAFE,
    (unsafe) => SHORT_ESCAPES[unsafe] ?? `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The session that `tabd` commands use in `directory`: one for each git work tree, and `default` outside any. */
export function workTreeSession(directory: string = process.cwd()): string {
  // The CLI's working directory contains no symbolic links.
  let tree = existsSync(directory) ? realpathSync(directory) : resolve(directory);
  while (!existsSync(join(tree, '.git'))) {
    if (tree === dirname(tree)) return 'default';
    tree = dirname(tree);
  }
  return `${formatLabel(basename(tree))}-${fnv1a(tree)}`;
}
