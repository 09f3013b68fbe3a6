import { parseArgs } from 'node:util';

export const PART_NAMES = /** @type {const} */ (['pages', 'calls', 'faults', 'fuzz', 'limits']);

export const USAGE = `usage: node tests/soak/main.js [--only a,b] [--scale S] [--seed N]
  --only   some of ${PART_NAMES.join(', ')}
  --scale  the share of the whole run (default 1); 0 runs only the round of the seed
  --seed   the seed of the first round; later rounds count up from it (default 1)
TABD_BIN names the tabd to test.`;

/** @typedef {{scale: number, seed: number}} Plan */

/**
 * Throws on wrong usage.
 * @param {string[]} args
 */
export function parseOptions(args) {
  const { values } = parseArgs({
    args,
    options: { only: { type: 'string' }, scale: { type: 'string' }, seed: { type: 'string' } },
  });
  const [scale, seed] = [Number(values.scale ?? 1), Number(values.seed ?? 1)];
  if (!Number.isFinite(scale) || scale < 0) throw new Error(`--scale takes a number from 0, not "${values.scale}"`);
  if (!Number.isSafeInteger(seed) || seed < 0) throw new Error(`--seed takes a whole number, not "${values.seed}"`);
  const requested = values.only?.split(',') ?? [...PART_NAMES];
  const unknown = requested.find((name) => !PART_NAMES.some((known) => known === name));
  if (unknown !== undefined) throw new Error(`there is no part named "${unknown}"`);
  return { parts: PART_NAMES.filter((name) => requested.includes(name)), scale, seed };
}

/**
 * One seed for each round, so that a round can be repeated alone.
 * @param {Plan} plan
 * @param {number} roundsAtFullScale
 */
export function seedsOf({ scale, seed }, roundsAtFullScale) {
  return Array.from({ length: Math.max(1, Math.round(roundsAtFullScale * scale)) }, (_, round) => seed + round);
}
