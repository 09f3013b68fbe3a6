/** @import {Line, Lines, Sample} from './types.js' */
import { evaluation } from './seeing.js';

/** @param {Sample} s */
const word = (s) => s.word;

/** @type {Line['notThrough']} */
const NOT_CONFINED = ['tabd-mcp'];

/** What lasts only as long as a connection. @type {Line['notThrough']} */
const SOCKET_ONLY = ['tabd', 'tabd-mcp', 'tabd-script'];

/** @param {Sample} s */
const setCookie = (s) => `document.cookie = "bench=${s.word}; path=/"`;
/** @param {Sample} s */
const hasCookie = (s) => `document.cookie.includes("${s.word}")`;
/** @param {Sample} s */
const setItem = (s) => `localStorage.bench = "${s.word}"`;

/** Connecting to the same browser again might do nothing. @param {Sample} s */
const port = (s) => s.ports[s.n % 2];

/** @type {Lines} */
export const sessionLines = {
  screencast: { tabd: {}, notThrough: SOCKET_ONLY, alone: true, shows: /\d/ },
  resume: { tabd: {}, notThrough: NOT_CONFINED, pending: ['handoff', { reason: 'Log in' }] },
  session_new: {
    tabd: (s) => ({ session: s.word, isolated: true }),
    askedOf: 'session_list',
    shows: word,
    after: ['session_close'],
  },
  session_list: { tabd: {}, agent: 'session list', shows: /default|mcp/ },
  session_close: { tabd: (s) => ({ session: s.word }), before: ['session_new'], askedOf: 'session_list', lacks: word },
  connect: {
    tabd: (s) => ({ endpoint: port(s) }),
    agent: (s) => `connect ${port(s)}`,
    notThrough: NOT_CONFINED,
    alone: true,
    spareBrowsers: true,
    askedOf: 'status',
    shows: (s) => `:${port(s)}`,
    after: ['disconnect'],
  },
  reconnect: {
    tabd: {},
    notThrough: NOT_CONFINED,
    alone: true,
    arrange: 'window.isOld = true',
    holds: '!window.isOld',
  },
  disconnect: {
    tabd: {},
    notThrough: NOT_CONFINED,
    alone: true,
    spareBrowsers: true,
    before: ['connect'],
    askedOf: 'status',
    lacks: (s) => `:${port(s)}`,
  },
  subscribe: { tabd: {}, notThrough: SOCKET_ONLY, shows: /\d/, after: ['unsubscribe'] },
  unsubscribe: {
    tabd: (s) => ({ subscription: Number(s.from('subscribe', /(\d+)/)) }),
    notThrough: SOCKET_ONLY,
    before: ['subscribe'],
    shows: /unsubscribed|ended/,
  },
  get_cookies: {
    tabd: {},
    agent: 'cookies get',
    playwright: ['cookie_list'],
    floor: [['Network.getCookies']],
    arrange: (s) => `document.cookie = "${s.word}=1"`,
    shows: word,
    after: ['clear_cookies'],
  },
  set_cookie: {
    tabd: (s) => ({ name: 'bench', value: s.word }),
    agent: (s) => `cookies set bench ${s.word}`,
    playwright: (s) => ['cookie_set', { name: 'bench', value: s.word }],
    floor: (s) => [['Network.setCookie', { name: 'bench', value: s.word, url: s.url }]],
    holds: hasCookie,
  },
  clear_cookies: {
    tabd: {},
    agent: 'cookies clear',
    playwright: ['cookie_clear'],
    floor: [['Network.clearBrowserCookies']],
    arrange: setCookie,
    holds: 'document.cookie === ""',
  },
  get_storage: {
    tabd: {},
    agent: 'storage local',
    playwright: ['localstorage_list'],
    floor: evaluation('({ ...localStorage })'),
    arrange: setItem,
    shows: word,
  },
  set_storage: {
    tabd: (s) => ({ key: 'bench', value: s.word }),
    agent: (s) => `storage local set bench ${s.word}`,
    playwright: (s) => ['localstorage_set', { key: 'bench', value: s.word }],
    floor: (s) => evaluation(setItem(s)),
    holds: (s) => `localStorage.bench === "${s.word}"`,
  },
  clear_storage: {
    tabd: {},
    agent: 'storage local clear',
    playwright: ['localstorage_clear'],
    floor: evaluation('localStorage.clear()'),
    arrange: setItem,
    holds: 'localStorage.length === 0',
  },
  save_state: {
    tabd: (s) => ({ path: s.file('state.json') }),
    agent: (s) => ['state', 'save', s.file('state.json')],
    playwright: (s) => ['storage_state', { filename: s.file('state.json') }],
    notThrough: NOT_CONFINED,
    arrange: setCookie,
    writes: ['state.json', word],
  },
  load_state: {
    tabd: (s) => ({ path: s.file('login.json') }),
    agent: (s) => ['state', 'load', s.file('login.json')],
    playwright: (s) => ['set_storage_state', { filename: s.file('login.json') }],
    before: ['clear_cookies', 'clear_storage'],
    holds: 'document.cookie.includes("login=ada") && localStorage.login === "ada"',
  },
  status: { tabd: {}, agent: 'get cdp-url', shows: /pid|ws:/ },
  hello: { tabd: {}, notThrough: SOCKET_ONLY, shows: /\d+\.\d+/ },
  cancel: { tabd: (s) => ({ id: s.pendingId }), notThrough: SOCKET_ONLY, pending: ['wait', { seconds: 3600 }] },
};
