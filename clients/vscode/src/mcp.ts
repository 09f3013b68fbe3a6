import * as vscode from 'vscode';
import * as settings from './settings.js';

function definition(): vscode.McpStdioServerDefinition {
  const socket = settings.socket();
  const env = { TABD_SESSION: settings.getWorkspaceSession(), ...(socket && { TABD_SOCKET: socket }) };
  const server = new vscode.McpStdioServerDefinition('tabd', settings.binary(), ['mcp'], env);
  server.cwd = settings.workspaceFolder();
  return server;
}

/** Offers `tabd mcp` to the editor's agent, in the session that the live view shows by default. */
export function registerMcpServer(): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    settings.onDidChangeSettings(['path', 'socket', 'session'], () => changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider('tabd', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => [definition()],
    }),
  );
}
