// Python's names and literals.

const KEYWORDS = `and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`;
// As class attributes, these would shadow names that annotations and method bodies use.
const SHADOWED_NAMES = 'bool dict float int list self str';
const RESERVED = new Set(`${KEYWORDS} ${SHADOWED_NAMES}`.split(/\s+/));
const WRAP_COLUMN = 116;

/**
 * A snake_case name that Python can take.
 * @param {string} name
 * @param {string[]} [taken] More names to keep clear of.
 */
export function identifier(name, taken = []) {
  const snake = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .replace(/^_+/, '')
    .toLowerCase();
  return RESERVED.has(snake) || taken.includes(snake) ? `${snake}_` : snake;
}

/** @param {string} name */
export function pascalCase(name) {
  return name.replace(/(?:^|[\W_]+)(\w)/g, (_, letter) => letter.toUpperCase());
}

/** @param {unknown} value A JSON scalar, or a list of them. */
export function literal(value) {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (value === null) return 'None';
  return typeof value === 'boolean' ? pascalCase(String(value)) : JSON.stringify(value);
}

/**
 * Wrapped, indented and with its line end; nothing for no text.
 * @param {string | undefined} text
 * @param {number} depth
 */
export function docstring(text, depth) {
  if (!text) return '';
  const indent = '    '.repeat(depth);
  const lines = text
    .replace(/\\|"(?="|$)/g, '\\$&')
    .split('\n')
    .flatMap((line) => wrap(line, WRAP_COLUMN - indent.length - 3));
  return `${indent}"""${lines.join(`\n${indent}`)}${lines.length > 1 ? `\n${indent}` : ''}"""\n`;
}

function wrap(line, width) {
  const end = line.lastIndexOf(' ', width);
  const hanging = line.startsWith(' ') ? '        ' : '';
  if (line.length <= width || end <= hanging.length) return [line];
  return [line.slice(0, end), ...wrap(hanging + line.slice(end + 1), width)];
}
