// The webview's interface to the extension, and to the markup of live/html.ts.
import type { FromWebview } from '../live/messages.js';

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void; setState(state: unknown): void };

export const host = acquireVsCodeApi();

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the live view has no #${id}`);
  return element as T;
}
