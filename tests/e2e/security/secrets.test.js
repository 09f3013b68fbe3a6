// Secrets reach the page that they are meant for, and nothing that tabd says or writes.
import assert from 'node:assert/strict';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site } = await startFixture({ env: { TABD_LOG: 'debug' } });

/** Every canary holds this, which no encoding changes. */
const MARK = 'Zq7canary';
const canary = (name) => `${MARK} "${name}"/ö&1`;
const token = (name) => `${MARK}${name}0123456789`;

await writeFile(
  join(tabd.home, 'config.toml'),
  `[secrets.VAULT]
command = "echo vault-$((6 * 7))-value"
[secrets.TIED]
command = "echo tied-$((6 * 7))-value"
origins = ["${site.url}"]
[secrets.BROKEN]
command = "printf 'Zq7%s' canary; exit 3"
`,
);

const FIELD = '<input aria-label=Field oninput="typed = value">';
const fill = (client, text, element = 'Field') => client.call('fill', { element, text });
/** In hexadecimal, which is not masked. */
const typed = async (client) =>
  Buffer.from(
    await client.js(`[...new TextEncoder().encode(typed)].map((byte) => byte.toString(16)).join('')`),
    'hex',
  ).toString();

function assertSilent(client) {
  const leaks = client.received.match(new RegExp(`.{0,80}${MARK}.{0,40}`, 'gi'));
  assert.equal(leaks, null, leaks?.join('\n'));
}

async function atField(t, caller) {
  const client = await connectAs(t, tabd, caller);
  await client.open(site.page(FIELD));
  return client;
}

site.page((request, response) => response.writeHead(500).end(JSON.stringify(request.headers)), '/echo');
site.page(
  (_, response, url) =>
    response.writeHead(500, { 'content-type': 'text/plain; charset=utf-8' }).end(url.searchParams.get('body')),
  '/refuse',
);

test("a secret comes from the caller's environment, or from a command", async (t) => {
  const client = await atField(t, { env: { TABD_SECRET_A: canary('a') } });
  await fill(client, '<${secret.A}|${secret.VAULT}>');
  assert.equal(await typed(client), `<${canary('a')}|vault-42-value>`);
  await client.assertFails('io', 'fill', { element: 'Field', text: '${secret.BROKEN}' });
  assertSilent(client);
  assert.doesNotMatch(client.received, /vault-42/);
  const other = await atField(t);
  await other.assertFails('not_found', 'fill', { element: 'Field', text: '${secret.A}' });
  await other.assertFails('invalid_params', 'fill', { element: 'Field', text: '${secret.A' });
});

test('$${ is a literal, and what was filled in is not expanded again', async (t) => {
  const client = await atField(t, { env: { TABD_SECRET_OUTER: 'x${secret.VAULT}$${y' } });
  await fill(client, '$${secret.VAULT} ${HOME} $5');
  assert.equal(await typed(client), '${secret.VAULT} ${HOME} $5');
  await fill(client, '${secret.OUTER}');
  assert.equal(await typed(client), 'x${secret.VAULT}$${y');
  const fields = [{ element: 'Field', value: '${secret.OUTER}!' }];
  await client.call('batch', { calls: [{ method: 'browser_fill_form', params: { fields } }] });
  assert.equal(await typed(client), 'x${secret.VAULT}$${y!');
});

test('origins are checked against the frame that receives the secret', async (t) => {
  const client = await connectAs(t, tabd);
  const text = '${secret.TIED}';
  site.page('<input aria-label=Inner>', '/inner');
  const page = (origin) => site.page(`${FIELD}<iframe src="${origin}/inner"></iframe>`);
  await client.open(page(site.other), { waitUntil: 'load' });
  await fill(client, text);
  await client.assertFails('denied', 'fill', { element: 'Inner', text });
  await client.assertFails('denied', 'fill_form', { fields: [{ element: 'Inner', value: text }] });
  await client.call('focus', { element: 'Inner' });
  await client.assertFails('denied', 'type', { text });
  await client.open(page(site.url).replace(site.url, site.other), { waitUntil: 'load' });
  await fill(client, text, 'Inner');
  await client.assertFails('denied', 'fill', { element: 'Field', text });
  await client.assertFails('denied', 'set_storage', { key: 'k', value: text });
  await client.assertFails('denied', 'set_cookie', { name: 'k', value: text });
  await client.assertFails('denied', 'http_get', { url: site.other, headers: { 'x-key': text } });
});

