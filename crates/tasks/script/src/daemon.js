// The `daemon` global.

/** @type {(browser: Record<string, Function>) => object} */
export const createDaemonBinding = (browser) => ({
  /** @type {(method: string, params?: object) => Promise<unknown>} */
  cdp: async (method, params) => (await browser.cdp({ method, params })).result,
  /** @param {string} expression */
  evaluateJS: async (expression) => (await browser.executeJs({ expression })).value,
  getPageInfo: () => browser.pageInfo(),
  /** @type {(path: string, fullPage?: boolean) => Promise<string>} */
  captureScreenshot: async (path, fullPage) =>
    (await browser.screenshot({ path, fullPage, maxSide: fullPage ? 16000 : undefined })).path,
  listTabs: async () => (await browser.listTabs()).tabs,
  currentTab: () => browser.currentTab(),
  /** @param {string} [url] */
  newTab: async (url) => (await browser.newTab({ url })).targetId,
  /** @param {string} targetId */
  switchTab: (targetId) => browser.switchTab({ targetId }),
});
