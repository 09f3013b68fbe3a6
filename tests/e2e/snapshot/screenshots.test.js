// Pictures of the viewport, the page, an element or a region.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, test } from 'node:test';
import { writeTestFile } from '../../fixtures/support/files.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const { tabd, site, call, open, js, assertFails } = await startFixture();
writeTestFile(tabd.home, 'config.toml', '[secrets.KEY]\ncommand = "echo HHH-key-0123456789"');
afterEach(() => call('session_close'));

const RED = [255, 0, 0];
const LABEL_COLOUR = [214, 0, 111];
const square = (left, top) =>
  `<div id=square onclick="hit('square')" style="position:absolute;left:${left}px;top:${top}px;width:40px;height:30px;background:red"></div>`;

const setScale = (deviceScaleFactor) =>
  call('cdp', {
    method: 'Emulation.setDeviceMetricsOverride',
    params: { width: 1280, height: 800, deviceScaleFactor, mobile: false },
  });

/** From the PNG's header, not from what the answer claims. */
function sizeOf({ data }) {
  const bytes = Buffer.from(data, 'base64');
  return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
}

/** The box around all pixels of a colour, or null. The page decodes the image. */
const boxOfColour = ({ data }, colour) =>
  js(`const image = await createImageBitmap(await (await fetch('data:image/png;base64,${data}')).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
    const [expected] = new Uint32Array(Uint8Array.of(${colour}, 255).buffer);
    const [first, last] = [pixels.indexOf(expected), pixels.lastIndexOf(expected)];
    const [x, y] = [first % image.width, Math.floor(first / image.width)];
    return first < 0 ? null : { x, y, width: (last % image.width) - x + 1, height: Math.floor(last / image.width) - y + 1 };`);

for (const scale of [1, 2]) {
  test(`at device scale ${scale}, a point read from the image can be clicked`, async () => {
    await open(`<body style="height:3000px">${square(700, 1500)}`);
    await setScale(scale);
    await js('scrollTo(0, 1000)');
    const image = await call('screenshot');
    assert.deepEqual(sizeOf(image), [1280, 800]);
    const rect = await boxOfColour(image, RED);
    assert.deepEqual(rect, { x: 700, y: 500, width: 40, height: 30 });
    await call('click', { rect });
    assert.deepEqual(await js('[log, devicePixelRatio]'), [['square'], scale]);
  });

  test(`at device scale ${scale}, an element or a region is taken alone`, async () => {
    await open(`<body style="height:5000px">${square(100, 2500)}`);
    await setScale(scale);
    const image = await call('screenshot', { element: '#square' });
    assert.deepEqual(sizeOf(image), [40, 30]);
    assert.deepEqual(await boxOfColour(image, RED), { x: 0, y: 0, width: 40, height: 30 });
    await js('scrollTo(0, 2400)');
    const region = await call('screenshot', { region: { x: 90, y: 80, width: 200, height: 100 } });
    assert.deepEqual(sizeOf(region), [200, 100]);
    assert.deepEqual(await boxOfColour(region, RED), { x: 10, y: 20, width: 40, height: 30 });
  });
}

test('the cap holds for the final image, and the answer states the scale', async () => {
  await open(square(0, 0));
  await setScale(2);
  const image = await call('screenshot', { maxSide: 800 });
  assert.deepEqual([...sizeOf(image), image.scale], [800, 500, 0.625]);
  assert.match(image.text, /0\.625/);
});

test('a tall page is tiled, and says so', async () => {
  await open(`<body style="margin:0;height:20000px">${square(10, 18_100)}`);
  await setScale(2);
  const first = await call('screenshot', { fullPage: true });
  assert.deepEqual([sizeOf(first)[1], first.cut], [2000, 18_000]);
  assert.match(first.text, /tile 1 of 10/);
  assert.equal((await boxOfColour(await call('screenshot', { fullPage: true, tile: 10 }), RED)).y, 100);
  await assertFails('invalid_params', 'screenshot', { fullPage: true, tile: 11 });
});

test('a wide page is shrunk to 2,000 px', async () => {
  await open('<body style="margin:0;width:5000px;height:900px">Wide');
  assert.equal(sizeOf(await call('screenshot', { fullPage: true }))[0], 2000);
});

test('an element in a cross-process frame is taken where it lies', async () => {
  site.page(square(20, 20), '/framed');
  await open('<iframe src="{other}/framed" style="margin:1500px 0 0 200px"></iframe>');
  const image = await call('screenshot', { element: '#square' });
  assert.deepEqual(await boxOfColour(image, RED), { x: 0, y: 0, width: 40, height: 30 });
});

test('ids are drawn on the image, and leave no trace on the page', async () => {
  await open('<button style="position:absolute;left:300px;top:200px;width:80px;height:30px">Go</button>');
  const before = await js('document.documentElement.outerHTML');
  const { x, y } = await boxOfColour(await call('screenshot', { annotate: true }), LABEL_COLOUR);
  assert.ok(Math.abs(x - 300) <= 3 && y < 195 && y > 180, `${x}, ${y}`);
  assert.equal(await boxOfColour(await call('screenshot'), LABEL_COLOUR), null);
  assert.equal(await js('document.documentElement.outerHTML'), before);
});

test('a snapshot can carry a picture, and the command line saves one by its extension', async () => {
  const { viewport } = await open(square(0, 0));
  assert.deepEqual(sizeOf((await call('snapshot', { screenshot: true })).screenshot), [
    viewport.width,
    viewport.height,
  ]);
  const path = join(tabd.home, 'page.jpg');
  assert.equal((await tabd.cli('screenshot', path)).code, 0);
  assert.equal((await readFile(path)).readUInt16BE(0), 0xffd8);
});

test('a tab in the background is taken without stalling', async () => {
  const { targetId } = await open(square(0, 0));
  await call('new_tab');
  assert.ok(await boxOfColour(await call('screenshot', { targetId, timeoutMs: 5000 }), RED));
});

test('a field that shows a secret is greyed out, only in the picture', async () => {
  const field = (name, rest = '') => `<input aria-label=${name} style="color:red;font:bold 60px monospace" ${rest}>`;
  site.page(field('Password', `type=password oninput="type = 'text'"`), '/login');
  await open(`${field('Key')}<iframe width=900 src="${site.other}/login"></iframe>`);
  await call('fill', { element: 'Key', text: 'HHH' });
  assert.ok(await boxOfColour(await call('screenshot'), RED), 'other text shows');
  await call('fill', { element: 'Key', text: '${secret.KEY}' });
  await call('fill', { element: 'Password', text: 'HHH-revealed' });
  assert.equal(await boxOfColour(await call('screenshot'), RED), null);
  assert.equal(await js(`getComputedStyle(document.querySelector('input')).color`), 'rgb(255, 0, 0)');
});
