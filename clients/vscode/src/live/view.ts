import type { BrowserEvent, TabInfo } from '@tabd/client';
import * as vscode from 'vscode';
import { describeFailure } from '../failures.js';
import { toPlainText } from '../plain-text.js';
import type { Services } from '../services.js';
import { getTitle } from '../sessions.js';
import type { Button, FromWebview, ToWebview, ViewState } from './messages.js';
import { WatchedTab } from './watched-tab.js';

/** A popup that opens this soon after a click or a key is taken for the user's. */
const POPUP_WINDOW_MS = 10_000;

export type Sources = Omit<Services, 'views'>;

/** One session's panel. It follows the session's current tab, unless the user has chosen another. */
export class LiveView {
  readonly session: string;
  readonly panel: vscode.WebviewPanel;
  readonly #sources: Sources;
  /** The tabs that the user chose. When the last closes, as a login popup does, the one before it shows. */
  #chosen: string[] = [];
  #watched: WatchedTab | undefined;
  #isReady = false;
  #isDisposed = false;
  #lastPressAt = 0;

  constructor(sources: Sources, session: string, panel: vscode.WebviewPanel) {
    this.#sources = sources;
    this.session = session;
    this.panel = panel;
    const listeners = vscode.Disposable.from(
      sources.sessions.onDidChange(() => this.#update()),
      sources.activity.onDidChange((changed) => changed === session && this.#update()),
      sources.daemon.onEvent((event) => event.session === session && this.#handleEvent(event)),
      panel.webview.onDidReceiveMessage((message: FromWebview) =>
        this.#handleMessage(message).catch((error: unknown) => this.#showError(error)),
      ),
      panel.onDidChangeViewState(() => {
        // VS Code destroys a hidden webview, and its successor says when it is ready.
        this.#isReady &&= panel.visible;
        this.#update();
      }),
    );
    panel.onDidDispose(() => {
      this.#isDisposed = true;
      listeners.dispose();
      this.#watched?.dispose();
    });
  }

  get isVisible(): boolean {
    return this.panel.visible;
  }

  get tab(): TabInfo | undefined {
    const tabs = this.#sources.sessions.named(this.session)?.tabs ?? [];
    const { pick, handoffTab } = this.#sources.activity.of(this.session);
    // Later entries take precedence.
    const preferredIds = [handoffTab, ...this.#chosen, pick?.targetId];
    const preferredTab = preferredIds.map((id) => tabs.find(({ targetId }) => targetId === id)).findLast(Boolean);
    return preferredTab ?? tabs.find(({ current }) => current) ?? tabs.at(-1);
  }

  /** With no tab, or the current one, it goes back to following. */
  choose(targetId?: string): void {
    const current = this.#sources.sessions.named(this.session)?.tabs.find((tab) => tab.current);
    this.#chosen = targetId && targetId !== current?.targetId ? [targetId] : [];
    this.#retry();
  }

  /** Updates the view, and restarts the screencast if it has ended. */
  #retry(): void {
    if (this.#watched?.ended !== undefined) this.#watch(undefined);
    this.#update();
  }

  #handleEvent({ event, targetId, data }: BrowserEvent): void {
    if (event === 'handoff' && data.state === 'started') this.choose();
    if (event === 'navigation' && targetId === this.tab?.targetId) this.#retry();
    const isOwnPopup = event === 'tab' && data.change === 'opened' && data.openerId === this.tab?.targetId;
    if (isOwnPopup && targetId && Date.now() - this.#lastPressAt < POPUP_WINDOW_MS) this.#chosen.push(targetId);
  }

  #update(): void {
    if (this.#isDisposed) return;
    const { tab } = this;
    this.panel.title = toPlainText(tab ? getTitle(tab) : `tabd: ${this.session}`, 40);
    const targetId = this.#isReady ? tab?.targetId : undefined;
    if (targetId !== this.#watched?.target.targetId) this.#watch(targetId);
    this.#post({ type: 'state', state: this.#state(tab) });
  }

  #watch(targetId: string | undefined): void {
    this.#watched?.dispose();
    this.#watched = undefined;
    if (!targetId) return;
    this.#watched = new WatchedTab(
      this.#sources.daemon,
      { session: this.session, targetId },
      {
        draw: (image) => this.#post({ type: 'frame', image }),
        changed: () => this.#update(),
        failed: (error) => this.#showError(error),
      },
    );
  }

  #state(tab: TabInfo | undefined): ViewState {
    const { daemon, sessions, activity } = this.#sources;
    const { handoff, recording = false } = sessions.named(this.session) ?? {};
    const { steps, pick } = activity.of(this.session);
    const noTabNotice = daemon.isConnected
      ? `The session ${this.session} has no tab. Enter an address to open one.`
      : 'The daemon is not running. Enter an address to start it.';
    return {
      session: this.session,
      targetId: tab?.targetId,
      url: tab?.url ?? '',
      notice: tab ? this.#watched?.ended : noTabNotice,
      handoff: handoff ?? undefined,
      pickPrompt: pick && (pick.prompt ?? 'Click an element.'),
      dialog: this.#watched?.dialog,
      isRecording: recording,
      steps: steps.filter(({ targetId }) => !targetId || targetId === tab?.targetId),
    };
  }

  async #handleMessage(message: FromWebview): Promise<unknown> {
    switch (message.type) {
      case 'ready':
        this.#isReady = true;
        // An idle page sends a frame only to a new subscriber.
        this.#watch(undefined);
        return this.#update();
      case 'drawn':
        return this.#watched?.screencast.drawn();
      case 'input':
        if (['mouse_up', 'key'].includes(message.event.type)) this.#lastPressAt = Date.now();
        return this.#watched?.input.push(message.event);
      case 'navigate':
        return this.#navigate(message.url);
      case 'button':
        return this.#press(message.button);
      case 'dialog':
        return this.#sources.daemon.call('browser_handle_dialog', {
          ...this.#watched?.target,
          action: message.action,
          promptText: message.promptText,
        });
    }
  }

  async #navigate(url: string): Promise<void> {
    const { daemon } = this.#sources;
    await daemon.start();
    await daemon.call('browser_navigate', {
      session: this.session,
      targetId: this.tab?.targetId,
      url,
      snapshot: false,
    });
  }

  async #press(button: Button): Promise<unknown> {
    const { daemon, sessions } = this.#sources;
    const target = { session: this.session, targetId: this.tab?.targetId };
    const run = (command: string): Thenable<unknown> => vscode.commands.executeCommand(command, target);
    switch (button) {
      case 'back':
        return daemon.call('browser_go_back', target);
      case 'forward':
        return daemon.call('browser_go_forward', target);
      case 'reload':
        return daemon.call('browser_reload', target);
      case 'pick':
        return run('tabd.pick');
      case 'resume':
        return run('tabd.resume');
      case 'record':
        return run(sessions.named(this.session)?.recording ? 'tabd.stopRecording' : 'tabd.startRecording');
    }
  }

  #showError(error: unknown): void {
    this.#post({ type: 'error', text: describeFailure(error) });
  }

  #post(message: ToWebview): void {
    if (this.#isReady && !this.#isDisposed) void this.panel.webview.postMessage(message);
  }
}
