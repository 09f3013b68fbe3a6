import type { Button, FrameImage, ToWebview, ViewState } from '../live/messages.js';
import { showDialog } from './dialog.js';
import { byId, host } from './host.js';
import { forwardKeyboard } from './keyboard.js';
import { forwardMouse } from './mouse.js';
import { showSteps } from './steps.js';

const TAB_BUTTONS: Button[] = ['back', 'forward', 'reload', 'pick'];

const address = byId<HTMLInputElement>('address');
const keyboard = byId<HTMLTextAreaElement>('keyboard');
const screen = byId<HTMLImageElement>('screen');
let state: ViewState | undefined;
let viewport = { width: 0, height: 0 };
let isEditingAddress = false;

function showBanner(id: string, text: string | undefined): void {
  byId(id).hidden = text === undefined;
  byId(`${id}-text`).textContent = text ?? '';
}

function showAddress(): void {
  if (!isEditingAddress && address.value !== state?.url) address.value = state?.url ?? '';
}

function showState(next: ViewState): void {
  // The last frame is of another tab, so a click on it would hit the wrong element.
  if (next.targetId !== state?.targetId || next.notice) screen.hidden = true;
  state = next;
  host.setState({ session: next.session });
  showAddress();
  for (const id of TAB_BUTTONS) byId<HTMLButtonElement>(id).disabled = !next.targetId;
  byId('record').ariaPressed = String(next.isRecording);
  byId('notice').textContent = next.notice ?? 'Waiting for the page to draw…';
  screen.classList.toggle('picking', next.pickPrompt !== undefined);
  showBanner('handoff', next.handoff);
  showBanner('picking', next.pickPrompt);
  showDialog(next.dialog);
  showSteps(next.steps);
}

async function draw({ data, width, height }: FrameImage): Promise<void> {
  const targetId = state?.targetId;
  screen.src = `data:image/jpeg;base64,${data}`;
  // It rejects when another tab's frame has replaced this one.
  await screen.decode().catch(() => {});
  viewport = { width, height };
  byId('stage').style.aspectRatio = `${width} / ${height}`;
  if (targetId === state?.targetId && !state?.notice) screen.hidden = false;
  host.postMessage({ type: 'drawn' });
}

function stopEditingAddress(): void {
  isEditingAddress = false;
  showAddress();
}

addEventListener('message', ({ data: message }: MessageEvent<ToWebview>) => {
  if (message.type === 'state') showState(message.state);
  if (message.type === 'frame') void draw(message.image);
  if (message.type === 'error') showBanner('error', message.text);
});

for (const button of [...TAB_BUTTONS, 'record', 'resume'] as const) {
  byId(button).addEventListener('click', () => {
    showBanner('error', undefined);
    host.postMessage({ type: 'button', button });
  });
}
byId('dismiss-error').addEventListener('click', () => showBanner('error', undefined));

address.addEventListener('focus', () => address.select());
address.addEventListener('input', () => (isEditingAddress = true));
address.addEventListener('blur', () => (isEditingAddress = false));
address.addEventListener('keydown', ({ key }) => key === 'Escape' && stopEditingAddress());
byId('toolbar').addEventListener('submit', (submit) => {
  submit.preventDefault();
  if (!address.value.trim()) return;
  showBanner('error', undefined);
  host.postMessage({ type: 'navigate', url: address.value.trim() });
  keyboard.focus();
});
document.addEventListener('keydown', (press) => {
  // Wherever the focus is, Escape must reach the page's picker.
  if (press.key === 'Escape' && state?.pickPrompt !== undefined)
    host.postMessage({ type: 'input', event: { type: 'key', key: 'Escape' } });
  if (press.key !== 'l' || !(press.ctrlKey || press.metaKey)) return;
  press.preventDefault();
  press.stopPropagation();
  address.focus();
});

screen.addEventListener('mousedown', () => keyboard.focus());
forwardMouse(screen, () => viewport);
forwardKeyboard(keyboard);
host.postMessage({ type: 'ready' });
