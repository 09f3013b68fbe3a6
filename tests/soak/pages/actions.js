// Chooses an action for a control, and judges its outcome by the page's log.

/** @typedef {import('./generate.js').Control} Control */
/** @typedef {{type: string, who: string, value?: string | boolean}} Entry */
/**
 * @typedef {object} Action
 * @property {string} method
 * @property {Record<string, unknown>} params
 * @property {(own: Entry[]) => boolean} isDone Whether the control's own entries show the action, exactly once.
 */

/** @type {(entries: Entry[], type: string) => number} */
const count = (entries, type) => entries.filter((entry) => entry.type === type).length;

/** @param {Entry[]} entries */
export const lastValue = (entries) => entries.findLast(({ type }) => type === 'input')?.value;

/**
 * @param {import('../random.js').Random} random
 * @param {Control} control
 * @param {string | boolean | undefined} held What the log says that the control holds.
 * @returns {Action}
 */
export function chooseAction(random, { kind }, held) {
  /** @type {(method: string, params: Action['params'], value: string | boolean) => Action} */
  const setting = (method, params, value) => ({ method, params, isDone: (own) => lastValue(own) === value });
  if (kind === 'text' || kind === 'editor') {
    const text = random.pick(['a', 'Zo', 'é', '7-']) + random.between(0, 9999);
    return random.chance(0.7) ? setting('fill', { text }, text) : setting('type', { text }, (held ?? '') + text);
  }
  if (kind === 'checkbox' || kind === 'styled') return setting('check', { checked: !held }, !held);
  if (kind === 'select') {
    const option = random.pick(['red', 'green', 'blue'].filter((colour) => colour !== (held ?? 'red')));
    return setting('select', { options: [option] }, option);
  }
  // A row may move away at the first click, so nobody could double-click it.
  switch (random.weighted({ click: 16, double: kind === 'row' ? 0 : 1, right: 1, key: kind === 'div' ? 0 : 1 })) {
    case 'double':
      return { method: 'click', params: { clicks: 2 }, isDone: (own) => count(own, 'click') === 2 };
    case 'right':
      return { method: 'click', params: { button: 'right' }, isDone: (own) => count(own, 'contextmenu') === 1 };
    case 'key':
      return { method: 'press_key', params: { key: 'Enter' }, isDone: (own) => count(own, 'click') === 1 };
    default:
      return { method: 'click', params: {}, isDone: (own) => count(own, 'click') === 1 };
  }
}

/**
 * What is wrong with an outcome, if anything.
 * @param {Control} control
 * @param {Action} action
 * @param {import('../client.js').Outcome} outcome
 * @param {Entry[]} log
 * @returns {string | undefined}
 */
export function faultOf({ name, prospect }, action, { kind, text }, log) {
  const own = log.filter(({ who }) => who === name);
  const stray = log.find(({ who }) => who !== name);
  const events = own.map(({ type, value }) => (value === undefined ? type : `${type}=${value}`)).join(' ') || 'nothing';
  if (stray) return `wrong element: ${stray.type} reached ${stray.who}`;
  if (kind === 'hung' || kind === 'disconnected') return `no answer: ${kind}`;
  if (kind === 'ok' && !action.isDone(own)) return `false success: the log has ${events}`;
  if (kind === 'ok' && prospect === 'impossible' && action.method !== 'press_key')
    return 'impossible success: no person could do it';
  if (/nothing was clicked/.test(text) && count(own, 'click') > 0) return `false failure: the log has ${events}`;
  return undefined;
}
