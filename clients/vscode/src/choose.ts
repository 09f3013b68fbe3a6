// Decides which session or tab a command means.
import * as vscode from 'vscode';
import { toPlainText } from './plain-text.js';
import type { Services } from './services.js';
import type { Session, Target } from './sessions.js';
import { getWorkspaceSession } from './settings.js';

/** The session of the live view last used, else the workspace's, else the only one, else the user's choice. */
export async function chooseSession({ views }: Services, candidates: Session[]): Promise<Session> {
  const named = (name?: string): Session | undefined => candidates.find(({ session }) => session === name);
  const defaultChoice =
    named(views.lastUsed?.session) ?? named(getWorkspaceSession()) ?? (candidates.length === 1 && candidates[0]);
  if (defaultChoice) return defaultChoice;
  const items = candidates.map((session) => ({
    label: toPlainText(session.session),
    description: toPlainText(session.url ?? ''),
    session,
  }));
  const chosen = await vscode.window.showQuickPick(items, { placeHolder: 'Which session?' });
  if (!chosen) throw new vscode.CancellationError();
  return chosen.session;
}

export async function chooseTab(services: Services, requestedTarget?: Target): Promise<Required<Target>> {
  if (requestedTarget?.targetId) return { session: requestedTarget.session, targetId: requestedTarget.targetId };
  const { sessions, views } = services;
  await sessions.refresh();
  const candidates = sessions.all.filter(
    ({ session, tabs }) => tabs.length > 0 && session === (requestedTarget?.session ?? session),
  );
  if (candidates.length === 0) throw new Error('no page is open; run "tabd: Open URL" first');
  const { session, tabs } = await chooseSession(services, candidates);
  const tab = views.of(session)?.tab ?? tabs.find(({ current }) => current) ?? tabs.at(-1);
  return { session, targetId: tab?.targetId ?? '' };
}

/** A session with tabs if there is one, else the workspace's. */
export async function chooseSessionName(services: Services, requestedTarget?: Target): Promise<string> {
  if (requestedTarget) return requestedTarget.session;
  await services.sessions.refresh();
  const candidates = services.sessions.all.filter(({ tabs }) => tabs.length > 0);
  return candidates.length > 0 ? (await chooseSession(services, candidates)).session : getWorkspaceSession();
}
