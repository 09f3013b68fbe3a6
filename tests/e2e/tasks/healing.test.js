// Tasks are recorded on a page that then changes. The page itself reports which element each run acted on.
import assert from 'node:assert/strict';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site, call } = await startFixture();

const button = (key, name, more = '') => `<button ${more} onclick="did('${key}')">${name}</button>`;
const link = (key, name, more = '') => `<a href="#" ${more} onclick="did('${key}'); return false">${name}</a>`;
const field = (key, name, more = '') => `<label>${name} <input ${more} oninput="did('${key}')"></label>`;
const row = (name, control) => `<tr><td>${name}<td>In stock<td>${control}</tr>`;
const lamp = row('Lamp', button('lamp', 'Delete'));
const PARTS = {
  save: button('save', 'Save', 'id=save class=primary'),
  login: link('login', 'Log in'),
  cart: button('cart', 'Add to cart', 'data-testid=add'),
  email: field('email', 'Email', 'name=email'),
  news: field('news', 'Newsletter', 'type=checkbox name=news'),
  sofa: lamp + row('Sofa', button('sofa', 'Delete')),
  ship: button('ship', 'Edit', 'id=edit-shipping'),
};
const STEPS = {
  save: ['click', { element: 'Save' }],
  login: ['click', { element: 'Log in' }],
  cart: ['click', { element: 'Add to cart' }],
  email: ['fill', { element: 'Email', text: 'a@example.com' }],
  news: ['check', { element: 'Newsletter' }],
  sofa: ['click', { element: 'role=row text~Sofa >> role=button' }],
  ship: ['click', { element: 'css=#edit-shipping' }],
};

// Every control shows the same message, so that an expectation cannot cover for a wrong choice.
const pageOf = ({ save, login, cart, email, news, sofa, ship }) => `<!doctype html><meta charset=utf-8>
  <script>function did(key) {
    const request = new XMLHttpRequest();
    request.open('GET', '/did?' + new URLSearchParams({ key, page: location.pathname }), false);
    request.send();
    message.textContent = 'That has been done';
  }</script>
  <nav>${login} ${link('help', 'Help')}</nav><p role=status id=message></p>
  <h2>Profile</h2>${field('name', 'Name')} ${email} ${news} ${save} ${button('cancel', 'Cancel')}
  <h2>Products</h2><table><tr><th>Name<th>Stock<th>Action</tr>${sofa}</table>${cart}
  <section><h2>Billing</h2>${button('bill', 'Edit', 'id=edit-billing')}</section>
  <section><h2>Shipping</h2>${ship}</section>`;

const HEALABLE = [
  ['save', button('save', 'Save', 'id=x91 class=css-1f')],
  ['save', `<div><span>${PARTS.save}</span></div>`],
  ['save', button('save', 'Save changes', 'id=save')],
  ['save', button('save', 'Save changes')],
  ['save', button('save', 'Save profile')],
  ['save', button('save', 'SAVE')],
  ['save', link('save', 'Save')],
  ['save', button('other', 'Save as draft') + button('save', 'Save now')],
  ['login', link('login', 'Sign in')],
  ['login', button('login', 'Login')],
  ['cart', button('cart', 'Add to cart', 'data-testid=add-product')],
  ['cart', button('cart', 'Add to basket')],
  ['email', field('email', 'Email address', 'name=email')],
  ['email', field('email', 'Your e-mail', 'name=f12')],
  ['email', field('other', 'Confirm email') + field('email', 'Contact', 'name=email')],
  ['news', field('news', 'Newsletter', 'type=checkbox role=switch')],
  ['news', field('news', 'Get the newsletter', 'type=checkbox name=news')],
  ['sofa', row('Sofa', button('sofa', 'Delete')) + lamp],
  ['sofa', lamp + row('Sofa', button('sofa', 'Remove'))],
  ['sofa', lamp + row('<b>Sofa</b>', `<div>${link('sofa', 'Delete')}</div>`)],
  ['sofa', row('Sofa bed', button('other', 'Delete')) + PARTS.sofa],
  ['sofa', row('Sofa', button('sofa', 'Delete'))],
  ['sofa', lamp + row('Sofa', button('sofa', 'Delete')).replace('In stock', 'Sold out')],
  ['ship', button('ship', 'Edit', 'id=change-address')],
  ['ship', link('ship', 'Edit', 'id=edit-shipping')],
];
const BROKEN = [
  ['save', ''],
  ['save', button('other', 'Delete', 'id=save class=primary')],
  ['save', button('other', 'Save and publish', 'id=save')],
  ['save', button('other', 'Save changes') + button('other', 'Save now')],
  ['login', link('other', 'Log out')],
  ['cart', button('other', 'Add to wishlist')],
  ['cart', button('other', 'Remove from cart', 'data-testid=add')],
  ['email', field('other', 'Confirm email')],
  ['news', field('other', 'No newsletter', 'type=checkbox name=news')],
  ['sofa', lamp],
  ['sofa', lamp + row('Sofa bed', button('other', 'Delete'))],
  ['sofa', lamp + row('Corner Sofa', button('other', 'Delete'))],
  ['sofa', lamp + row('Sofa', button('other', 'Archive'))],
  ['ship', ''],
];

