// Masks secrets for a screenshot or a PDF.

import { getRawValue } from '../content/values.js';
import { isValueField } from '../dom/fields.js';
import { listTreeRoots } from '../dom/roots.js';
import { scanPage } from '../observers/scan.js';
import { isSecret } from '../security/secret-fields.js';

/** A mask expires in case its call was dropped. */
const MASK_TIMEOUT_MS = 300_000;
const PLAINTEXT_FIELD_SELECTOR = 'input:not([type=password]),textarea,[contenteditable]';
const MASK_STYLE = { color: 'transparent', backgroundColor: 'gray', filter: 'contrast(0)' };
/** An element with more text than this beside a secret is masked only in part. */
const MAX_MASKED_EXTRA_LENGTH = 20;
/** @type {Map<number, {nodes: (Text | Field)[], cleanups: (() => void)[]}>} */
const masks = new Map();

/**
 * An animation causes no mutation, so the page does not observe it. Its filter also keeps the text out of a PDF.
 * @param {Element} el
 */
function maskElement(el) {
  const animation = el.animate([MASK_STYLE, MASK_STYLE], MASK_TIMEOUT_MS);
  return () => animation.cancel();
}

/** @param {Document | ShadowRoot} root */
function listTextNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes.filter((node) => !['script', 'style', 'title'].includes(node.parentElement?.localName ?? ''));
}

/**
 * Masks the secret fields. With `listsText`, returns the texts that Rust searches for other secrets.
 * @param {CallRequest<'maskSecrets'>} request
 */
export function maskSecretFields({ maskId, listsText }) {
  if (listsText) scanPage();
  const roots = [...new Set([document, ...listTreeRoots()])];
  const fields = roots.flatMap((root) => [...root.querySelectorAll(PLAINTEXT_FIELD_SELECTOR)]);
  const cleanups = fields.filter((el) => isSecret(el) && getRawValue(el)).map(maskElement);
  const nodes = listsText ? [...roots.flatMap(listTextNodes), ...fields.filter(isValueField)] : [];
  masks.set(maskId, { nodes, cleanups });
  return nodes.map((node) => (node instanceof Text ? node.data : node.value));
}

/**
 * A CSS highlight masks part of a text node without a mutation. Chrome does not print highlights.
 * @type {(node: Text, start: number, end: number) => () => void}
 */
function maskRange(node, start, end) {
  const name = `tabd-${Math.random().toString(36).slice(2)}`;
  const root = /** @type {Document | ShadowRoot} */ (node.getRootNode());
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`::highlight(${name}) { color: transparent; background-color: gray; text-shadow: none }`);
  root.adoptedStyleSheets.push(sheet);
  const range = new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: end });
  CSS.highlights.set(name, new Highlight(range));
  return () => {
    CSS.highlights.delete(name);
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}

/** @param {CallRequest<'maskText'>} request */
export function maskText({ maskId, ranges, isPrint }) {
  const { nodes, cleanups } = masks.get(maskId) ?? { nodes: [], cleanups: [] };
  for (const [index, start, end] of ranges) {
    const node = nodes[index];
    const parent =
      node instanceof Text ? (node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode)?.host) : node;
    if (!parent) continue;
    const el = parent.closest('select') ?? parent;
    const hasOtherText = (el.textContent?.length ?? 0) - (end - start) > MAX_MASKED_EXTRA_LENGTH;
    const isPartial = node instanceof Text && !isPrint && hasOtherText && !el.matches('select,svg *');
    cleanups.push(isPartial ? maskRange(node, start, end) : maskElement(el));
  }
}

/** @param {CallRequest<'unmaskSecrets'>} request */
export function removeMask({ maskId }) {
  for (const cleanup of masks.get(maskId)?.cleanups ?? []) cleanup();
  masks.delete(maskId);
}
