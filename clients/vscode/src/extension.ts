import type * as vscode from 'vscode';
import { Activity } from './activity.js';
import { registerCommands } from './commands.js';
import { Daemon } from './daemon.js';
import { log } from './failures.js';
import { LiveViews } from './live/views.js';
import { registerMcpServer } from './mcp.js';
import { PageErrors } from './problems/page-errors.js';
import { QueryCommands } from './queries/commands.js';
import { registerRequests } from './requests.js';
import { Sessions } from './sessions.js';
import { registerStatus } from './status.js';
import { registerTaskCompletion } from './tasks/completion.js';
import { registerTaskExplorer } from './tasks/explorer.js';
import { Traces } from './tasks/traces.js';
import { registerTree } from './tree.js';

export function activate({ subscriptions, extensionUri }: vscode.ExtensionContext): void {
  const daemon = new Daemon();
  const sources = { daemon, sessions: new Sessions(daemon), activity: new Activity(daemon) };
  const services = { ...sources, views: new LiveViews(sources, extensionUri) };
  const queries = new QueryCommands(services);
  const traces = new Traces(daemon);
  subscriptions.push(
    ...Object.values(services),
    queries,
    new PageErrors(services),
    registerCommands(services, queries, traces),
    registerTree(services.sessions),
    registerStatus(daemon, services.sessions),
    registerRequests(services, () => queries.isPicking),
    registerTaskExplorer(services, traces),
    registerTaskCompletion(extensionUri),
    registerMcpServer(),
    log,
  );
}
