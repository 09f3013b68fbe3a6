/**
 * @typedef {object} Trial One round of fuzzing.
 * @property {import('../random.js').Random} random
 * @property {import('../daemon.js').Daemon} daemon
 * @property {(answer: string) => void} count Notes one input, by the kind of answer that it got.
 * @property {(problem: string, input: Buffer | string) => void} complain
 */

const GRACE_MS = 1000;

/**
 * Counts an answer, and complains if it shows a crash or a hang, or is not of a fitting kind.
 * @param {Trial} trial
 * @param {import('../client.js').Outcome} outcome
 * @param {Buffer | string} input
 * @param {string[]} [fitting] By default, any kind fits.
 */
export function judge({ count, complain }, { kind, text, lateMs }, input, fitting) {
  count(kind);
  const isBroken = ['hung', 'disconnected'].includes(kind) || /fault of its own/.test(text) || lateMs > GRACE_MS;
  if (isBroken || fitting?.includes(kind) === false) complain(`answered ${kind}: ${text.slice(0, 160)}`, input);
}
