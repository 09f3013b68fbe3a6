/** @import {Call, Hands, Item, Testimony} from './types.js' */
import { startDjango, startMiniwob, startPythonDocs, startRustDocs, startTabd } from '../../fixtures/index.js';
import { digestOf } from './digest.js';
import { startFence } from './fence.js';
import { pages } from './pages.js';
import { installWitness } from './witness.js';

/** @typedef {Awaited<ReturnType<typeof startStage>>} Stage */

/**
 * Starts the sites and a private tabd that stays on this machine.
 * @param {(stop: () => Promise<void>) => void} defer Is handed what to stop at the end.
 */
export async function startStage(defer) {
  /** @type {<T extends {stop(): Promise<void>}>(fixture: T) => T} */
  const kept = (fixture) => (defer(fixture.stop), fixture);
  const tabd = kept(await startTabd());
  const django = kept(await startDjango());
  const origins = {
    django: django.url,
    // Another host name has other cookies.
    djangoLoggedOut: django.url.replace('127.0.0.1', 'localhost'),
    python: kept(await startPythonDocs()).url,
    rust: kept(await startRustDocs()).url,
    miniwob: kept(await startMiniwob()).url,
  };

  /** @type {Call} */
  const call = (method, params) => tabd.call(`browser_${method}`, params);
  const js = async (/** @type {string} */ expression) => (await call('execute_js', { expression })).value;
  const visit = (/** @type {string} */ url) => call('navigate', { url, snapshot: false, waitUntil: 'load' });
  const visibleMatches = (/** @type {string} */ selector) => `witness.visibleMatchesOf(${JSON.stringify(selector)})`;

  const fence = kept(await startFence(Object.values(origins)));
  await call('session_new', { session: 'default', isolated: true, proxy: fence.url });
  const { targetId } = await visit(`${django.url}/admin/`);
  await call('fill', { element: '#id_username', text: django.username });
  await call('fill', { element: '#id_password', text: django.password, submit: true });
  await call('cdp', {
    method: 'Page.addScriptToEvaluateOnNewDocument',
    params: { source: `(${installWitness})(${digestOf})` },
  });

  let marks = 0;
  return {
    /**
     * Opens an item's page afresh, and starts to watch it.
     * @param {Item} item
     * @returns {Promise<Hands>}
     */
    async begin({ page, steps }) {
      const { site, path, from, setUp } = pages[page];
      const origin = origins[site];
      if (from) await visit(origin + from);
      await visit(origin + path);
      await setUp?.(call);
      const selectors = [...new Set(steps.flatMap((step) => step.selectors))];
      await js(`witness.begin(${JSON.stringify(selectors)}, ${steps.filter(({ kind }) => kind === 'arrive').length})`);
      return {
        call,
        origin,
        countOf: (selector) => js(`${visibleMatches(selector)}.length`),
        async queryFor(selector) {
          const mark = `data-mark-${++marks}`;
          await js(`${visibleMatches(selector)}[0].setAttribute('${mark}', '')`);
          return `[${mark}]`;
        },
      };
    },

    /** @returns {Promise<Testimony | null>} Null if the tab or the site is another by now. */
    async end() {
      const testimony = await js("origin === 'null' ? null : (window.witness?.end() ?? null)");
      if (!testimony) await call('switch_tab', { targetId });
      return testimony;
    },
  };
}
