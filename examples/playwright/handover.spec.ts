// A Playwright test that hands its own page to tabd, and then checks the outcome itself.
// With a model in TABD_MODEL: SHOP_URL="file://$PWD/examples/shop/index.html" npx playwright test handover
import { expect, test as base } from '@playwright/test';
import { Agent, Browser } from '@tabd/client';

// One port for each worker's Chromium.
const port = Number(process.env.DEBUGGING_PORT ?? 9333) + Number(process.env.TEST_PARALLEL_INDEX ?? 0);

const test = base.extend<{ tabd: Browser }>({
  launchOptions: ({ launchOptions }, use) =>
    use({ ...launchOptions, args: [...(launchOptions.args ?? []), `--remote-debugging-port=${port}`] }),

  async tabd({ page }, use) {
    const cdp = await page.context().newCDPSession(page);
    const { targetInfo } = await cdp.send('Target.getTargetInfo');
    const tabd = new Browser();
    await tabd.connect(port);
    await tabd.switchTab(targetInfo.targetId);
    await use(tabd);
    // The page and the browser stay Playwright's.
    await tabd.disconnect();
    await tabd.close();
  },
});

test('a customer orders a lamp', async ({ page, tabd }) => {
  await page.goto(process.env.SHOP_URL ?? 'http://localhost:8000/');
  await page.getByRole('link', { name: 'Desk lamp' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Desk lamp');

  await tabd.act('Click Add to cart, then click the Cart link');
  await expect(page.getByRole('rowheader', { name: 'Desk lamp' })).toBeVisible();

  const result = await new Agent(tabd).run('Check out as Ada, ada@example.com, in Germany', {
    category: 'form',
    success: [{ predicate: 'url_contains', args: ['#/thanks'] }],
  });
  expect(result.success, result.text).toBe(true);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Thank you, Ada!');
});
