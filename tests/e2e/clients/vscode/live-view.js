import assert from 'node:assert/strict';
import { expect } from './editor.js';
import {
  at,
  call,
  getScreenColour,
  editor,
  expectPoll,
  js,
  open,
  page,
  scenario,
  screen,
  site,
  watch,
  webview,
} from './fixture.js';

const address = webview.getByLabel('Address', { exact: true });
const button = (name) => webview.getByRole('button', { name, exact: true });
const painted = (colour) => `<title>${colour} page</title><body bgcolor=${colour}>`;

scenario("the tree opens any tab, and the live view follows the agent's without moving it", async () => {
  await editor.command('tabd: Focus on Sessions View');
  await watch(painted('red'));
  await call('new_tab', { url: site.page(painted('blue')) });
  await expectPoll(getScreenColour).toBe('blue');
  await call('session_new', { session: 'other', isolated: true });
  await open(painted('lime'), { session: 'other' });
  await expect(editor.row('')).toHaveText([
    /default.*this workspace/,
    /red page/,
    /blue page/,
    /other.*isolated/,
    /lime page/,
  ]);
  await expect(editor.status).toHaveText('tabd: 3 tabs');

  await editor.row('red page').click();
  await expectPoll(getScreenColour).toBe('red');
  assert.equal((await call('page_info')).title, 'blue page');
  await editor.row('red page').getByRole('button', { name: 'Close Tab' }).click();
  await expectPoll(getScreenColour).toBe('blue');
  await js('document.title = "Renamed"');
  await expect(editor.row('Renamed')).toBeVisible();
});

scenario('the mouse, the wheel, keys and a paste reach the page', async () => {
  await watch(`<body style="height: 3000px"><input id=name style="margin: 200px 0 0 700px"><input id=next>
    <p><button id=go style="margin-left: 1100px" ondblclick="hit('double')" oncontextmenu="hit('menu'); return false">Go</button>
    <p><input id=slider type=range value=0 style="width: 400px">`);
  await screen.click(await at('#name'));
  await page.keyboard.type('wrong');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('Ada L!');
  await page.keyboard.press('Backspace');
  await page.keyboard.insertText('ö😀');
  await page.keyboard.press('Tab');
  await page.evaluate(() => navigator.clipboard.writeText('pasted ${secret.A}'));
  await page.keyboard.press('ControlOrMeta+v');
  await expectPoll(() => js('[...document.querySelectorAll("#name, #next")].map((field) => field.value)')).toEqual([
    'Ada Lö😀',
    'pasted ${secret.A}',
  ]);

  await screen.dblclick(await at('#go'));
  await screen.click({ ...(await at('#go')), button: 'right' });
  await expectPoll(() => js('log')).toEqual(['double', 'menu']);

  await screen.hover(await at('#slider'));
  await page.mouse.down();
  await screen.hover(await at('#go'));
  await page.mouse.up();
  await expectPoll(() => js('slider.value')).toBe('100');

  await page.mouse.wheel(0, 300);
  await expectPoll(() => js('scrollY')).toBe(300);
});

scenario('each key press comes back as a picture', async (t) => {
  await watch(`<body bgcolor=red onkeydown="document.bgColor = event.key === 'b' ? 'blue' : 'red'">`);
  await screen.click();
  await screen.evaluate((image) => {
    let pressedAt;
    globalThis.delays = [];
    image.ownerDocument.addEventListener('keydown', () => (pressedAt = performance.now()), true);
    image.addEventListener('load', () => {
      if (pressedAt) globalThis.delays.push(performance.now() - pressedAt);
      pressedAt = undefined;
    });
  });
  for (const colour of Array(5).fill(['blue', 'red']).flat()) {
    await page.keyboard.press(colour[0]);
    await expectPoll(getScreenColour).toBe(colour);
  }
  const delays = (await screen.evaluate(() => globalThis.delays)).sort((a, b) => a - b);
  t.diagnostic(`from a key press to its picture in the webview: median ${Math.round(delays[delays.length >> 1])} ms`);
});

