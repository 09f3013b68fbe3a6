// Maps a stack frame to a workspace file.
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { SourcePlace } from '@tabd/client';
import * as vscode from 'vscode';
import { isDevelopmentHost } from '../settings.js';

const MAX_SAME_NAME_FILES = 200;

export interface Located {
  location: vscode.Location;
  frame: SourcePlace;
}

export function isDevelopmentUrl(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname } = new URL(address);
  return protocol === 'file:' || isDevelopmentHost(hostname);
}

function getPathSegments(address: string): string[] {
  try {
    const path = decodeURIComponent(new URL(address).pathname).replace(/\/$/, '/index.html');
    return path.split('/').filter((segment) => !['', '.', '..'].includes(segment));
  } catch {
    return [];
  }
}

function countCommonSuffix(segments: string[], file: vscode.Uri): number {
  const own = file.path.split('/').reverse();
  const mismatch = segments.toReversed().findIndex((segment, index) => segment !== own[index]);
  return mismatch < 0 ? segments.length : mismatch;
}

async function hasLine(file: vscode.Uri, line: number, source: string): Promise<boolean> {
  const text = (await readFile(file.fsPath, 'utf8').catch(() => '')).split('\n')[line - 1]?.trim();
  return source.endsWith('…') ? !!text?.startsWith(source.slice(0, -1)) : text === source;
}

export class SourceFiles {
  readonly #byName = new Map<string, Promise<vscode.Uri[]>>();

  forget(file: vscode.Uri): void {
    this.#byName.delete(basename(file.path));
  }

  /**
   * Finds the file with the longest common path suffix. A name may match by coincidence, so the
   * line must equal the source map's, or with no source map the page must be on a development host.
   */
  async locate(frame: SourcePlace, isDevelopmentPage: boolean): Promise<Located | undefined> {
    const segments = getPathSegments(frame.url);
    const name = segments.at(-1);
    if (!name || segments.includes('node_modules')) return undefined;
    const isForeign = /^https?:/.test(frame.url) && !isDevelopmentUrl(frame.url);
    if (!frame.source && (!isDevelopmentPage || isForeign)) return undefined;
    const rank = (file: vscode.Uri): number => countCommonSuffix(segments, file);
    const files = (await this.#findByName(name)).toSorted((a, b) => rank(b) - rank(a) || a.path.length - b.path.length);
    for (const file of files) {
      if (frame.url.startsWith('file:') && !frame.source && rank(file) < segments.length) continue;
      const isMatch = frame.source ? hasLine(file, frame.line, frame.source) : stat(file.fsPath).catch(() => false);
      if (await isMatch)
        return { frame, location: new vscode.Location(file, new vscode.Position(frame.line - 1, frame.column - 1)) };
    }
    return undefined;
  }

  #findByName(name: string): Promise<vscode.Uri[]> {
    let files = this.#byName.get(name);
    if (!files) {
      const pattern = `**/${name.replace(/[^\w.-]/g, '*')}`;
      const search = vscode.workspace.findFiles(pattern, '**/{node_modules,.git}/**', MAX_SAME_NAME_FILES);
      files = Promise.resolve(search).then((found) => found.filter((file) => basename(file.path) === name));
      this.#byName.set(name, files);
    }
    return files;
  }
}
