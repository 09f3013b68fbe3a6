import type { InputEvent } from '@tabd/client';
import { host } from './host.js';
import { getModifiers } from './keyboard.js';

const BUTTONS = ['left', 'middle', 'right'] as const;
const LINE_PIXELS = 40;

/** `viewport` returns the page's size in CSS pixels, from which the image is scaled. */
export function forwardMouse(screen: HTMLElement, viewport: () => { width: number; height: number }): void {
  let held: InputEvent['button'];

  function send(type: InputEvent['type'], mouse: MouseEvent, more: Partial<InputEvent>): void {
    const [box, { width, height }] = [screen.getBoundingClientRect(), viewport()];
    if (box.width === 0) return;
    const x = ((mouse.clientX - box.left) * width) / box.width;
    const y = ((mouse.clientY - box.top) * height) / box.height;
    host.postMessage({ type: 'input', event: { type, x, y, modifiers: getModifiers(mouse), ...more } });
  }

  const getClickCount = (mouse: MouseEvent): number => Math.min(Math.max(mouse.detail, 1), 3);

  // A drag can continue and end outside the image.
  screen.addEventListener('pointerdown', ({ pointerId }) => screen.setPointerCapture(pointerId));
  screen.addEventListener('mousedown', (mouse) => {
    mouse.preventDefault();
    held = BUTTONS[mouse.button];
    if (held) send('mouse_down', mouse, { button: held, clicks: getClickCount(mouse) });
  });
  screen.addEventListener('mouseup', (mouse) => {
    const button = BUTTONS[mouse.button];
    if (button) send('mouse_up', mouse, { button, clicks: getClickCount(mouse) });
    held = undefined;
  });
  screen.addEventListener('mousemove', (mouse) =>
    send('mouse_move', mouse, { button: mouse.buttons ? held : undefined }),
  );
  screen.addEventListener('contextmenu', (mouse) => mouse.preventDefault());
  screen.addEventListener(
    'wheel',
    (wheel) => {
      wheel.preventDefault();
      const unit = [1, LINE_PIXELS, viewport().height][wheel.deltaMode] ?? 1;
      send('wheel', wheel, { deltaX: wheel.deltaX * unit, deltaY: wheel.deltaY * unit });
    },
    { passive: false },
  );
}
