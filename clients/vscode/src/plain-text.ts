const ZERO_WIDTH_SPACE = '\u200b';

/**
 * Text from a page, on one line and safe for notifications, prompts, labels and the status bar. Those turn
 * `[label](command:…)` into a link and `$(name)` into an icon, and have no escape for the first.
 */
export function toPlainText(text: string, maxLength = 400): string {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
  const clipped = line.length > maxLength ? `${line.slice(0, maxLength)}…` : line;
  return clipped.replace(/([\]$])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}

export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
