// Masking hides secrets in what leaves the daemon, and alters no other data.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { createEndpoint } from '../../fixtures/support/endpoints.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site } = await startFixture();

const MASK = '•••';
const ORDER_ID = 'INV-2031-0009876543';
const LOGIN_PAGE = '<label>Password <input type=password oninput="echo.textContent = value"></label><p id=echo></p>';

async function connectIsolated(t, secrets = {}) {
  const env = Object.fromEntries(Object.entries(secrets).map(([name, value]) => [`TABD_SECRET_${name}`, value]));
  const client = await connectAs(t, tabd, { env });
  await client.call('session_new', { isolated: true });
  return client;
}

const readText = async (client) => (await client.call('read', { format: 'text' })).content;

test('a cookie value is masked in its header, and unchanged as page data', async (t) => {
  const client = await connectIsolated(t);
  await client.open(site.page((_, response) => response.setHeader('set-cookie', `invoice=${ORDER_ID}`).end('Set')));
  const page = createEndpoint(site, `<h1>${ORDER_ID}</h1><a href="/view?invoice=${ORDER_ID}">View</a>`);
  const opened = await client.open(page.url);
  assert.ok(opened.text.includes(ORDER_ID), opened.text);
  assert.equal(opened.masked, undefined);
  assert.ok((await readText(client)).includes(ORDER_ID));
  assert.equal(await client.js('document.links[0].search'), `?invoice=${ORDER_ID}`);

  const { requests } = await client.call('network', { url: page.path });
  const detail = await client.call('request', { id: requests[0].id });
  assert.equal(page.listRequests()[0].headers.cookie, `invoice=${ORDER_ID}`);
  assert.ok(JSON.stringify(detail.requestHeaders).includes(MASK));
  assert.ok(!JSON.stringify(detail.requestHeaders).includes(ORDER_ID));
  assert.ok(detail.responseBody.includes(`<h1>${ORDER_ID}</h1>`), detail.responseBody);
  assert.equal(detail.masked, true);
});

test('a bearer token is masked in its header, and unchanged as page data', async (t) => {
  const client = await connectIsolated(t);
  const endpoint = createEndpoint(site);
  await client.open(site.page('<p>Tenant northwind-trading-2031</p>'));
  await client.js(`fetch('${endpoint.path}', { headers: { authorization: 'Bearer northwind-trading-2031' } })`);
  const { requests } = await client.call('network', { url: endpoint.path });
  const headers = JSON.stringify((await client.call('request', { id: requests[0].id })).requestHeaders);
  assert.ok(headers.includes(MASK) && !headers.includes('northwind'), headers);
  assert.match(await readText(client), /Tenant northwind-trading-2031/);
});

test('a combobox with autocomplete="new-password" is not a password field', async (t) => {
  const client = await connectIsolated(t);
  const field = '<input role=combobox type=search aria-label=City autocomplete=new-password';
  await client.open(site.page(`${field} oninput="city.textContent = value"><p id=city></p>${LOGIN_PAGE}`));
  await client.call('fill', { element: 'City', text: 'Frankfurt am Main' });
  await client.call('fill', { element: 'Password', text: 'walnut-Harbor-58' });
  assert.deepEqual(await client.js('[city.textContent, echo.textContent]'), ['Frankfurt am Main', MASK]);
});

test('a typed password is masked only in its own browser context, and the response says so', async (t) => {
  const [owner, other] = [await connectIsolated(t), await connectIsolated(t)];
  const url = site.page('<p>Ask the administrator</p>');
  await owner.open(site.page(LOGIN_PAGE));
  await owner.call('fill', { element: 'Password', text: 'administrator' });
  const [masked, unmasked] = [await owner.open(url), await other.open(url)];
  assert.deepEqual([masked.masked, unmasked.masked], [true, undefined]);
  assert.match(masked.text, /Ask the •••[^]*masked|masked[^]*Ask the •••/);
  assert.match(unmasked.text, /Ask the administrator/);
  const error = await owner.js('throw Error(document.body.innerText)').catch((failure) => failure);
  assert.match(error.message, /Ask the •••/);
  assert.equal(error.data.masked, true);
});

test('synthetic events neither add a value to the masked set nor evict one', async (t) => {
  const client = await connectIsolated(t);
  await client.open(site.page(`${LOGIN_PAGE}<input id=decoy type=password><p>Balance: $1,250.00</p>`));
  await client.call('fill', { element: 'Password', text: 'pebble-Canyon-31' });
  await client.js(`for (const value of [...Array(1100).keys().map((n) => 'generated-value-' + n), 'Balance: $1,250.00']) {
    decoy.value = value;
    for (const type of ['input', 'change']) decoy.dispatchEvent(new Event(type, { bubbles: true }));
  }`);
  await client.call('snapshot');
  const text = await readText(client);
  assert.match(text, /Balance: \$1,250\.00/);
  assert.ok(text.includes(MASK) && !text.includes('pebble-Canyon-31'), text);
});

test('text that a page inserts with execCommand is not added to the masked set', async (t) => {
  const client = await connectIsolated(t);
  await client.open(site.page(`${LOGIN_PAGE}<input id=decoy type=password><p>Balance: $7,400.00</p>`));
  await client.js(`decoy.focus(); document.execCommand('insertText', false, 'Balance: $7,400.00'); decoy.blur()`);
  await client.call('fill', { element: 'Password', text: 'maple-Summit-64' });
  const text = await readText(client);
  assert.ok(text.includes(MASK), text);
  assert.match(text, /Balance: \$7,400\.00/);
});

