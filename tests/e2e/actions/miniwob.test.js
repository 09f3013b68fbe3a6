// MiniWoB++ tasks, won by scripted policies that see and act only through tabd.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { startMiniwob } from '../../fixtures/index.js';
import { clicking } from './miniwob/clicking.js';
import { createPlayer } from './miniwob/player.js';
import { typing } from './miniwob/typing.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const SEEDS = 10;
const { call, js } = await startFixture();
const miniwob = await startMiniwob();
after(() => miniwob.stop());
const player = createPlayer(call);

const startEpisode = (seed) =>
  js(`core.EPISODE_MAX_TIME = 600000; Math.seedrandom('${seed}'); core.startEpisodeReal(); core.getUtterance()`);

for (const [task, policy] of Object.entries({ ...clicking, ...typing })) {
  test(task, async () => {
    await call('navigate', { url: miniwob.taskUrl(task), snapshot: false });
    for (let seed = 0; seed < SEEDS; seed++) {
      const goal = await startEpisode(seed);
      const quoted = [...goal.matchAll(/"([^"]*)"/g)].map(([, words]) => words);
      await policy(player, { goal, quoted }).catch(async (error) => {
        assert.fail(`seed ${seed}: ${goal}\n${error.stack}\n${await player.look()}`);
      });
      const reward = await js('WOB_RAW_REWARD_GLOBAL');
      if (reward !== 1) assert.fail(`seed ${seed} scored ${reward}: ${goal}\n${await player.look()}`);
    }
  });
}
