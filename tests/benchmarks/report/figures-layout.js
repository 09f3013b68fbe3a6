import { participants } from '../tools/index.js';
import { renderOutcome, renderRatio, renderVerdict, valueOf } from './table.js';

const OTHERS = ['agent-browser', 'playwright-mcp', 'chrome-devtools-mcp', 'bare-cdp'];

/** @type {import('../types.js').Layout} */
export const figuresLayout = {
  header: ['', 'unit', 'tabd', ...OTHERS, 'best other ÷ tabd', 'target', 'result'],
  alignment: ['---', '---', '--:', ...OTHERS.map(() => '--:'), '--:', '---', '---'],
  cells({ row, outcomes }) {
    const [tabd, ...others] = participants(row);
    const ours = valueOf(outcomes.get(tabd));
    const measuredOf = (/** @type {string[]} */ tools) => tools.flatMap((tool) => valueOf(outcomes.get(tool)) ?? []);
    const bestOf = (/** @type {string[]} */ tools) =>
      measuredOf(tools)
        .sort((a, b) => a - b)
        .at(0);
    const bestOther = bestOf(others);

    let verdict = outcomes.get(tabd) instanceof Error ? '**failed**' : '';
    if (ours !== undefined && row.target) {
      const rivals = row.target.against ? [row.target.against] : others;
      const needsRivals = row.target.isMet(ours, undefined) === undefined;
      const isPartial = needsRivals && measuredOf(rivals).length < rivals.length;
      verdict = renderVerdict(row.target.isMet(ours, bestOf(rivals)), isPartial);
    }

    return [
      row.name,
      row.unit,
      ...[tabd, ...OTHERS].map((tool) => renderOutcome(outcomes.get(tool))),
      renderRatio(ours === undefined || bestOther === undefined ? undefined : bestOther / ours),
      row.target?.text ?? '',
      verdict,
    ];
  },
};
