// String helpers.

/** @param {string} text */
export function normalizeWhitespace(text) {
  return text.replace(/\s+/g, ' ').trim();
}

/** @param {string} text */
export const compactText = (text) => text.replace(/\s+/g, '').toLowerCase();

/** @param {string | null | undefined} text */
export function omitBlank(text) {
  return text?.trim() ? text : undefined;
}

/** @type {(nodes: NodeList) => string} */
export const joinTextNodes = (nodes) => [...nodes].map((node) => (node instanceof Text ? node.data : '')).join('');
