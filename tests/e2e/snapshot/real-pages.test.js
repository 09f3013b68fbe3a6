// Snapshots of real applications, judged by Chrome's own accessibility tree.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startDjango, startJupyter, startPythonDocs, startRustDocs } from '../../fixtures/index.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const { call } = await startFixture();

const CONTROL_ROLES = new Set(
  `button link textbox searchbox combobox listbox option checkbox radio switch slider spinbutton tab menuitem
  menuitemcheckbox menuitemradio treeitem`.split(/\s+/),
);
/** Chrome's own roles, and those of publishing, under the ARIA role that they are a kind of. */
const ARIA_ROLE_OF = { DisclosureTriangle: 'button', 'doc-noteref': 'link', 'doc-backlink': 'link' };
const DEFAULT_LIMIT = 60;

const label = (role, name) => `${role} ${JSON.stringify(name.replace(/\s+/g, ' ').trim().slice(0, 500))}`;

async function controlsByChrome() {
  const { nodes } = (await call('cdp', { method: 'Accessibility.getFullAXTree' })).result;
  await call('cdp', { method: 'Accessibility.disable' });
  return nodes
    .filter((node) => !node.ignored)
    .map(({ role, name }) => [ARIA_ROLE_OF[role?.value] ?? role?.value, name?.value ?? ''])
    .filter(([role]) => CONTROL_ROLES.has(role))
    .map(([role, name]) => label(role, name));
}

/** Each of ours accounts for one of Chrome's. */
function missing(expected, actual) {
  const left = new Map();
  for (const each of actual) left.set(each, (left.get(each) ?? 0) + 1);
  return expected.filter((each) => left.set(each, (left.get(each) ?? 0) - 1).get(each) < 0);
}

/** Checks the default snapshot of the current page, and gives what Chrome lists and what `all` misses. */
async function inspect(t, page) {
  const [brief, all] = [await call('snapshot'), await call('snapshot', { all: true })];
  const bytes = Buffer.byteLength(brief.text);
  assert.ok(bytes < 6000, `${page}: ${bytes} bytes`);

  const isInReach = (element) => element.visualCues.isClickable && element.inViewport && !element.isOccluded;
  const inReach = all.elements.filter(isInReach);
  const shown = new Set(brief.elements.map(({ id }) => id));
  const leftOut = inReach.filter(({ id }) => !shown.has(id)).map(({ role, text }) => label(role, text));
  if (inReach.length <= DEFAULT_LIMIT) assert.deepEqual(leftOut, [], page);
  else assert.ok(brief.elements.filter(isInReach).length >= DEFAULT_LIMIT - 2, `${page}:\n${brief.text}`);

  const expected = await controlsByChrome();
  const misses = missing(
    expected,
    all.elements.map(({ role, text }) => label(role, text)),
  );
  t.diagnostic(`${page}: ${bytes} bytes; ${expected.length - misses.length} of ${expected.length} controls agree`);
  if (misses.length > 0) t.diagnostic(`  missed: ${[...new Set(misses)].slice(0, 12).join(', ')}`);
  return { total: expected.length, misses };
}

function assertAgreement(t, pages) {
  const total = pages.reduce((sum, page) => sum + page.total, 0);
  const misses = pages.flatMap((page) => page.misses);
  const agreement = 100 * (1 - misses.length / total);
  t.diagnostic(`agreement: ${agreement.toFixed(2)}% of ${total}`);
  assert.ok(agreement >= 99, `${agreement}%; missed ${misses.slice(0, 30).join(', ')}`);
}

async function inspectPaths(t, origin, paths) {
  const pages = [];
  for (const path of paths) {
    await call('navigate', { url: origin + path });
    pages.push(await inspect(t, path));
  }
  return pages;
}

async function started(t, start) {
  const server = await start();
  t.after(async () => {
    await call('session_close');
    await server.stop();
  });
  return server;
}

test('the Rust docs', async (t) => {
  const { url } = await started(t, startRustDocs);
  const paths = ['/std/vec/struct.Vec.html', '/std/index.html', '/book/ch03-02-data-types.html'];
  const pages = await inspectPaths(t, url, paths);
  await call('scroll', { deltaY: 3000 });
  assertAgreement(t, [...pages, await inspect(t, 'the same, scrolled')]);
});

test('the Python docs', async (t) => {
  const { url } = await started(t, startPythonDocs);
  const pages = await inspectPaths(t, url, ['/index.html', '/library/functions.html', '/library/json.html']);
  await call('scroll', { deltaY: 3000 });
  assertAgreement(t, [...pages, await inspect(t, 'the same, scrolled')]);
});

test('Django admin', async (t) => {
  const { url, username, password } = await started(t, startDjango);
  const login = await inspectPaths(t, url, ['/admin/login/']);
  await call('fill', { element: 'Username', text: username });
  await call('fill', { element: 'Password', text: password, submit: true });
  const paths = ['/', '/auth/user/', '/auth/user/add/', '/auth/user/2/change/', '/auth/group/add/'];
  assertAgreement(t, [...login, ...(await inspectPaths(t, `${url}/admin`, paths))]);
});

test('JupyterLab', async (t) => {
  const { labUrl } = await started(t, startJupyter);
  await call('navigate', { url: labUrl });
  await call('wait_for', { element: '.jp-LauncherCard', timeoutMs: 60_000 });
  await call('wait_for', { predicate: 'not_exists', args: ['#jupyterlab-splash'] });
  const pages = [await inspect(t, 'the launcher')];
  await call('click', { element: "css='.jp-LauncherCard' nth=0" });
  await call('wait_for', { predicate: 'has_text', args: ['| Idle'] });
  pages.push(await inspect(t, 'a notebook'));
  await call('click', { element: "role=menuitem text='File'" });
  pages.push(await inspect(t, 'the File menu'));
  assertAgreement(t, pages);
});
