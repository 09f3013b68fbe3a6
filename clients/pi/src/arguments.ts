// Accepts the params of calls that were written for pi-browser-harness, and ids that a model has quoted.
import { METHODS, type MethodName } from '@tabd/client';

type Arguments = Record<string, unknown>;

const RENAMED: Partial<Record<MethodName, Record<string, string>>> = {
  browser_click: { count: 'clicks' },
  browser_screenshot: { maxDim: 'maxSide' },
};

/** As on the command line, `6` and `[6]` are ids. */
function parseIdOrQuery(element: unknown): unknown {
  const id = typeof element === 'string' && /^\[?(\d+)\]?$/.exec(element)?.[1];
  return id ? Number(id) : element;
}

export function normalizeArguments(method: MethodName, rawArguments: unknown): Arguments {
  const args: Arguments = Object.fromEntries(
    Object.entries(rawArguments ?? {}).map(([name, value]) => [RENAMED[method]?.[name] ?? name, value]),
  );
  if (method === 'browser_handle_dialog' && typeof args.accept === 'boolean') {
    args.action ??= args.accept ? 'accept' : 'dismiss';
    delete args.accept;
  }
  // tabd has one list of tabs.
  if (method === 'browser_list_tabs') delete args.includeChrome;
  for (const name of METHODS[method].elements) if (name in args) args[name] = parseIdOrQuery(args[name]);
  return args;
}
