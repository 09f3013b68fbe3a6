/** @import {Call} from './types.js' */

/**
 * @typedef {object} Page
 * @property {'django' | 'djangoLoggedOut' | 'python' | 'rust' | 'miniwob'} site
 * @property {string} path
 * @property {string} [from] The path that was open before it.
 * @property {(call: Call) => Promise<unknown>} [setUp]
 */

/** @type {(expression: string) => NonNullable<Page['setUp']>} */
const run = (expression) => (call) => call('execute_js', { expression });

/** @type {(task: string) => [string, Page]} */
const miniwobPage = (task) => [
  `miniwob/${task}`,
  {
    site: 'miniwob',
    path: `/miniwob/${task}.html`,
    setUp: run("core.EPISODE_MAX_TIME = 600000; Math.seedrandom('1'); core.startEpisodeReal()"),
  },
];

const MINIWOB_TASKS = `book-flight buy-ticket choose-list click-button click-checkboxes click-collapsible click-dialog-2
  click-menu click-option click-scroll-list click-tab-2 email-inbox enter-date enter-password form-sequence-2 login-user
  multi-layouts order-food phone-book search-engine social-media`.split(/\s+/);

/** @type {Record<string, Page>} */
export const pages = {
  'django/login': { site: 'djangoLoggedOut', path: '/admin/login/' },
  'django/home': { site: 'django', path: '/admin/' },
  'django/users': { site: 'django', path: '/admin/auth/user/' },
  'django/add-user': { site: 'django', path: '/admin/auth/user/add/' },
  'django/user03': { site: 'django', path: '/admin/auth/user/4/change/' },
  'django/delete-user03': { site: 'django', path: '/admin/auth/user/4/delete/', from: '/admin/auth/user/4/change/' },
  'django/groups': { site: 'django', path: '/admin/auth/group/' },
  'django/groups-from-home': { site: 'django', path: '/admin/auth/group/', from: '/admin/' },
  'django/add-group': { site: 'django', path: '/admin/auth/group/add/' },
  'django/password': { site: 'django', path: '/admin/password_change/' },
  'python/home': { site: 'python', path: '/index.html' },
  'python/json': { site: 'python', path: '/library/json.html' },
  'python/json-halfway': { site: 'python', path: '/library/json.html', setUp: run('scrollTo(0, 6000)') },
  'python/tutorial': { site: 'python', path: '/tutorial/index.html' },
  'python/index': { site: 'python', path: '/genindex.html' },
  'python/index-from-home': { site: 'python', path: '/genindex.html', from: '/index.html' },
  'python/home-back-from-index': {
    site: 'python',
    path: '/genindex.html',
    from: '/index.html',
    setUp: (call) => call('go_back'),
  },
  'rust/std': { site: 'rust', path: '/std/index.html' },
  'rust/ordering': { site: 'rust', path: '/std/cmp/enum.Ordering.html' },
  'rust/collections': { site: 'rust', path: '/std/collections/index.html' },
  'rust/book': { site: 'rust', path: '/book/ch03-02-data-types.html' },
  ...Object.fromEntries(MINIWOB_TASKS.map(miniwobPage)),
};
