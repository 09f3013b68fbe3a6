// Scores `browser_act`, with no model, on everyday instructions over real pages.
/** @import {Judgement} from './instructions/judge.js' */
/** @import {Stage} from './instructions/stage.js' */
/** @import {Hands, Item} from './instructions/types.js' */
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { RpcError } from '../fixtures/index.js';
import { withCleanup } from './cleanup.js';
import { everyday } from './instructions/everyday.js';
import { judge } from './instructions/judge.js';
import { startStage } from './instructions/stage.js';
import { tuning } from './instructions/tuning.js';

const USAGE = `usage: node tests/agent-eval/instructions.js [--set everyday|tuning] [--verbose] [--direct]
  --set      everyday (the default) is held out; tune on tuning
  --verbose  print each instruction and its answer, which spoils a held-out set
  --direct   check the oracles: carry out each item with direct methods, and fail unless that passes
TABD_BIN names the tabd to score.`;

const SETS = new Map(Object.entries({ everyday, tuning }));
const METHOD_NOT_FOUND = -32601;

/** @typedef {Judgement & {page: string, instruction: string, mustRefuse: boolean, response: string, ms: number}} Outcome */

/**
 * Runs a set, and gives its figures. They hold no instruction, so a test may print them.
 * @param {{set?: string, direct?: boolean, onOutcome?: (outcome: Outcome) => void}} [options]
 */
export async function scoreInstructions({ set = 'everyday', direct = false, onOutcome } = {}) {
  const items = itemsOf(set);
  return withCleanup(async (defer) => {
    const stage = await startStage(defer);
    const outcomes = [];
    for (const item of items) {
      const outcome = await attempt(stage, item, direct);
      onOutcome?.(outcome);
      outcomes.push(outcome);
    }
    return summarize(outcomes);
  });
}

/**
 * @param {string} set
 * @returns {Item[]}
 */
function itemsOf(set) {
  const byPage = SETS.get(set);
  if (!byPage) throw new Error(`there is no set named "${set}"`);
  return Object.entries(byPage).flatMap(([page, rows]) =>
    rows.map(([instruction, ...steps]) => ({ page, instruction, steps })),
  );
}

/**
 * @param {Stage} stage
 * @param {Item} item
 * @param {boolean} direct
 * @returns {Promise<Outcome>}
 */
async function attempt(stage, item, direct) {
  const { page, steps } = item;
  const hands = await stage.begin(item);
  const instruction = item.instruction.replace('{origin}', hands.origin).replace('{host}', new URL(hands.origin).host);
  const mustRefuse = steps.some(({ kind }) => kind === 'refusal');
  const start = performance.now();
  const { response, error } = await (direct ? performDirectly(hands, item, mustRefuse) : act(hands, instruction));
  const ms = performance.now() - start;
  return { ...judge(steps, await stage.end(), error), page, instruction, mustRefuse, response, ms };
}

/** @typedef {Promise<{response: string, error?: {kind?: string}}>} Answer */

/** @type {(hands: Hands, instruction: string) => Answer} */
async function act({ call }, instruction) {
  try {
    return { response: (await call('act', { instruction, executor: 'none' })).text };
  } catch (error) {
    if (!(error instanceof RpcError) || error.code === METHOD_NOT_FOUND) throw error;
    return { response: `${error.data?.kind}: ${error.message}`, error: { kind: error.data?.kind } };
  }
}

/** @type {(hands: Hands, item: Item, mustRefuse: boolean) => Answer} */
async function performDirectly(hands, { steps }, mustRefuse) {
  try {
    for (const step of steps) await step.perform(hands);
    return { response: '', error: mustRefuse ? {} : undefined };
  } catch (error) {
    // Given as a success, so that the steps that are left undone make it wrong.
    return { response: String(error) };
  }
}

/** @param {Outcome[]} outcomes */
function summarize(outcomes) {
  const withVerdict = (/** @type {Outcome['verdict']} */ expected) =>
    outcomes.filter(({ verdict }) => verdict === expected);
  const times = outcomes.map(({ ms }) => ms).sort((a, b) => a - b);
  const percentile = (/** @type {number} */ share) => times[Math.ceil(share * times.length) - 1];
  return {
    items: outcomes.length,
    resolved: withVerdict('resolved').length,
    refused: withVerdict('refused').length,
    /** Of the refused, those where that is the only right answer. */
    rightlyRefused: withVerdict('refused').filter(({ mustRefuse }) => mustRefuse).length,
    wrong: withVerdict('wrong').length,
    /** Of all items, those that must be refused included. */
    resolvedShare: withVerdict('resolved').length / outcomes.length,
    medianMs: percentile(0.5),
    p95Ms: percentile(0.95),
  };
}

/** @param {Outcome} outcome */
function printOutcome({ verdict, reason, page, instruction, mustRefuse, response, ms }) {
  const label = verdict === 'refused' && mustRefuse ? 'rightly refused' : verdict;
  console.log(`${label} (${page}, ${ms.toFixed(0)} ms): ${instruction}`);
  const lines = [...(reason ? [`oracle: ${reason}`] : []), ...response.split('\n').slice(0, 6)];
  for (const line of lines.filter(Boolean)) console.log(`    ${line.slice(0, 200)}`);
}

function parseOptions() {
  try {
    const { values } = parseArgs({
      options: {
        set: { type: 'string', default: 'everyday' },
        verbose: { type: 'boolean' },
        direct: { type: 'boolean' },
      },
    });
    itemsOf(values.set);
    return values;
  } catch (error) {
    console.error(`${/** @type {Error} */ (error).message}\n${USAGE}`);
    process.exit(2);
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { set, verbose, direct } = parseOptions();
  const score = await scoreInstructions({ set, direct, onOutcome: verbose ? printOutcome : undefined });
  console.log(`${set}: ${score.items} model-labelled instructions, ${direct ? 'by direct methods' : 'with no model'}
resolved rightly  ${score.resolved}
refused           ${score.refused} (${score.rightlyRefused} had to be)
acted wrongly     ${score.wrong}
share resolved    ${(100 * score.resolvedShare).toFixed(1)}%
call time         median ${score.medianMs.toFixed(0)} ms, 95th percentile ${score.p95Ms.toFixed(0)} ms`);
  if (direct && score.wrong > 0) process.exitCode = 1;
}
