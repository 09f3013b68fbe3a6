import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { expect } from './editor.js';
import { at, call, editor, expectPoll, js, open, page, read, scenario, screen, webview, write } from './fixture.js';

const AWKWARD = `<button>Other</button> <button id=it onclick="hit('pressed')">It's "\${5}"</button>`;

async function pickByHand() {
  await expect(webview.locator('#picking')).toBeVisible();
  await expect(screen).toBeVisible();
  await screen.click(await at('#it'));
}

scenario('a picked query is inserted so that it finds the element, and the page gets no click', async () => {
  await open(AWKWARD);
  write('picked.lua', "find('')\n");
  await editor.open('picked.lua', 1, 7);
  await editor.command('tabd: Pick Element and Insert Query');
  await pickByHand();
  await expectPoll(() => read('picked.lua')).toMatch(/role=button/);
  const query = new Function('find', `return ${read('picked.lua')}`)(String);
  assert.equal((await call('find', { query })).element.text, `It's "\${5}"`);
  assert.deepEqual(await js('log'), []);

  const path = write('picked.task.yaml', 'version: 1\nsteps:\n  - click: \n');
  await editor.open('picked.task.yaml', 3, 12);
  await webview.getByRole('button', { name: 'Pick an element' }).click();
  await pickByHand();
  await expectPoll(() => parse(read('picked.task.yaml'))?.steps[0].click).toMatch(/role=button/);
  await call('run_task', { paths: [path], inSession: 'default' });
  assert.deepEqual(await js('log'), ['pressed']);
});

scenario("an agent's question is shown, and answered or refused in the live view", async () => {
  await open(AWKWARD);
  const picking = call('pick', { prompt: 'Which button do you mean?' });
  await editor.toast('Which button do you mean?').getByRole('button', { name: 'Show Page' }).click();
  await expect(webview.locator('#picking')).toContainText('Which button do you mean?');
  await pickByHand();
  assert.equal((await picking).element.text, `It's "\${5}"`);
  await expect(webview.locator('#picking')).toBeHidden();

  const refused = assert.rejects(call('pick'), /Escape/);
  await expect(webview.locator('#picking')).toBeVisible();
  await page.keyboard.press('Escape');
  await refused;
});

scenario('the query under the cursor is outlined in the page, and one that finds nothing says so', async () => {
  await open(`<body bgcolor=black><button style="all: unset; position: fixed; inset: 20%">It's here</button>`);
  write('marked.py', `click("role=button text='It\\\\'s here'")\nclick("Nowhere")\n`);
  await editor.open('marked.py', 2, 10);
  await editor.command('tabd: Highlight Query Under Cursor');
  await expect(editor.toast('nothing matches `Nowhere`')).toBeVisible();
  await expect(screen).toBeVisible();
  await editor.open('marked.py', 1, 12);
  // The outline lasts only a moment, so every frame is looked at.
  await screen.evaluate((image) => {
    image.addEventListener('load', () => {
      const canvas = new globalThis.OffscreenCanvas(image.naturalWidth, 1).getContext('2d');
      canvas.drawImage(image, 0, -Math.round(image.naturalHeight / 2));
      const { data } = canvas.getImageData(0, 0, image.naturalWidth, 1);
      if (data.some((value, index) => index % 4 === 0 && value - data[index + 1] > 80)) image.dataset.hadRed = '';
    });
  });
  await editor.command('tabd: Highlight Query Under Cursor');
  await expect(page.locator('.statusbar')).toContainText(/highlighted \[\d+\] button "It's here"/);
  await expect(screen).toHaveAttribute('data-had-red');
});