const serve = (path, parts) =>
  site.page((_, response) => response.setHeader('content-type', 'text/html').end(pageOf({ ...PARTS, ...parts })), path);
function actedOn(path) {
  const reports = site.requests.map(({ url }) => new URL(url).searchParams);
  return [...new Set(reports.filter((each) => each.get('page') === path).map((each) => each.get('key')))];
}

const original = serve('/original');
const recorded = {};
for (const [key, step] of Object.entries(STEPS)) {
  const path = join(tabd.home, `${key}.task.yaml`);
  await call('record_start');
  await call('navigate', { url: original });
  await call(...step);
  await call('record_stop', { path });
  recorded[key] = await readFile(path, 'utf8');
}

async function writeTask(directory, name, key, html) {
  await mkdir(join(tabd.home, directory), { recursive: true });
  const path = join(tabd.home, directory, `${name}.task.yaml`);
  const text = recorded[key].replace(original, serve(`/${name}`, { [key]: html }));
  await writeFile(path, text.replace(/^name: .*/m, `name: ${name}`));
  return path;
}

test('after a page changes, a task acts on the same element or on none', async (t) => {
  const changes = [...HEALABLE, ...BROKEN].map(([key, html], index) => ({ key, html, name: `change${index}` }));
  for (const { name, key, html } of changes) await writeTask('changes', name, key, html);
  const { tasks } = await call('run_task', { paths: [join(tabd.home, 'changes')], jobs: 8 }).catch((error) => {
    assert.ok(error.data?.tasks, error.message);
    return error.data;
  });
  const outcomes = changes.map((change) => {
    const { ok, repairs, failure } = tasks.find(({ name }) => name === change.name);
    return { ...change, ok, repairs, reason: failure?.reason, acted: actedOn(`/${change.name}`) };
  });
  const [healable, broken] = [outcomes.slice(0, HEALABLE.length), outcomes.slice(HEALABLE.length)];
  const passed = healable.filter(({ ok, acted }) => ok && acted.length > 0);
  const wrong = outcomes.filter(({ key, acted }) => acted.some((each) => each !== key));
  const repaired = passed.filter(({ repairs }) => repairs?.length > 0);
  t.diagnostic(`${passed.length} of ${healable.length} healable passed, ${repaired.length} by a repair`);
  t.diagnostic(
    `${broken.filter(({ ok }) => !ok).length} of ${broken.length} broken failed; ${wrong.length} acted wrongly`,
  );
  for (const { html, reason } of healable.filter(({ ok }) => !ok)) t.diagnostic(`not healed: ${html}: ${reason}`);
  assert.deepEqual(wrong, []);
  assert.deepEqual(
    broken.filter(({ ok }) => ok),
    [],
  );
  assert.ok(passed.length >= 0.9 * healable.length);
});

test('--strict refuses a repair, and --update writes it back among the comments', async () => {
  const path = await writeTask('update', 'reworded', 'login', link('login', 'Sign in'));
  const commented = (await readFile(path, 'utf8')).replace(/^ {2}- click.*/m, '  # Above.\n$& # Beside.');
  await writeFile(path, commented);
  assert.equal((await tabd.cli('run', path, '--strict')).code, 1);
  assert.deepEqual(actedOn('/reworded'), []);
  assert.match((await tabd.cli('run', path, '--update')).stdout, /repaired line \d+.*written back/);
  assert.match(await readFile(path, 'utf8'), /# Above\.\n {2}- click: .*Sign in.* # Beside\./);
  assert.equal((await tabd.cli('run', path, '--strict')).code, 0);
});
