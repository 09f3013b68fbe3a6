/** @import {Lines, Sample} from './types.js' */

const LOADED = 'Page.loadEventFired';
const TARGET_ID = /\b([0-9A-F]{4,})\b/;

/** @param {Sample} s */
const isOnFreshUrl = (s) => `location.search === "?visit=${s.word}"`;

/** @type {Lines} */
export const tabLines = {
  navigate: {
    tabd: (s) => ({ url: s.freshUrl, waitUntil: 'load', snapshot: false }),
    agent: (s) => `open ${s.freshUrl}`,
    playwright: (s) => ['navigate', { url: s.freshUrl }],
    devtools: (s) => ['navigate_page', { url: s.freshUrl }],
    floor: (s) => [['Page.navigate', { url: s.freshUrl }], LOADED],
    holds: isOnFreshUrl,
  },
  go_back: {
    tabd: {},
    agent: 'back',
    playwright: ['navigate_back'],
    devtools: ['navigate_page', { type: 'back' }],
    before: ['navigate'],
    holds: 'location.search === ""',
  },
  go_forward: {
    tabd: {},
    agent: 'forward',
    devtools: ['navigate_page', { type: 'forward' }],
    first: ['navigate'],
    before: ['go_back'],
    holds: 'location.search === "?visit=first"',
  },
  reload: {
    tabd: {},
    agent: 'reload',
    devtools: ['navigate_page', { type: 'reload' }],
    floor: [['Page.reload'], LOADED],
    arrange: 'window.isOld = true',
    holds: '!window.isOld',
  },
  wait_for_load: { tabd: {}, agent: 'wait --load load', holds: 'document.readyState === "complete"' },
  new_tab: {
    tabd: (s) => ({ url: s.freshUrl }),
    agent: (s) => `tab new ${s.freshUrl}`,
    playwright: (s) => ['tabs', { action: 'new', url: s.freshUrl }],
    devtools: (s) => ['new_page', { url: s.freshUrl }],
    holds: (s) => `${isOnFreshUrl(s)} && history.length < 3`,
    after: ['close_tab'],
  },
  open_urls: {
    tabd: (s) => ({ urls: [`${s.freshUrl}1`, `${s.freshUrl}2`] }),
    agent: (s) => ['batch', '--bail', `tab new ${s.freshUrl}1`, `tab new ${s.freshUrl}2`],
    alone: true,
    askedOf: 'list_tabs',
    shows: (s) => `${s.word}2`,
  },
  list_tabs: {
    tabd: {},
    agent: 'tab list',
    playwright: ['tabs', { action: 'list' }],
    devtools: ['list_pages'],
    floor: [['Target.getTargets']],
    shows: (s) => s.url,
  },
  current_tab: { tabd: {}, agent: 'get url', shows: (s) => s.url },
  // It goes to and fro between the first tab and a second.
  switch_tab: {
    tabd: (s) => ({ targetId: s.from(s.n % 2 ? 'new_tab' : 'current_tab', TARGET_ID) }),
    agent: (s) => `tab t${1 + (s.n % 2)}`,
    playwright: (s) => ['tabs', { action: 'select', index: s.n % 2 }],
    devtools: (s) => ['select_page', { pageId: 1 + (s.n % 2) }],
    alone: true,
    first: ['current_tab', 'new_tab'],
    holds: (s) => `location.search === "${s.n % 2 ? '?visit=first' : ''}"`,
  },
  close_tab: {
    tabd: {},
    agent: 'tab close',
    playwright: ['tabs', { action: 'close' }],
    devtools: (s) => ['close_page', { pageId: Number(s.from('new_tab', /(\d+): .*\[selected\]/)) }],
    before: ['new_tab'],
    askedOf: 'list_tabs',
    lacks: (s) => s.word,
  },
  page_info: {
    tabd: {},
    agent: 'get title',
    floor: [['Runtime.evaluate', { expression: 'document.title' }]],
    shows: 'Python 3',
  },
  handle_dialog: {
    tabd: (s) => ({ action: 'accept', promptText: s.word }),
    agent: (s) => `dialog accept ${s.word}`,
    playwright: (s) => ['handle_dialog', { accept: true, promptText: s.word }],
    devtools: (s) => ['handle_dialog', { action: 'accept', promptText: s.word }],
    floor: (s) => [['Page.handleJavaScriptDialog', { accept: true, promptText: s.word }]],
    arrange: 'setTimeout(() => (seen.answer = prompt("Name?")), 200)',
    pauseMs: 400,
    holds: (s) => `seen.answer === "${s.word}"`,
  },
};