test('values that pass between the steps of a script or a task are real', async (t) => {
  const client = await connectIsolated(t, { COUPON: 'coupon-Value-7731' });
  const directory = await createTempDirectory(t);
  const endpoint = createEndpoint(site, 'Received');
  const url = site.page(`${LOGIN_PAGE}<form action=${endpoint.path}><input id=copy name=copy></form>`);
  const script = `await browser.navigate({ url: '${url}' });
    await browser.fill({ element: 'Password', text: '\${secret.COUPON}' });
    const { value } = await browser.executeJs({ expression: 'echo.textContent' });
    await browser.fill({ element: '#copy', text: value, submit: true });
    return value;`;
  const scriptResult = await client.call('run_script', { path: writeTestFile(directory, 'copy.js', script) });
  const task = `version: 1
steps:
  - navigate: ${url}
  - fill: { element: Password, text: "\${secret.COUPON}" }
  - execute_js: echo.textContent
    output: copied
  - fill: { element: "#copy", text: "\${copied}", submit: true }
`;
  const taskResult = await client.call('run_task', { paths: [writeTestFile(directory, 'copy.task.yaml', task)] });
  const submitted = endpoint.listRequests().map((request) => new URL(request.url).searchParams.get('copy'));
  assert.deepEqual(submitted, ['coupon-Value-7731', 'coupon-Value-7731']);
  assert.deepEqual([scriptResult.value, scriptResult.masked], [MASK, true]);
  assert.deepEqual([taskResult.tasks[0].outputs.copied, taskResult.masked], [MASK, true]);
});

test('a recording stores neither a password nor the mask', async (t) => {
  const client = await connectIsolated(t);
  const path = join(await createTempDirectory(t), 'login.task.yaml');
  await client.call('record_start');
  const showButton = `<button onclick="note.textContent = 'Signed in with ' + echo.textContent">Sign in</button>`;
  await client.open(site.page(`${LOGIN_PAGE}${showButton}<p id=note role=status></p>`));
  await client.call('fill', { element: 'Password', text: 'cedar-Lagoon-92' });
  assert.match((await client.call('click', { element: 'Sign in' })).text, /Signed in with •••/);
  await client.call('record_stop', { path });
  const task = await readFile(path, 'utf8');
  assert.match(task, /\$\{secret\.PASSWORD\}/);
  assert.doesNotMatch(task, /•••|cedar-Lagoon-92/);
});

for (const secret of ['RedOtter', 'q7z']) {
  test(`a named secret of ${secret.length} characters is masked as a whole value under any key`, async (t) => {
    const client = await connectIsolated(t, { SHORT: secret });
    const harPath = join(await createTempDirectory(t), 'out.har');
    const endpoint = createEndpoint(site);
    await client.open(site.page('<input id=field aria-label=Field>'));
    const trace = await client.call('trace_start');
    await client.call('fill', { element: 'Field', text: '${secret.SHORT}' });
    const value = await client.js(`localStorage.colour = document.title = field.value; console.log(field.value);
      await fetch('${endpoint.path}?colour=' + field.value, { method: 'POST', body: JSON.stringify({ colour: field.value }) });
      return { colour: field.value, list: [field.value] }`);
    assert.deepEqual([value.colour, value.list], [MASK, [MASK]]);
    assert.ok(endpoint.listRequests()[0].url.endsWith(secret));

    const { requests } = await client.call('network', { url: endpoint.path });
    const outputs = { network: JSON.stringify(requests) };
    outputs.request = JSON.stringify(await client.call('request', { id: requests[0].id }));
    for (const method of ['console', 'snapshot', 'page_info', 'list_tabs'])
      outputs[method] = JSON.stringify(await client.call(method));
    await client.call('har', { path: harPath });
    await client.call('trace_stop');
    outputs.har = await readFile(harPath, 'utf8');
    outputs.trace = (await readFile(trace.path, 'utf8')).replaceAll(/[\w+/]{200,}/g, '');
    for (const [name, output] of Object.entries(outputs)) {
      assert.equal(output.match(new RegExp(`.{0,60}\\b${secret}\\b.{0,20}`))?.[0], undefined, name);
      assert.match(output, /•••|%E2%80%A2/, name);
    }
  });
}

test('screenshots, PDFs and traces do not depend on a secret that the page repeats', async (t) => {
  const client = await connectIsolated(t, { FIRST: 'amber-Falcon-11', SECOND: 'ivory-Badger-22' });
  const directory = await createTempDirectory(t);
  await client.open(
    site.page(`<h1 id=echo style="font: 30px monospace"></h1><input aria-label=Field
      style="opacity: 0.001; position: fixed; top: 300px" oninput="echo.textContent = value; blur()">`),
  );
  async function captureOutputs(text) {
    await client.call('fill', { element: 'Field', text });
    const trace = await client.call('trace_start');
    await client.js(`document.querySelector('input').value = ''`);
    await client.call('trace_stop');
    const entries = (await readFile(trace.path, 'utf8')).trim().split('\n');
    const path = join(directory, 'page.pdf');
    await client.call('pdf', { path });
    return {
      screenshot: (await client.call('screenshot', { element: '#echo' })).data,
      pdf: (await readFile(path, 'latin1')).replaceAll(/\(D:\d+[^)]*\)/g, ''),
      trace: JSON.stringify(entries.map((line) => JSON.parse(line).screenshot)),
    };
  }
  const secrets = [await captureOutputs('${secret.FIRST}'), await captureOutputs('${secret.SECOND}')];
  const controls = [await captureOutputs('plain-Walrus-33'), await captureOutputs('other-Toucan-44')];
  const compareOutputs = ([first, second]) => Object.keys(first).filter((name) => first[name] !== second[name]);
  assert.deepEqual(compareOutputs(controls), ['screenshot', 'pdf', 'trace']);
  assert.deepEqual(compareOutputs(secrets), []);
});
