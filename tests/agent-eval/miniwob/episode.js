/** @import {Call} from '../instructions/types.js' */
import { RpcError } from '../../fixtures/index.js';

/**
 * @typedef {object} Episode
 * @property {string} goal
 * @property {boolean} isWon The page gave its full reward.
 * @property {boolean} isClaimed The run said that it succeeded.
 * @property {string} ending
 * @property {{modelCalls: number, tokens: number}} [usage] Unknown if the call ended in an error.
 * @property {number} seconds
 */

/** No later episode would fare better after these. */
const FATAL_KINDS = [undefined, 'model', 'invalid_params', 'browser_gone', 'daemon_gone'];

/** @type {(seed: number) => string} */
const startScript = (seed) => `
  core.EPISODE_MAX_TIME = 2 ** 31 - 1; // the longest that a timer can wait
  Math.seedrandom('${seed}');
  core.startEpisodeReal();
  // A click on the cover that follows an episode would start another, and wipe the reward.
  core.startEpisodeReal = () => {};
  window.isScoredEpisode = true;
  core.getUtterance()`;

// A page that was loaded again holds another episode.
const IS_WON = 'window.isScoredEpisode === true && WOB_RAW_REWARD_GLOBAL === 1';

/**
 * Gives the agent one episode's utterance, and nothing else: no criteria, and no word of the reward.
 * @param {Call} call
 * @param {{url: string, seed: number, model?: string, planning?: string, timeoutMs: number}} options
 * @returns {Promise<Episode>}
 */
export async function playEpisode(call, { url, seed, ...runOptions }) {
  const { targetId } = await call('navigate', { url, snapshot: false });
  const js = async (/** @type {string} */ expression) => (await call('execute_js', { expression, targetId })).value;
  const goal = await js(startScript(seed));
  const start = performance.now();
  const run = await runAgent(call, { goal, quiet: true, ...runOptions });
  const seconds = (performance.now() - start) / 1000;
  return { goal, ...run, seconds, isWon: await js(IS_WON) };
}

/**
 * @param {Call} call
 * @param {object} params
 */
async function runAgent(call, params) {
  try {
    const { success, ending, modelCalls, tokensUsed } = await call('run_agent', params);
    return { isClaimed: success, ending, usage: { modelCalls, tokens: tokensUsed.total } };
  } catch (error) {
    if (!(error instanceof RpcError) || FATAL_KINDS.includes(error.data?.kind)) throw error;
    return { isClaimed: false, ending: `error: ${error.data.kind}` };
  }
}
