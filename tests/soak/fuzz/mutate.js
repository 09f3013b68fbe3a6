// Seeded damage to bytes and to JSON values.

/** @typedef {import('../random.js').Random} Random */

const MAX_BYTES = 200_000;
const ODD_TEXTS = [
  '\0',
  '\n',
  '\r',
  '\t',
  '\\',
  '"',
  "'",
  'é',
  '😀',
  '\u2028',
  '\ufeff',
  'İ',
  '\\ud800',
  '\\u',
  '-0',
  '1e999',
  '18446744073709551616',
];
const ODD_VALUES = [
  null,
  true,
  0,
  -1,
  0.5,
  1e308,
  -1e308,
  2 ** 32,
  2 ** 63,
  2 ** 64,
  '',
  '\ud800',
  'é'.repeat(3000),
  [],
  [[]],
  [null],
  {},
];

/**
 * One to four edits.
 * @param {Random} random
 * @param {string} original
 * @param {string[]} words What means something to the reader under test.
 */
export function mutateBytes(random, original, words) {
  let bytes = Buffer.from(original);
  for (let edits = random.between(1, 4); edits > 0; edits--) {
    const start = random.between(0, bytes.length);
    const end = Math.min(bytes.length, start + random.pick([0, 0, 1, 1, 3, 12, 60]));
    const piece = bytes.subarray(start, end);
    const replacements = {
      nothing: () => Buffer.alloc(0),
      byte: () => Buffer.of(random.between(0, 255)),
      odd: () => Buffer.from(random.pick(ODD_TEXTS)),
      word: () => Buffer.from(random.pick(words)),
      flood: () => Buffer.from(random.pick(words).repeat(random.pick([3, 40, 200, 5000]))),
      echo: () => Buffer.concat(Array(random.pick([2, 30])).fill(piece)),
    };
    const edit = random.weighted({ nothing: 3, byte: 2, odd: 3, word: 6, flood: 1, echo: 1 });
    const rest = random.chance(0.03) ? Buffer.alloc(0) : bytes.subarray(end);
    bytes = Buffer.concat([bytes.subarray(0, start), replacements[edit](), rest]).subarray(0, MAX_BYTES);
  }
  return bytes;
}

/**
 * A copy with one member, at any depth, dropped or replaced. It gets past a parser that damaged bytes stop at.
 * @type {(random: Random, value: any) => any}
 */
export function mutateValue(random, value) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (keys.length === 0 || random.chance(0.1)) return random.chance(0.15) ? undefined : random.pick(ODD_VALUES);
  const key = random.pick(keys);
  return Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: mutateValue(random, value[key]) });
}

const JSON_WORDS = [
  '{',
  '}',
  '[',
  ']',
  ',',
  ':',
  'null',
  '"id":',
  '"id":1,',
  '{"a":',
  '"method":',
  '"error":{}',
  '\\"',
  ' ',
];

/** @type {(random: Random, message: unknown) => Buffer} */
export function mutateJson(random, message) {
  return random.chance(0.5)
    ? Buffer.from(JSON.stringify(mutateValue(random, message)) ?? '')
    : mutateBytes(random, JSON.stringify(message), JSON_WORDS);
}