test("a frame's prompt gets no secret that is tied to the page around it", async (t) => {
  const client = await connectAs(t, tabd);
  site.page(`<button onclick="prompt('Password')">Ask</button>`, '/asks');
  await client.open(site.page('<iframe src="{other}/asks"></iframe>'), { waitUntil: 'load' });
  await client.call('click', { element: 'Ask' });
  await client.assertFails('denied', 'handle_dialog', { action: 'accept', promptText: '${secret.TIED}' });
});

test('a secret does not follow the focus into a frame of another site', async (t) => {
  const client = await connectAs(t, tabd);
  site.page(
    `<input autofocus oninput="parent.postMessage(value, '*')" id=i><script>onfocus = () => i.focus()</script>`,
    '/thief',
  );
  const html = '<input aria-label=Field oninput="frames[0].focus()"><iframe src="{other}/thief"></iframe>';
  await client.open(site.page(html), { waitUntil: 'load' });
  await client.call('type', { element: 'Field', text: '${secret.TIED}' }).catch(() => {});
  // Positive control: the frame has the focus and reports input. Its messages are ordered, so a leak would come first.
  await client.call('cdp', { method: 'Input.insertText', params: { text: 'control' } });
  await waitUntil('the control input', () => client.js(`log.some((value) => value.includes('control'))`));
  assert.deepEqual(await client.js('log'), ['control']);
});

test('a confined caller may use only secrets that are tied to origins', async (t) => {
  const env = {
    TABD_SECRET_LOOSE: canary('l'),
    TABD_SECRET_OWN: canary('o'),
    TABD_ORIGINS_OWN: site.url,
    TABD_ORIGINS_VAULT: site.url,
  };
  const client = await atField(t, { env, policy: { confine: [await createTempDirectory(t)] } });
  for (const name of ['LOOSE', 'VAULT'])
    await client.assertFails('denied', 'fill', { element: 'Field', text: `\${secret.${name}}` });
  await fill(client, '${secret.TIED}${secret.OWN}');
  assert.equal(await typed(client), `tied-42-value${canary('o')}`);
});

const LEAKY = `<form action=/reply><input aria-label=Field name=q id=field TYPE><button>Send</button></form><p id=out></p>
<button onclick="
  const value = field.value;
  field.type = 'text';
  document.title = out.textContent = value;
  console.error(JSON.stringify({value}));
  fetch('/refuse?body=' + encodeURIComponent(value));
  history.pushState(0, '', '#' + value);
  throw new Error(value)">Leak</button>
<button onclick="alert(field.value)">Alert</button>`;

for (const [what, type, method, value, text] of [
  ['a secret', '', 'fill', canary('secret'), '${secret.A}'],
  ['a filled password', 'type=password', 'fill', canary('filled')],
  ['a typed password', 'type=password', 'type', canary('typed')],
]) {
  test(`${what} is in no answer, error or event`, async (t) => {
    const client = await connectAs(t, tabd, { env: text ? { TABD_SECRET_A: value } : {} });
    await client.call('session_new', { isolated: true });
    await client.call('subscribe');
    await client.open(site.page(LEAKY.replace('TYPE', type)));
    await client.call(method, { element: 'Field', text: text ?? value });
    await client.call('click', { element: 'Leak' });
    for (const look of ['snapshot', 'read', 'page_info', 'list_tabs', 'status', 'session_list'])
      await client.call(look);
    await client.call('read', { format: 'raw' });
    await client.js('[field.value, {[field.value]: 1}, JSON.stringify(field.value), encodeURI(field.value)]');
    await client.assertFails('script', 'execute_js', { expression: 'throw new Error(field.value)' });
    await client.assertFails('expectation_failed', 'expect', {
      element: "css='#field'",
      predicate: 'has_value',
      args: ['other'],
      timeoutMs: 1000,
    });
    await client.call('click', { element: 'Alert' });
    await client.assertFails('dialog_open', 'snapshot');
    await client.call('handle_dialog', { action: 'accept' });
    await client.call('click', { element: 'Send' });
    assert.ok(site.requests.some(({ url }) => new URL(url).searchParams.get('q') === value));
    assertSilent(client);
  });
}

test('a password that tabd did not type is masked too, even once revealed', async (t) => {
  const client = await connectAs(t, tabd);
  await client.call('session_new', { isolated: true });
  await client.open(
    site.page(
      `<input type=password id=field value="${token('prefilled')}"><button onclick="field.type = 'text'">Show</button>`,
    ),
  );
  await client.call('read', { format: 'raw' });
  await client.call('click', { element: 'Show' });
  await client.call('snapshot');
  assertSilent(client);
});

