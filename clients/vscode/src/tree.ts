import type { TabInfo } from '@tabd/client';
import * as vscode from 'vscode';
import { formatCount, toPlainText } from './plain-text.js';
import { type Session, type Sessions, type Target, getTitle } from './sessions.js';
import { getWorkspaceSession } from './settings.js';

function getSessionIcon({ handoff, recording }: Session): vscode.ThemeIcon {
  if (handoff != null) return new vscode.ThemeIcon('person', new vscode.ThemeColor('list.warningForeground'));
  if (recording) return new vscode.ThemeIcon('record', new vscode.ThemeColor('errorForeground'));
  return new vscode.ThemeIcon('window');
}

function createSessionItem(session: Session): vscode.TreeItem {
  const { session: name, handoff, recording, isolated, profile, tabs } = session;
  const facts = [
    handoff != null && 'needs you',
    recording && 'recording',
    name === getWorkspaceSession() && 'this workspace',
    isolated && 'isolated',
    profile && profile !== 'default' && `profile ${profile}`,
  ];
  return {
    id: `session ${name}`,
    label: toPlainText(name),
    description: facts.filter(Boolean).join(', '),
    tooltip: toPlainText(`${name}: ${handoff ?? formatCount(tabs.length, 'tab')}`),
    iconPath: getSessionIcon(session),
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    contextValue: ['session', recording && 'recording', handoff != null && 'handoff'].filter(Boolean).join(' '),
  };
}

function createTabItem(tab: TabInfo, target: Target): vscode.TreeItem {
  return {
    id: `tab ${tab.targetId}`,
    label: toPlainText(getTitle(tab), 100),
    description: toPlainText(tab.url.replace(/^https?:\/\//, ''), 100),
    tooltip: [getTitle(tab), tab.url, ...(tab.current ? ["The session's current tab"] : [])]
      .map((line) => toPlainText(line))
      .join('\n'),
    iconPath: new vscode.ThemeIcon(tab.current ? 'arrow-right' : 'globe'),
    contextValue: 'tab',
    command: { command: 'tabd.showLiveView', title: 'Show Live View', arguments: [target] },
  };
}

/** Its nodes are targets, which VS Code hands to the commands of their menus. */
type Node = Target & { item: vscode.TreeItem };

function getChildNodes(sessions: Sessions, parent?: Node): Node[] {
  if (!parent) return sessions.all.map((session) => ({ session: session.session, item: createSessionItem(session) }));
  return (sessions.named(parent.session)?.tabs ?? []).map((tab) => {
    const target = { session: parent.session, targetId: tab.targetId };
    return { ...target, item: createTabItem(tab, target) };
  });
}

export function registerTree(sessions: Sessions): vscode.Disposable {
  const view = vscode.window.createTreeView<Node>('tabd.sessions', {
    treeDataProvider: {
      onDidChangeTreeData: sessions.onDidChange,
      getChildren: (parent) => getChildNodes(sessions, parent),
      getTreeItem: (node) => node.item,
    },
  });
  const badge = sessions.onDidChange(() => {
    const value = sessions.all.filter(({ handoff }) => handoff != null).length;
    view.badge = { value, tooltip: value > 0 ? `${formatCount(value, 'hand-off')} waiting` : '' };
  });
  return vscode.Disposable.from(view, badge);
}
