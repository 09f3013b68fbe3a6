/** @import {Lines, Sample} from './types.js' */

/** @param {Sample} s */
const word = (s) => s.word;

/** @param {Sample} s */
const fetchWord = (s) => `fetch("/_static/pygments.css?${s.word}").then((response) => response.text())`;

/** @param {Sample} s */
const pattern = (s) => `**/${s.word}`;

/** @param {Sample} s */
const scheme = (s) => (s.n % 2 ? 'dark' : 'light');

const START_HAR = { agent: 'network har start' };

/** @type {Lines} */
export const debuggingLines = {
  console: {
    tabd: {},
    agent: 'console',
    playwright: ['console_messages', { level: 'info' }],
    devtools: ['list_console_messages'],
    arrange: (s) => `console.log("${s.word}")`,
    shows: word,
  },
  network: {
    tabd: { type: 'fetch' },
    agent: 'network requests --type fetch',
    playwright: ['network_requests', { static: false }],
    devtools: ['list_network_requests', { resourceTypes: ['fetch'] }],
    first: ['network'],
    arrange: fetchWord,
    shows: word,
  },
  request: {
    tabd: (s) => ({ id: Number(s.from('network', new RegExp(`${s.word} .*request (\\d+)`))) }),
    agent: (s) => `--json network request ${s.from('network', new RegExp(`\\[(\\S+)\\].*${s.word}`))}`,
    playwright: (s) => ['network_request', { index: Number(s.from('network', new RegExp(`(\\d+)\\. .*${s.word}`))) }],
    devtools: (s) => [
      'get_network_request',
      { reqid: Number(s.from('network', new RegExp(`reqid=(\\d+) .*${s.word}`))) },
    ],
    first: ['network'],
    arrange: fetchWord,
    before: ['network'],
    shows: 'text/css',
  },
  har: {
    tabd: (s) => ({ path: s.file('log.har') }),
    agent: (s) => ['network', 'har', 'stop', s.file('log.har')],
    first: [START_HAR],
    after: [START_HAR],
    arrange: fetchWord,
    alone: true,
    writes: ['log.har', word],
  },
  inspect: {
    tabd: { element: '#b-button' },
    agent: 'get styles #b-button',
    devtools: (s) => ['get_css_styles', { uid: s.ref('Bench button') }],
    shows: /display|color/,
  },
  vitals: { tabd: {}, agent: 'vitals', alone: true, shows: /TTFB\D+\d/i },
  compare_screenshot: {
    tabd: (s) => ({ baseline: s.file('view.png'), diffPath: s.file('diff.png') }),
    agent: (s) => ['diff', 'screenshot', '--baseline', s.file('view.png'), '--output', s.file('diff.png')],
    first: ['screenshot'],
    writes: ['diff.png', 'IEND'],
  },
  pdf: {
    tabd: (s) => ({ path: s.file('page.pdf') }),
    agent: (s) => ['pdf', s.file('page.pdf')],
    playwright: (s) => ['pdf_save', { filename: s.file('page.pdf') }],
    floor: [['Page.printToPDF', { printBackground: true }]],
    writes: ['page.pdf', '%%EOF'],
  },
  route: {
    tabd: (s) => ({ pattern: pattern(s), body: '1234' }),
    agent: (s) => `network route ${pattern(s)} --body 1234`,
    playwright: (s) => ['route', { pattern: pattern(s), body: '1234' }],
    holds: (s) => `fetch("/${s.word}").then(async (response) => (await response.text()) === "1234")`,
    after: ['unroute'],
  },
  list_routes: { tabd: {}, playwright: ['route_list'], before: ['route'], shows: word, after: ['unroute'] },
  unroute: {
    tabd: {},
    agent: 'network unroute',
    playwright: ['unroute'],
    before: ['route'],
    holds: (s) => `fetch("/${s.word}").then((response) => response.status === 404)`,
  },
  authenticate: {
    tabd: (s) => ({ username: s.word, password: 'open-sesame' }),
    agent: (s) => `set credentials ${s.word} open-sesame`,
    alone: true,
    holds: (s) => `fetch("/guarded/${s.word}/").then((response) => response.ok)`,
  },
  emulate: {
    tabd: (s) => ({ colorScheme: scheme(s) }),
    agent: (s) => `set media ${scheme(s)}`,
    playwright: (s) => ['emulate_media', { colorScheme: scheme(s) }],
    devtools: (s) => ['emulate', { colorScheme: scheme(s) }],
    floor: (s) => [['Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value: scheme(s) }] }]],
    alone: true,
    holds: (s) => `matchMedia("(prefers-color-scheme: ${scheme(s)})").matches`,
  },
  permissions: {
    tabd: (s) => ({ [s.n % 2 ? 'grant' : 'deny']: ['geolocation'] }),
    floor: (s) => [
      ['Browser.setPermission', { permission: { name: 'geolocation' }, setting: s.n % 2 ? 'granted' : 'denied' }],
    ],
    holds: (s) =>
      `navigator.permissions.query({ name: "geolocation" }).then(({ state }) => state === "${s.n % 2 ? 'granted' : 'denied'}")`,
  },
};