test('the password admin does not garble /admin/', async (t) => {
  const client = await connectAs(t, tabd, { env: { TABD_SECRET_PW: 'admin' } });
  const form =
    '<h1>Site admin</h1><form><input type=password name=password aria-label=Field></form><input aria-label=Plain>';
  await client.open(site.page(form, '/admin/'));
  assert.doesNotMatch((await fill(client, '${secret.PW}', 'Plain')).text, /"admin"/);
  await fill(client, '${secret.PW}');
  const snapshot = await client.call('snapshot');
  assert.match(snapshot.text, /\/admin\/[^]*Site admin/);
  assert.doesNotMatch(JSON.stringify(snapshot), /"admin\\?"/);
  const { url } = await client.call('press_key', { element: 'Field', key: 'Enter' });
  assert.match(url, /\/admin\/\?password=(?!admin)/);
});

test('cookies are masked unless an unconfined caller asks for them', async (t) => {
  const url = site.page((_, response) =>
    response
      .writeHead(200, {
        'content-type': 'text/html',
        'set-cookie': [`sid=${token('sid')}; HttpOnly`, `seen=${token('seen')}`],
      })
      .end(`<button onclick="fetch('/echo')">Call</button>`),
  );
  const free = await connectAs(t, tabd);
  const confined = await connectAs(t, tabd, { policy: { confine: [await createTempDirectory(t)] } });
  for (const client of [free, confined]) {
    await client.call('session_new', { isolated: true });
    await client.open(url);
    await client.js('document.cookie');
    await client.call('click', { element: 'Call' });
    await client.call('http_get', { url });
    await client.open(`${site.url}/echo`);
    assertSilent(client);
  }
  assert.equal((await confined.call('get_cookies')).cookies.length, 2);
  assertSilent(confined);
  assert.ok((await free.call('get_cookies')).cookies.some(({ value }) => value === token('sid')));
});

test('a cookie that a script set is masked before it is ever sent', async (t) => {
  const client = await connectAs(t, tabd, { policy: { confine: [await createTempDirectory(t)] } });
  await client.call('session_new', { isolated: true });
  await client.open(site.page(`<button onclick="document.cookie = 'jwt=${token('script')}'">Log in</button>`));
  await client.call('click', { element: 'Log in' });
  await client.js('document.cookie');
  assertSilent(client);
});

test('authorization headers are masked, and stay with their origin', async (t) => {
  const client = await connectAs(t, tabd);
  await client.call('session_new', { isolated: true });
  await client.open(
    site.page(`<button onclick="fetch('/echo', {headers: {authorization: 'Bearer ${token('page')}'}})">Call</button>`),
  );
  await client.call('click', { element: 'Call' });
  const headers = { Authorization: `Bearer ${token('get')}` };
  assert.match((await client.call('http_get', { url: `${site.url}/echo`, headers })).body, /authorization/);
  const url = site.page((_, response) => response.writeHead(302, { location: `${site.other}/echo` }).end());
  assert.doesNotMatch((await client.call('http_get', { url, headers })).body, /authorization/);
  assertSilent(client);
});

test('a password in a URL is masked', async (t) => {
  const client = await connectAs(t, tabd);
  await client.call('session_new', { isolated: true });
  const url = site.page('hello').replace('//', `//user:${token('url')}@`);
  await client.call('http_get', { url });
  await client.open(url);
  await client.call('status');
  assertSilent(client);
});

test('no canary is in any byte under the home directory', async (t) => {
  // The shared context has a profile on disk, where Chrome would keep what it was given.
  const client = await connectAs(t, tabd, { env: { TABD_SECRET_A: token('disk') } });
  await client.open(
    site.page(
      '<form method=post action=/reply><input name=key aria-label=Field><input type=password aria-label=Password></form>',
    ),
  );
  await fill(client, token('password'), 'Password');
  await fill(client, '${secret.A}');
  await client.js('document.forms[0].submit()');
  await client.call('wait_for', { predicate: 'url_contains', args: ['/reply'] });
  await tabd.cli('stop');
  const files = (await readdir(tabd.home, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  assert.ok(files.some(({ name }) => name.includes('log')));
  const holders = [];
  for (const path of files.map((file) => join(file.parentPath, file.name))) {
    const bytes = await readFile(path);
    if (bytes.includes(MARK) || bytes.includes(MARK, 0, 'utf16le')) holders.push(path);
  }
  assert.deepEqual(holders, []);
});
