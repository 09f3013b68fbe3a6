import { parseArgs } from 'node:util';
import { LLAMA_SIZES } from '../../fixtures/llama.js';
import { DEFAULT_TASKS } from './tasks.js';

export const USAGE = `usage: node tests/agent-eval/miniwob.js [--model MODEL | --llama ${LLAMA_SIZES.join('|')}] [--tasks a,b] [--seeds N]
                            [--planning upfront|stepwise] [--timeout SECONDS]
  --model     such as NAME@http://127.0.0.1:8080/v1 (default: TABD_MODEL)
  --llama     serve SmolLM2 of this size with llama.cpp, and score it
  --tasks     default: ${DEFAULT_TASKS.join(', ')}
  --seeds     episodes of each task, seeded from 0 (default 3)
  --planning  default: upfront
  --timeout   for each episode (default 120)
TABD_BIN names the tabd to score.`;

/**
 * Throws on wrong usage.
 * @param {string[]} args
 */
export function parseOptions(args) {
  const { values } = parseArgs({
    args,
    options: {
      model: { type: 'string' },
      llama: { type: 'string' },
      tasks: { type: 'string' },
      seeds: { type: 'string', default: '3' },
      planning: { type: 'string', default: 'upfront' },
      timeout: { type: 'string', default: '120' },
    },
  });
  const { llama, planning } = values;
  const model = values.model ?? process.env.TABD_MODEL;
  if (llama && values.model) throw new Error('give --model or --llama, not both');
  if (!llama && !model) throw new Error('no model to score: set TABD_MODEL, or give --model or --llama');
  if (llama) requireOneOf('llama', llama, LLAMA_SIZES);
  requireOneOf('planning', planning, ['upfront', 'stepwise']);
  return {
    model,
    llama,
    planning,
    tasks: values.tasks ? [...new Set(values.tasks.split(','))] : DEFAULT_TASKS,
    seeds: positiveInteger('seeds', values.seeds),
    timeoutMs: 1000 * positiveInteger('timeout', values.timeout),
  };
}

/** @type {(option: string, value: string, choices: string[]) => void} */
function requireOneOf(option, value, choices) {
  if (!choices.includes(value)) throw new Error(`--${option} takes ${choices.join(' or ')}, not "${value}"`);
}

/** @type {(option: string, text: string) => number} */
function positiveInteger(option, text) {
  const value = Number(text);
  if (!Number.isInteger(value) || value < 1)
    throw new Error(`--${option} takes a positive whole number, not "${text}"`);
  return value;
}
