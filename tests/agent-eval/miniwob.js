// Scores a model on MiniWoB++ through `browser_run_agent`. Progress goes to stderr, and the table to stdout.
/** @import {Call} from './instructions/types.js' */
/** @import {Episode} from './miniwob/episode.js' */
import { startMiniwob, startTabd } from '../fixtures/index.js';
import { startLlama } from '../fixtures/llama.js';
import { withCleanup } from './cleanup.js';
import { playEpisode } from './miniwob/episode.js';
import { parseOptions, USAGE } from './miniwob/options.js';
import { renderTable } from './miniwob/table.js';

/**
 * @param {ReturnType<typeof parseOptions>} options
 * @param {(stop: () => Promise<void>) => void} defer
 */
async function score({ model, llama, tasks, seeds, planning, timeoutMs }, defer) {
  const miniwob = await startMiniwob();
  defer(miniwob.stop);
  for (const task of tasks) {
    const { ok } = await fetch(miniwob.taskUrl(task), { method: 'HEAD' });
    if (!ok) throw new Error(`MiniWoB++ has no task named "${task}"`);
  }
  const server = llama ? await startLlama(llama) : undefined;
  if (server) defer(server.stop);
  const tabd = await startTabd();
  defer(tabd.stop);

  /** @type {Map<string, Episode[]>} */
  const episodesByTask = new Map();
  const run = { model: server?.model ?? model, planning, timeoutMs };
  for (const task of tasks) {
    /** @type {Episode[]} */
    const episodes = [];
    episodesByTask.set(task, episodes);
    for (let seed = 0; seed < seeds; seed++) {
      // A session of its own leaves the next episode no tab, dialog or history, and keeps the model on this site.
      const session = `${task}-${seed}`;
      /** @type {Call} */
      const call = (method, params) => tabd.call(`browser_${method}`, { ...params, session });
      await call('session_new', { allow: [new URL(miniwob.url).host] });
      const episode = await playEpisode(call, { url: miniwob.taskUrl(task), seed, ...run });
      await call('session_close');
      episodes.push(episode);
      const { isWon, ending, seconds, goal } = episode;
      console.error(`${task} ${seed}: ${isWon ? 'won' : 'lost'} (${ending}, ${seconds.toFixed(1)} s): ${goal}`);
    }
  }
  const conditions = `${planning} planning, seeds 0 to ${seeds - 1}, at most ${timeoutMs / 1000} s an episode`;
  console.log(`MiniWoB++ with ${server?.name ?? model}: ${conditions}\n\n${renderTable(episodesByTask)}`);
}

function optionsOrExit() {
  try {
    return parseOptions(process.argv.slice(2));
  } catch (error) {
    console.error(`${/** @type {Error} */ (error).message}\n${USAGE}`);
    process.exit(2);
  }
}

const options = optionsOrExit();
await withCleanup((defer) => score(options, defer)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
