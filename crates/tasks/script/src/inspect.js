// Formats values as `node:util` does.

import { ScriptBuffer } from './buffer.js';
import { ScriptHeaders } from './headers.js';

/** @param {string} text */
function quoteString(text) {
  const quote = ["'", '"', '`'].find((candidate) => !text.includes(candidate)) ?? "'";
  const escaped = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}

/**
 * Node's `util.inspect`, on one line, and without the stack of an error.
 * @type {(value: any, depth?: number, ancestors?: object[]) => string}
 */
export function inspectValue(value, depth = 2, ancestors = []) {
  if (typeof value === 'string') return quoteString(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return value.name ? `[Function: ${value.name}]` : '[Function (anonymous)]';
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  if ([Error, RegExp, URL, URLSearchParams].some((type) => value instanceof type)) return String(value);
  if (value instanceof ScriptBuffer) {
    const remainder = value.length > 50 ? ` ... ${value.length - 50} more bytes` : '';
    return `<Buffer ${value.toString('hex', 0, 50).replace(/..(?!$)/g, '$& ')}${remainder}>`;
  }
  if (ancestors.includes(value)) return '[Circular]';
  const className = value.constructor?.name || 'Object';
  /** @param {unknown} child */
  const inspectChild = (child) => inspectValue(child, depth - 1, [...ancestors, value]);
  /** @type {(prefix: string, brackets: string, items: any[], format: (item: any) => string) => string} */
  const formatItems = (prefix, [open, close], items, format) => {
    if (items.length === 0) return prefix + open + close;
    return depth < 0 ? `[${className}]` : `${prefix}${open} ${items.map(format).join(', ')} ${close}`;
  };
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) {
    const list = /** @type {unknown[]} */ (value);
    const prefix = className === 'Array' ? '' : `${className}(${list.length}) `;
    const text = formatItems(prefix, '[]', Array.from(list.slice(0, 100)), inspectChild);
    return list.length > 100 ? text.replace(/ ]$/, `, ... ${list.length - 100} more items ]`) : text;
  }
  if (value instanceof Set) return formatItems(`Set(${value.size}) `, '{}', [...value], inspectChild);
  if (value instanceof Map) {
    return formatItems(`Map(${value.size}) `, '{}', [...value], (entry) => entry.map(inspectChild).join(' => '));
  }
  return formatItems(
    className === 'Object' ? '' : `${className} `,
    '{}',
    Object.entries(value instanceof ScriptHeaders ? Object.fromEntries(value) : value),
    ([key, child]) => `${/^[a-z_]\w*$/i.test(key) ? key : quoteString(key)}: ${inspectChild(child)}`,
  );
}

/** @type {Record<string, (value: any) => string>} */
const FORMAT_SPECIFIERS = {
  s(value) {
    const hasBuiltinToString = [undefined, Object.prototype.toString, Array.prototype.toString].includes(
      value?.toString,
    );
    const isInspected = hasBuiltinToString || value instanceof Date || ['number', 'bigint'].includes(typeof value);
    return isInspected ? inspectValue(value, 0) : String(value);
  },
  d: (value) => inspectValue(typeof value === 'bigint' ? value : Number(value)),
  i: (value) => inspectValue(typeof value === 'bigint' ? value : parseInt(value)),
  f: (value) => inspectValue(parseFloat(value)),
  j: (value) => String(JSON.stringify(value)),
  o: (value) => inspectValue(value, 4),
  O: (value) => inspectValue(value),
  c: () => '',
};

/**
 * Node's `util.format`.
 * @param {unknown[]} values
 */
export function formatValues(...values) {
  if (typeof values[0] === 'string' && values.length > 1) {
    values[0] = values[0].replace(/%([sdifjoOc%])/g, (match, letter) => {
      if (letter === '%') return '%';
      return values.length > 1 ? FORMAT_SPECIFIERS[letter](values.splice(1, 1)[0]) : match;
    });
  }
  return values.map((value) => (typeof value === 'string' ? value : inspectValue(value))).join(' ');
}
