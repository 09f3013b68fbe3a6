// From a symptom to a line of source: a Vite, React and TypeScript app, and maps that are hard to reach.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { projectRoot } from '../../fixtures/paths.js';
import { startVite } from '../../fixtures/vite.js';
import { connectAs } from '../../fixtures/support/callers.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { createDeferredEndpoint, redirectTo } from '../../fixtures/support/servers.js';

const { tabd, site } = await startFixture();
const APP = join(projectRoot, 'tests/fixtures/apps/orders');

/** Such as `/src/App.tsx:7:`, for the line that has this code. */
function findLocation(file, code) {
  const lines = readFileSync(join(APP, 'src', file), 'utf8').split('\n');
  return `/src/${file}:${lines.findIndex((line) => line.includes(code)) + 1}:`;
}

function assertHas({ text }, ...parts) {
  for (const part of parts) assert.ok(text.includes(part), `no ${part} in:\n${text}`);
}

for (const mode of ['development', 'build']) {
  describe(`a Vite app's ${mode}`, () => {
    let app;
    before(async () => (app = await startVite(APP, mode)));
    after(() => app.stop());

    async function opened(t) {
      const client = await connectAs(t, tabd);
      await client.open(app.url);
      await client.call('wait_for', { element: 'Add up' });
      return client;
    }

    test('a throwing handler is placed in the answer, and with its code and caller in the console', async (t) => {
      const { call } = await opened(t);
      const location = findLocation('orders.ts', 'reduce');
      assertHas(await call('click', { element: 'Add up' }), 'TypeError', location);
      const shown = await call('console', { level: 'error' });
      assertHas(shown, location, 'order.lines!.reduce', findLocation('App.tsx', 'totalOf(order)'));
      assert.doesNotMatch(shown.text, /react-dom/);
    });

    test('a failing request, its rejection and a warning are placed', async (t) => {
      const { call } = await opened(t);
      assertHas(await call('click', { element: 'Save' }), 'POST /api/orders 404', findLocation('orders.ts', 'throw'));
      const [{ id }] = (await call('network', { status: 'failed' })).requests;
      assertHas(await call('request', { id }), `made at ${findLocation('orders.ts', 'fetch(')}`);
      await call('click', { element: 'Check stock' });
      assertHas(
        await call('console', { level: 'warning' }),
        `low stock {id: 7}" at ${findLocation('App.tsx', 'warn')}`,
      );
    });

    test('an error while rendering is placed in its component', async (t) => {
      const { call } = await opened(t);
      assertHas(await call('click', { element: 'Receipt' }), findLocation('App.tsx', 'lines!.length'));
    });

    test("inspect places the app's own handler", async (t) => {
      const { call } = await opened(t);
      assertHas(await call('inspect', { element: 'Add up' }), findLocation('App.tsx', 'totalOf(order)'));
    });

    if (mode !== 'development') return;

    test('inspect places a rule in its style sheet', async (t) => {
      const { call } = await opened(t);
      assertHas(await call('inspect', { element: 'Add up' }), findLocation('orders.css', '.primary'));
    });

    test('places follow a hot update', async (t) => {
      const { call } = await opened(t);
      await call('click', { element: 'Add up' });
      const file = join(app.directory, 'src/App.tsx');
      writeFileSync(file, '\n'.repeat(100) + readFileSync(file, 'utf8').replace('Add up', 'Sum'));
      await call('wait_for', { element: "role=button text='Sum'" });
      assert.match((await call('click', { element: 'Receipt' })).text, /\/src\/App\.tsx:107:/);
    });
  });
}

/** Maps the whole first line to line 42 of `original.ts`. */
const MAP = JSON.stringify({ version: 3, sources: ['original.ts'], names: [], mappings: 'AAyCA' });
const MAPPED = /original\.ts:42:1/;
const serve = (body, headers) => site.page((_, response) => response.writeHead(200, headers).end(body));
const elsewhere = (url) => url.replace(site.url, site.other);

async function clickThrowing(t, { map, headers, head = '', options }) {
  const code = `document.querySelector('button').onclick = () => { throw new Error('boom') }`;
  const script = serve(map ? `${code}\n//# sourceMappingURL=${map}` : code, headers);
  const client = await connectAs(t, tabd);
  if (options) await client.call('session_new', options);
  await client.open(site.page(`${head}<button>Go</button><script src="${script}"></script>`));
  const { text } = await client.call('click', { element: 'Go' });
  return `${text}\n${(await client.call('console')).text}`;
}

test('a map may be inline, on another site, or named in a header', async (t) => {
  assert.match(await clickThrowing(t, { map: `data:application/json;base64,${btoa(MAP)}` }), MAPPED);
  assert.match(await clickThrowing(t, { map: elsewhere(serve(MAP)) }), MAPPED);
  assert.match(await clickThrowing(t, { headers: { sourcemap: serve(MAP) } }), MAPPED);
});

test('a map on a site that the policy forbids is not fetched', async (t) => {
  const forbidden = elsewhere(serve(MAP));
  for (const options of [{ allow: ['127.0.0.1'] }, { deny: ['localhost'] }])
    for (const map of [forbidden, redirectTo(site, forbidden)])
      assert.match(await clickThrowing(t, { map, options }), /boom" at \/page\d+:1:/);
  assert.ok(!site.requests.some(({ url }) => url === forbidden));
});

test('a broken or slow map leaves the served place', async (t) => {
  const held = createDeferredEndpoint(site);
  for (const map of [serve('not a map'), held.url]) assert.match(await clickThrowing(t, { map }), /at \/page\d+:1:/);
  held.release('');
});

test("looking for a map does not trip the page's content security policy", async (t) => {
  const head = `<meta http-equiv=Content-Security-Policy content="connect-src 'none'">`;
  const text = await clickThrowing(t, { map: serve(MAP), head });
  assert.match(text, /boom/);
  assert.doesNotMatch(text, /Content Security Policy/);
});
