const LISTED_VIOLATIONS = 30;
const MAX_LINE = 500;

/** What one part measured, and what it found wrong. */
export class Findings {
  /** @type {[string, string][]} */
  #figures = [];
  /** @type {string[]} */
  violations = [];

  /** @param {string} part */
  constructor(part) {
    this.part = part;
  }

  /** @type {(name: string, value: string | number) => void} */
  figure(name, value) {
    this.#figures.push([name, typeof value === 'number' ? value.toLocaleString('en') : value]);
  }

  /**
   * @param {number | import('./options.js').Plan} cause The seed of one round, or the plan if it took the whole run.
   * @param {string} description
   */
  violation(cause, description) {
    const { seed, scale } = typeof cause === 'number' ? { seed: cause, scale: 0 } : cause;
    const line = description.replace(/\s+/g, ' ').slice(0, MAX_LINE);
    this.violations.push(`${line} (\`--only ${this.part} --seed ${seed} --scale ${scale}\`)`);
  }

  toMarkdown() {
    const figures = [...this.#figures, ['Violations', this.violations.length]];
    const rows = figures.map(([name, value]) => `| ${name} | ${value} |`);
    const listed = this.violations.slice(0, LISTED_VIOLATIONS).map((line) => `- ${line}`);
    if (this.violations.length > listed.length) listed.push(`- and ${this.violations.length - listed.length} more`);
    return [`## ${this.part}`, '', '| | |', '|---|---|', ...rows, '', ...listed, ''].join('\n').trimEnd() + '\n';
  }
}

/** Counts by name. */
export class Tally {
  /** @type {Map<string, number>} */
  #counts = new Map();

  /** @param {string} name */
  add(name) {
    this.#counts.set(name, this.of(name) + 1);
  }

  /** @param {string} name */
  of(name) {
    return this.#counts.get(name) ?? 0;
  }

  get total() {
    return [...this.#counts.values()].reduce((sum, count) => sum + count, 0);
  }

  toString() {
    const largestFirst = [...this.#counts].sort(([, a], [, b]) => b - a);
    return largestFirst.map(([name, count]) => `${name} ${count.toLocaleString('en')}`).join(', ') || 'none';
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