scenario('the live view comes back after the tab crashes, and after the window reloads', async () => {
  await watch(painted('blue'));
  await assert.rejects(call('cdp', { method: 'Page.crash' }), /crashed/);
  await expect(webview.locator('#notice')).toHaveText('The tab has crashed. Reload it.');
  await button('Reload').click();
  await expect(screen).toBeVisible();
  await Promise.all([page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
  await expect(screen).toBeVisible();
  await expectPoll(getScreenColour).toBe('blue');
});

scenario('the address bar goes there, back and forward, reloads, and says what failed', async () => {
  const { url: first } = await watch(painted('red'));
  const second = site.page(painted('blue'));
  await expect(address).toHaveValue(first);
  await address.fill(second);
  await address.press('Enter');
  await expectPoll(getScreenColour).toBe('blue');
  await button('Back').click();
  await expect(address).toHaveValue(first);
  await button('Forward').click();
  await expect(address).toHaveValue(second);
  site.page(painted('lime'), new URL(second).pathname);
  await button('Reload').click();
  await expectPoll(getScreenColour).toBe('green');
  await address.fill(site.page((request) => request.socket.destroy()));
  await address.press('Enter');
  await expect(webview.locator('#error')).toContainText('ERR_EMPTY_RESPONSE');
});

scenario("dialogs are answered in the live view, and it shows the agent's steps and the user's popup", async () => {
  await watch(`<button id=ask onclick="hit(prompt('Your name?', 'Bob'))">Ask</button>
    <button id=sure onclick="hit(confirm('Sure?'))">Delete</button>
    <button id=popup onclick="window.open('${site.page(painted('blue'))}')">Log in</button>`);
  const dialog = webview.getByRole('alertdialog');
  await screen.click(await at('#ask'));
  await expect(dialog).toContainText('Your name?');
  await expect(dialog.getByLabel('Answer')).toHaveValue('Bob');
  await dialog.getByLabel('Answer').fill('Ada');
  await button('OK').click();
  await expect(dialog).toBeHidden();
  await screen.click(await at('#sure'));
  await button('Cancel').click();
  await expect(dialog).toBeHidden();
  assert.deepEqual(await js('log'), ['Ada', false]);

  await call('click', { element: 'Delete' });
  await expect(dialog).toContainText('Sure?');
  await call('handle_dialog', { action: 'accept' });
  await expect(dialog).toBeHidden();
  await assert.rejects(call('click', { element: 'Missing', timeoutMs: 1000 }));
  const steps = webview.locator('#steps li');
  await expect(steps.filter({ hasText: /clicked .* "Delete"/ }).getByLabel('done')).toBeVisible();
  await expect(steps.last().getByLabel('failed')).toBeVisible();

  await screen.click(await at('#popup'));
  await expectPoll(getScreenColour).toBe('blue');
});

scenario('a hand-off is announced, answered in the live view, and resumed', async () => {
  await open('<input id=code>');
  const handoff = call('handoff', { reason: 'Enter the code from your phone' });
  await expect(editor.status).toHaveText('tabd: needs you');
  await editor.toast('Enter the code from your phone').getByRole('button', { name: 'Show Page' }).click();
  await expect(webview.locator('#handoff')).toContainText('Enter the code from your phone');
  await expect(screen).toBeVisible();
  await screen.click(await at('#code'));
  await page.keyboard.type('4711');
  await expectPoll(() => js('code.value')).toBe('4711');
  await button('Resume').click();
  assert.equal((await handoff).ended, 'resumed');
  await expect(webview.locator('#handoff')).toBeHidden();
  await expect(editor.status).toHaveText('tabd: 1 tab');
});

scenario('text from a page stays text', async () => {
  const marked = '<b id=made>b</b> [link](command:tabd.stopDaemon) $(bug)';
  // Where VS Code would read markup, a character of no width stands before each parenthesis.
  const asText = /<b id=made>b<\/b> \[link\]\W?\(command:tabd\.stopDaemon\) \$\W?\(bug\)/;
  const escaped = marked.replaceAll('<', '&lt;');
  await editor.command('tabd: Focus on Sessions View');
  await open(`<title>${escaped}</title><button onclick="alert(document.title)">${escaped}</button>`);
  const handoff = call('handoff', { reason: marked });
  const toast = editor.toast(asText);
  await expect(toast).toBeVisible();
  await expect(toast.locator('.notification-list-item-message :is(a, b, .codicon)')).toHaveCount(0);

  await expect(editor.row(asText).locator('b, .codicon-bug')).toHaveCount(0);
  const tooltip = page.locator('.monaco-hover .hover-contents', { hasText: asText });
  // A row that is redrawn under the mouse shows no tooltip.
  await expect(async () => {
    await editor.status.hover();
    await editor.row(asText).hover();
    await tooltip.waitFor({ timeout: 4000 });
  }).toPass();
  await expect(tooltip.locator('a, b, .codicon')).toHaveCount(0);

  await editor.row(asText).click();
  await expect(webview.locator('#handoff')).toContainText(marked);
  await editor.command('tabd: Resume After Hand-off');
  await handoff;
  await call('click', { element: 'role=button' });
  await expect(webview.locator('#dialog-message')).toHaveText(marked);
  await expect(webview.locator('#steps')).toContainText(marked);
  await expect(webview.locator('#made, a')).toHaveCount(0);

  const runsInjectedScript = await webview.locator('body').evaluate((body) => {
    body.append(Object.assign(body.ownerDocument.createElement('script'), { textContent: 'injected = true' }));
    return 'injected' in globalThis;
  });
  assert.equal(runsInjectedScript, false);
});
