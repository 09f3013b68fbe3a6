import type { Dialog } from '@tabd/client';
import { byId, host } from './host.js';

const form = byId<HTMLFormElement>('dialog');
const promptInput = byId<HTMLInputElement>('dialog-answer');
let shown: string | undefined;

function respond(action: 'accept' | 'dismiss'): void {
  host.postMessage({
    type: 'dialog',
    action,
    promptText: action === 'accept' && !promptInput.hidden ? promptInput.value : undefined,
  });
}

form.addEventListener('submit', (submit) => {
  submit.preventDefault();
  respond('accept');
});
form.addEventListener('keydown', ({ key }) => key === 'Escape' && respond('dismiss'));
byId('dialog-dismiss').addEventListener('click', () => respond('dismiss'));

export function showDialog(dialog: Dialog | undefined): void {
  // Rendering it again would clear the text that is being typed.
  if (JSON.stringify(dialog) === shown) return;
  shown = JSON.stringify(dialog);
  const hadFocus = document.hasFocus() && byId('stage').contains(document.activeElement);
  byId('dialog-backdrop').hidden = !dialog;
  if (!dialog) return hadFocus ? byId('keyboard').focus() : undefined;
  byId('dialog-title').textContent = dialog.type === 'beforeunload' ? 'Leave this page?' : 'The page says';
  byId('dialog-message').textContent = dialog.message;
  byId('dialog-dismiss').hidden = dialog.type === 'alert';
  promptInput.hidden = dialog.type !== 'prompt';
  promptInput.value = dialog.defaultPrompt ?? '';
  if (!hadFocus) return;
  (promptInput.hidden ? byId('dialog-accept') : promptInput).focus();
  promptInput.select();
}
