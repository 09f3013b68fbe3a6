// Chrome's own prompt for remote debugging, on a real window.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { startTabd } from '../../fixtures/index.js';
import { captureOutput } from '../../fixtures/run.js';
import { stopProcess } from '../../fixtures/server-process.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs } from '../../fixtures/support/callers.js';
import { startSite } from '../../fixtures/support/site.js';
import { startUsersBrowser } from '../../fixtures/support/users-browser.js';

/** The prompt has a fixed width, but the height of its Allow button depends on the fonts. */
const ALLOW = { x: 661, heights: [305, 280, 330, 255, 355] };

test('the user declines and then allows, and tabd works behind their tab', async (t) => {
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1000x700x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const display = `:${await once(xvfb.stdout, 'data')}`.trim();
  const [browser, site] = await Promise.all([startUsersBrowser({ display }), startSite()]);
  const tabd = await startTabd({ env: browser.env });
  t.after(async () => {
    await tabd.stop();
    await browser.stop();
    await stopProcess(xvfb);
    site.stop();
  });
  const xdotool = (words) => captureOutput('xdotool', words.split(' '), { env: { DISPLAY: display } });

  /** Repeats a gesture until it has answered the prompt, which at first ignores input, and any that is too quick. */
  async function response(asking, gesture) {
    let [isAnswered, attempts] = [false, 0];
    const outcome = asking.finally(() => (isAnswered = true));
    const hasWorked = async () => isAnswered || void (await xdotool(`${gesture(attempts++)} sleep 0.6`));
    return (await Promise.all([outcome, waitUntil('the prompt is answered', hasWorked, 60_000)]))[0];
  }
  const decline = () => 'mousemove 500 200 key Escape';
  const allow = (attempt) =>
    `mousemove ${ALLOW.x} ${ALLOW.heights[Math.floor(attempt / 3) % ALLOW.heights.length]} click 1`;

  const client = await connectAs(t, tabd);
  assert.equal((await fetch(`http://127.0.0.1:${browser.port}/json/version`)).status, 404);
  assert.match(
    (await response(client.assertFails('browser_gone', 'connect', { endpoint: browser.port }), decline)).hint,
    /declined/,
  );
  const setup = await response(tabd.cli('setup'), allow);
  assert.equal(setup.code, 0, setup.stderr);

  assert.deepEqual(
    (await client.tabs()).map(({ url }) => url),
    ['about:blank'],
  );
  await client.open(
    site.page(`<title>Ours</title><input aria-label=Name id=who><button onclick="hit(who.value)">Save</button>`),
  );
  await client.call('fill', { element: 'Name', text: 'Ada' });
  await client.call('click', { element: 'Save' });
  assert.deepEqual(await client.js('log'), ['Ada']);
  assert.ok((await client.call('screenshot')).data.length > 100);
  assert.match(await xdotool('search --onlyvisible --name Chrom getwindowname'), /^about:blank/);

  const guarded = await connectAs(t, tabd, { policy: { allow: ['127.0.0.1'] } });
  await guarded.open(site.page('hello'));
  assert.equal(
    await guarded.js(`fetch('${site.other}', {mode: 'no-cors'}).then(() => 'reached', () => 'blocked')`),
    'blocked',
  );
  await guarded.call('screenshot');
});
