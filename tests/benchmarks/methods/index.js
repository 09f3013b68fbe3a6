import { tools } from '../tools/index.js';
import { actingLines } from './acting.js';
import { debuggingLines } from './debugging.js';
import { declaredMethods } from './declared.js';
import { measureLine, takesPart } from './measure.js';
import { seeingLines } from './seeing.js';
import { sessionLines } from './sessions.js';
import { tabLines } from './tabs.js';
import { taskLines } from './tasks.js';

/** @type {import('./types.js').Lines} */
const lines = { ...tabLines, ...seeingLines, ...actingLines, ...debuggingLines, ...taskLines, ...sessionLines };

export const UNTIMED = {
  wait: 'waits for a fixed time',
  run_agent: 'waits for a model',
  pick: 'waits for a person',
  handoff: 'waits for a person',
  stop: 'ends the daemon',
};

export function mustCoverEveryMethod() {
  const covered = [...Object.keys(lines), ...Object.keys(UNTIMED)];
  const missing = declaredMethods.filter((method) => !covered.includes(method));
  if (missing.length > 0)
    throw new Error(`tests/benchmarks/methods has neither a line nor a reason for: ${missing.join(', ')}`);
  const unknown = covered.filter((method) => !declaredMethods.includes(method));
  if (unknown.length > 0) throw new Error(`tests/benchmarks/methods names what is not a method: ${unknown.join(', ')}`);
  const unchecked = Object.entries(lines).find(
    ([, line]) => !(line.shows ?? line.lacks ?? line.holds ?? line.writes ?? line.pending),
  );
  if (unchecked) throw new Error(`the line of ${unchecked[0]} in tests/benchmarks/methods has no check`);
}

/**
 * @param {import('../pages.js').PageName} page
 * @returns {import('../types.js').Row[]}
 */
export function methodRows(page) {
  return declaredMethods
    .filter((method) => method in lines)
    .map((method) => ({
      name: `browser_${method}, ${page}`,
      unit: 'ms',
      isAlone: lines[method].alone,
      tools: tools.map(({ name }) => name).filter((tool) => takesPart(tool, lines[method])),
      measure: (trial) => measureLine(trial, lines, method, trial.urls[page]),
    }));
}
