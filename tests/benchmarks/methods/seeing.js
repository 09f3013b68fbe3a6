/** @import {Lines, Sample} from './types.js' */

/** @param {Sample} s */
const word = (s) => s.word;

/** @param {string} expression @returns {[string, object][]} */
export const evaluation = (expression) => [['Runtime.evaluate', { expression, returnByValue: true }]];

const NOTE = 'el("note").textContent';

/** @param {Sample} s */
const renameOther = (s) => `el("other").textContent = "Bench ${s.word}"`;

/** @type {Lines} */
export const seeingLines = {
  snapshot: {
    tabd: {},
    agent: 'snapshot --interactive',
    playwright: ['snapshot'],
    devtools: ['take_snapshot'],
    arrange: renameOther,
    shows: word,
  },
  query: {
    tabd: (s) => ({ query: `text~${s.word}` }),
    playwright: (s) => ['find', { text: s.word }],
    arrange: renameOther,
    shows: (s) => `Bench ${s.word}`,
  },
  find: {
    tabd: (s) => ({ query: `role=button text~${s.word}` }),
    agent: (s) => `find role button text --name ${s.word}`,
    playwright: (s) => ['find', { text: s.word }],
    arrange: renameOther,
    shows: (s) => `Bench ${s.word}`,
  },
  // These two fail unless the new text is there.
  wait_for: {
    tabd: (s) => ({ element: `text~${s.word}` }),
    agent: (s) => `wait --text ${s.word}`,
    playwright: (s) => ['wait_for', { text: s.word }],
    devtools: (s) => ['wait_for', { text: [s.word] }],
    shows: word,
  },
  expect: {
    tabd: (s) => ({ element: `role=button text='Bench ${s.word}'` }),
    playwright: (s) => ['verify_element_visible', { role: 'button', accessibleName: `Bench ${s.word}` }],
    arrange: renameOther,
    shows: word,
  },
  holds: {
    tabd: { predicates: [{ predicate: 'visible', args: ['#b-button'] }] },
    agent: 'is visible #b-button',
    shows: /^true/,
  },
  read: {
    tabd: { limit: 0 },
    agent: 'read',
    arrange: (s) => `document.querySelector("[role=main] p").append(" ${s.word}")`,
    shows: word,
  },
  screenshot: {
    tabd: (s) => ({ path: s.file('view.png') }),
    agent: (s) => ['screenshot', s.file('view.png')],
    playwright: (s) => ['take_screenshot', { filename: s.file('view.png'), scale: 'css' }],
    devtools: (s) => ['take_screenshot', { filePath: s.file('view.png') }],
    floor: [['Page.captureScreenshot', { optimizeForSpeed: true }]],
    writes: ['view.png', 'IEND'],
  },
  execute_js: {
    tabd: { expression: NOTE },
    agent: ['eval', NOTE],
    playwright: ['evaluate', { function: `() => ${NOTE}` }],
    devtools: ['evaluate_script', { function: `() => ${NOTE}`, waitForStableDom: false }],
    floor: evaluation(NOTE),
    shows: word,
  },
  http_get: { tabd: (s) => ({ url: s.freshUrl }), agent: (s) => `read ${s.freshUrl}`, shows: 'Python' },
  cdp: {
    tabd: { method: 'Page.getFrameTree' },
    floor: [['Page.getFrameTree']],
    notThrough: ['tabd-mcp'],
    shows: (s) => s.url,
  },
  find_barrier: {
    tabd: {},
    arrange: 'el("city").type = "password"',
    shows: /password/,
  },
};
