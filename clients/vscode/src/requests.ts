// Notifies the user when a client is waiting for them.
import * as vscode from 'vscode';
import { chooseSession } from './choose.js';
import { toPlainText } from './plain-text.js';
import type { Services } from './services.js';
import type { Target } from './sessions.js';

const COMMANDS: Record<string, string> = { 'Show Page': 'tabd.showLiveView', Resume: 'tabd.resume' };

async function ask(message: string, target: Target, ...buttons: string[]): Promise<void> {
  const command = COMMANDS[(await vscode.window.showWarningMessage(toPlainText(message), ...buttons)) ?? ''];
  if (command) await vscode.commands.executeCommand(command, target);
}

export async function resume(services: Services, requestedTarget?: Target): Promise<void> {
  await services.sessions.refresh();
  // A notification outlives its hand-off, and the daemon would then end another session's.
  const waiting = services.sessions.all.filter(
    ({ session, handoff }) => handoff != null && session === (requestedTarget?.session ?? session),
  );
  if (waiting.length === 0) throw new Error('no hand-off is waiting');
  await services.daemon.call('browser_resume', { session: (await chooseSession(services, waiting)).session });
}

export function registerRequests({ daemon, sessions, views }: Services, isOwnPick: () => boolean): vscode.Disposable {
  let announced = new Set<string>();
  // The list of sessions, unlike events, also has the hand-offs that began before the editor connected.
  const handoffs = sessions.onDidChange(() => {
    const waiting = sessions.all.filter(({ handoff }) => handoff != null);
    for (const { session, handoff } of waiting) {
      if (announced.has(`${session}\n${handoff}`) || views.of(session)?.isVisible) continue;
      void ask(`tabd session ${session} needs you: ${handoff}`, { session }, 'Show Page', 'Resume');
    }
    announced = new Set(waiting.map(({ session, handoff }) => `${session}\n${handoff}`));
  });
  const picks = daemon.onEvent(({ event, session, targetId, data }) => {
    if (event !== 'pick' || data.state !== 'started' || isOwnPick() || views.of(session)?.isVisible) return;
    const question = data.prompt ? `: ${data.prompt}` : '';
    void ask(`tabd session ${session} asks you to click an element${question}`, { session, targetId }, 'Show Page');
  });
  return vscode.Disposable.from(handoffs, picks);
}
