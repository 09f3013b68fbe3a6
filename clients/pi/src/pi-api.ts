// The part of pi's extension API that is used here. pi's own typings come only with all of pi.

export type Content = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

export interface ToolResult {
  content: Content[];
  details: unknown;
}

export interface Context {
  cwd: string;
  ui: {
    notify(message: string, type?: 'info' | 'warning' | 'error'): void;
    confirm(title: string, message: string): Promise<boolean>;
  };
}

export interface Tool {
  name: string;
  label: string;
  description: string;
  promptGuidelines?: string[];
  parameters: object;
  annotations: { readOnlyHint: boolean };
  executionMode: 'sequential';
  prepareArguments(args: unknown): Record<string, unknown>;
  execute(
    id: string,
    params: Record<string, unknown>,
    signal: AbortSignal | undefined,
    onUpdate: ((update: ToolResult) => void) | undefined,
    context: Context,
  ): Promise<ToolResult>;
}

export interface Command {
  description: string;
  handler: (args: string, context: Context) => Promise<void>;
}

export interface Pi {
  registerTool(tool: Tool): void;
  registerCommand(name: string, command: Command): void;
  registerFlag(
    name: string,
    flag: { description: string; type: 'boolean' } | { description: string; type: 'string' },
  ): void;
  getFlag(name: string): boolean | string | undefined;
  on(event: 'session_shutdown', handler: () => Promise<void>): unknown;
  exec(command: string, args: string[]): Promise<{ stdout: string; stderr: string; code: number }>;
}
