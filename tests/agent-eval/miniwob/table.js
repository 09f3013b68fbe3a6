/** @import {Episode} from './episode.js' */

/**
 * A Markdown table with a row for each task and one for all.
 * @param {Map<string, Episode[]>} episodesByTask
 */
export function renderTable(episodesByTask) {
  const all = [...episodesByTask.values()].flat();
  const lines = [
    ['Task', 'Success by reward', 'Claimed without reward', 'Model calls', 'Tokens', 'Seconds'],
    ['---', '--:', '--:', '--:', '--:', '--:'],
    ...[...episodesByTask].map(([task, episodes]) => [task, ...figures(episodes)]),
    ['**All**', ...figures(all)],
  ].map((cells) => `| ${cells.join(' | ')} |`);
  const uncounted = all.filter(({ usage }) => !usage).length;
  const caveat = uncounted > 0 ? ` Calls and tokens leave out the ${uncounted} that ended in an error.` : '';
  return [...lines, '', `Calls, tokens and seconds are means per episode.${caveat}`].join('\n');
}

/** @param {Episode[]} episodes */
function figures(episodes) {
  const won = episodes.filter(({ isWon }) => isWon).length;
  const usages = episodes.flatMap(({ usage }) => usage ?? []);
  const calls = usages.map(({ modelCalls }) => modelCalls);
  const tokens = usages.map((usage) => usage.tokens);
  const times = episodes.map(({ seconds }) => seconds);
  return [
    `${won}/${episodes.length} (${Math.round((100 * won) / episodes.length)}%)`,
    episodes.filter(({ isClaimed, isWon }) => isClaimed && !isWon).length,
    mean(calls, 1),
    mean(tokens, 0),
    mean(times, 1),
  ];
}

/** @type {(values: number[], decimals: number) => string} */
const mean = (values, decimals) =>
  values.length === 0 ? '' : (values.reduce((sum, value) => sum + value) / values.length).toFixed(decimals);
