import type { Step } from '../live/messages.js';
import { byId } from './host.js';

const history = byId('history');
let isAtEnd = true;

function keepAtEnd(): void {
  if (isAtEnd) history.scrollTop = history.scrollHeight;
}

history.addEventListener(
  'scroll',
  () => (isAtEnd = history.scrollTop + history.clientHeight >= history.scrollHeight - 4),
);
new ResizeObserver(keepAtEnd).observe(history);

function span(className: string, textContent = ''): HTMLElement {
  return Object.assign(document.createElement('span'), { className, textContent });
}

function createRow({ method, ok, text, durationMs }: Step): HTMLElement {
  const row = document.createElement('li');
  const statusIcon = span(`codicon codicon-${ok ? 'check' : 'error'}`);
  statusIcon.role = 'img';
  statusIcon.ariaLabel = ok ? 'done' : 'failed';
  row.title = text;
  row.append(
    statusIcon,
    span('method', method.replace(/^browser_/, '')),
    span('text', text),
    span('duration', `${Math.round(durationMs)} ms`),
  );
  return row;
}

export function showSteps(steps: Step[]): void {
  byId('steps').replaceChildren(...steps.map(createRow));
  keepAtEnd();
}
