// Recognizes text and identifiers that vary between page loads.

import { normalizeWhitespace } from '../dom/text.js';

const MONTH_PATTERN = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?`;

/** Text that varies between runs. A number in an identifier, as in "Order 1001", does not. */
export const VOLATILE_TEXT = new RegExp(
  [
    String.raw`\b\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?`,
    String.raw`\b\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:T\S+)?`,
    String.raw`\b(?:\d{1,2} ${MONTH_PATTERN}|${MONTH_PATTERN} \d{1,4}\w*)(?:,? \d{4})?`,
    String.raw`\b(?:(?:\d+|an?) ?\w+ ago|just now|today|yesterday)\b`,
    String.raw`\b(?=[a-f-]*\d)(?=[\d-]*[a-f])[\da-f][\da-f-]{6,}\b|\d{9,}`,
    String.raw`\(\d+\)|(?<![\w#])\d+ [a-z]+s\b`,
  ].join('|'),
  'i',
);

/** An id or class with a run of digits or a framework's prefix is generated, and so not stable. */
export const isHandwrittenName = (/** @type {string | null | undefined} */ name) =>
  Boolean(name) && !/\d{2}|[:«»]|^_|^css-|^sc-/.test(name ?? '');

/**
 * The parts of `text` between its volatile parts.
 * @param {string} text
 */
export function splitStableParts(text) {
  const parts = text.split(VOLATILE_TEXT).map(normalizeWhitespace);
  return parts.length === 1 ? parts : parts.filter((part) => /\p{L}{2}/u.test(part));
}

/** @param {string} name */
export const isStableIdentifier = (name) => isHandwrittenName(name) && !VOLATILE_TEXT.test(name);
