import { host } from './host.js';

const EDITING_KEY = /^(Arrow\w+|Home|End|Backspace|Delete|Enter)$/;
const OTHER_KEY = /^(Tab|Escape|PageUp|PageDown|Insert)$/;
/** With Ctrl or Cmd: select all, copy, cut, undo and redo. */
const EDITING_LETTER = /^[acxzy]$/i;

export function getModifiers({ altKey, ctrlKey, metaKey, shiftKey }: KeyboardEvent | MouseEvent): number {
  return (altKey ? 1 : 0) + (ctrlKey ? 2 : 0) + (metaKey ? 4 : 0) + (shiftKey ? 8 : 0);
}

/** The rest are the editor's shortcuts, a paste, or keys that make text by way of the field. */
function isForPage({ key, altKey, ctrlKey, metaKey, shiftKey, isComposing }: KeyboardEvent): boolean {
  if (isComposing || (shiftKey && key === 'Insert')) return false;
  if (EDITING_KEY.test(key)) return true;
  if (altKey) return false;
  if (ctrlKey || metaKey) return EDITING_LETTER.test(key) && (!shiftKey || /z/i.test(key));
  return [...key].length === 1 || OTHER_KEY.test(key);
}

export function forwardKeyboard(field: HTMLTextAreaElement): void {
  function sendText(text: string): void {
    field.value = '';
    if (text) host.postMessage({ type: 'input', event: { type: 'text', text } });
  }

  field.addEventListener('keydown', (press) => {
    if (!isForPage(press)) return;
    press.preventDefault();
    // VS Code listens on the window, and would act on the key too.
    press.stopPropagation();
    host.postMessage({ type: 'input', event: { type: 'key', key: press.key, modifiers: getModifiers(press) } });
  });
  field.addEventListener('input', (input) => {
    if (!input.isComposing) sendText(field.value);
  });
  field.addEventListener('compositionend', () => sendText(field.value));
}
