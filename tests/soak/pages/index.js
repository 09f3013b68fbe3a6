// Acts on generated pages, and holds each answer against the page's own log.
import { readFileSync } from 'node:fs';
import { withDaemon } from '../daemon.js';
import { messageOf, Tally } from '../findings.js';
import { seedsOf } from '../options.js';
import { Random } from '../random.js';
import { withSite } from '../site.js';
import { chooseAction, faultOf, lastValue } from './actions.js';
import { generatePage } from './generate.js';

/** @typedef {import('./generate.js').Control} Control */

const PAGES = 250;
const ACTIONS_PER_PAGE = 40;
const SESSIONS = 3;
const REQUIRED_SHARE = 0.99;
const SHORT_TIMEOUT_MS = 150;
const DRAW_SCRIPT = readFileSync(new URL('draw.js', import.meta.url), 'utf8');
const PAGE = '<!doctype html><title>Soak</title><body><script type=module src=/draw.js></script>';

/** @param {Control} control */
const queryOf = ({ kind, name }) =>
  kind === 'row'
    ? `role=row text~'${name}' >> role=button`
    : `role=button|link|textbox|checkbox|combobox text='${name}'`;

/**
 * An id means what was last shown, so every element in an answer replaces what was known of its id.
 * @type {(shown: Map<number, any>, response: any) => void}
 */
function noteElements(shown, response) {
  if (typeof response !== 'object' || response === null) return;
  if (response.id && response.role) shown.set(response.id, response);
  for (const field of Object.values(response)) noteElements(shown, field);
}

/** @type {(shown: Map<number, any>, control: Control) => number | undefined} */
function findElementId(shown, { kind, name }) {
  const fits = (/** @type {any} */ { text, context }) =>
    kind === 'row' ? text === 'Remove' && context === name : text === name;
  return [...shown.values()].findLast(fits)?.id;
}

/**
 * Opens the page of a seed, and gives the story of each action on it.
 * @param {import('../client.js').Client} client
 * @param {string} siteUrl
 * @param {number} seed
 */
async function* actOnPage(client, siteUrl, seed) {
  const random = new Random(seed);
  const { page, controls } = generatePage(random);
  // Through the fragment, each frame gets its part of the description with no state on the server.
  const url = `${siteUrl}/?seed=${seed}#${encodeURIComponent(JSON.stringify(page))}`;
  await client.call('navigate', { url, waitUntil: 'load', snapshot: false });
  const shown = new Map();
  noteElements(shown, await client.call('snapshot', { all: true }));
  /** @type {Map<string, string | boolean | undefined>} */
  const held = new Map();
  for (let step = 1; step <= ACTIONS_PER_PAGE; step++) {
    const control = random.pick(controls);
    const action = chooseAction(random, control, held.get(control.name));
    const id = random.chance(0.5) ? findElementId(shown, control) : undefined;
    const prospect = id && control.isRecycled ? 'unknown' : control.prospect;
    const timeoutMs = prospect === 'possible' ? undefined : SHORT_TIMEOUT_MS;
    const outcome = await client.attempt(action.method, {
      ...action.params,
      element: id ?? queryOf(control),
      timeoutMs,
    });
    noteElements(shown, outcome.result ?? outcome.evidence);
    const log = await client.evaluate('takeLog()');
    held.set(control.name, lastValue(log) ?? held.get(control.name));
    const what = `${action.method} ${JSON.stringify(action.params)} by ${id ? 'id' : 'query'}`;
    const story = `step ${step}, ${what} on ${control.kind} ${control.name} (${control.setting.join(' > ')})`;
    yield { prospect, outcome, story, fault: faultOf(control, action, outcome, log) };
  }
}

/** @type {(plan: import('../options.js').Plan, findings: import('../findings.js').Findings) => Promise<void>} */
export async function soak(plan, findings) {
  const seeds = seedsOf(plan, PAGES);
  findings.figure('Pages', seeds.length);
  const [prospects, faults] = [new Tally(), new Tally()];
  /** @type {{seed: number, description: string}[]} */
  const misses = [];

  /** @type {(daemon: import('../daemon.js').Daemon, siteUrl: string, session: string) => Promise<void>} */
  async function work(daemon, siteUrl, session) {
    const client = await daemon.connect(session);
    for (let seed; (seed = seeds.shift()) !== undefined;) {
      try {
        for await (const { prospect, outcome, story, fault } of actOnPage(client, siteUrl, seed)) {
          prospects.add(prospect);
          const description = `${story} answered ${outcome.kind}: ${outcome.text.split('\n')[0]}`;
          if (prospect === 'possible' && outcome.kind !== 'ok') misses.push({ seed, description });
          if (!fault) continue;
          faults.add(fault.split(':')[0]);
          findings.violation(seed, `${fault}; ${description}`);
        }
      } catch (error) {
        findings.violation(seed, messageOf(error));
      }
      for (const crash of daemon.takeCrashes()) findings.violation(seed, crash);
    }
    client.close();
  }

  await withSite(
    ({ pathname }) => (pathname === '/draw.js' ? DRAW_SCRIPT : PAGE),
    ({ url }) =>
      withDaemon((daemon) => Promise.all(Array.from({ length: SESSIONS }, (_, n) => work(daemon, url, `pages${n}`)))),
  );

  const possible = prospects.of('possible');
  const share = 1 - misses.length / possible;
  findings.figure('Actions', `${prospects.total.toLocaleString('en')}: ${prospects}`);
  findings.figure('Reached a wrong element', faults.of('wrong element'));
  findings.figure('False successes', faults.of('false success'));
  findings.figure('Possible ones that succeeded', `${(share * 100).toFixed(2)}% (${misses.length} failed)`);
  if (share >= REQUIRED_SHARE) return;
  findings.violation(plan, `under ${REQUIRED_SHARE * 100}% of the possible actions succeeded`);
  for (const { seed, description } of misses) findings.violation(seed, `possible, but ${description}`);
}
