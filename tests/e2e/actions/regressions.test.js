// Runs the pages of tests/regressions through the CLI. Its README.md documents the format.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { parse } from 'smol-toml';
import { findElementId, startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site, call, js } = await startFixture();
const directory = new URL('../../regressions/', import.meta.url);
const files = readdirSync(directory).filter((name) => name.endsWith('.toml'));

for (const testCase of files.flatMap((name) => parse(readFileSync(new URL(name, directory), 'utf8')).case)) {
  test(testCase.name, async (t) => {
    t.after(() => call('session_close'));
    for (const [name, html] of Object.entries(testCase.pages ?? {})) site.page(html, `/${name}`);
    await call('navigate', { url: site.page(testCase.html) });
    const snapshot = await call('snapshot');
    const outputs = [snapshot.text];
    let last = { code: 0, elapsed: 0 };
    for (const [verb, subject, ...rest] of testCase.steps ?? []) {
      if (verb === 'js') await js(subject);
      else if (verb === 'open') await call('navigate', { url: `${site.url}/${subject}` });
      else {
        const started = performance.now();
        const id = findElementId(snapshot, subject);
        last = { id, ...(await tabd.cli(verb, String(id), ...rest)) };
        last.elapsed = performance.now() - started;
        outputs.push(last.stdout + last.stderr);
        if (last.code !== 0) break;
      }
    }
    const reply = outputs.at(-1);
    t.diagnostic(reply);
    const outcome = testCase.outcome ?? 'done';
    if (outcome !== 'either') assert.equal(last.code, outcome === 'done' ? 0 : 1, reply);
    if (last.code !== 0) {
      // Positive control: the error is about the element, not a usage error or a crash, and `log` records hits.
      assert.equal(last.code, 1, reply);
      assert.ok(reply.includes(`[${last.id}]`), reply);
      assert.deepEqual(await js(`hit('control'), log`), ['control'], reply);
    } else if (testCase.state && !(testCase.or_shows && reply.includes(testCase.or_shows)))
      assert.ok(await js(testCase.state), reply);
    if (testCase.shows) assert.ok(reply.includes(testCase.shows), reply);
    if (testCase.within_s) assert.ok(last.elapsed < testCase.within_s * 1000, `${last.elapsed} ms`);
    if (testCase.hides) {
      // Positive control: the page holds the text.
      assert.ok(
        await js(
          `[...document.querySelectorAll('input')].some((input) => input.value === ${JSON.stringify(testCase.hides)})`,
        ),
      );
      outputs.push(JSON.stringify(await call('snapshot')));
      assert.ok(!outputs.join('\n').includes(testCase.hides), outputs.join('\n'));
    }
  });
}
