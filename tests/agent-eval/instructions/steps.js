// The terms in which an item says what must happen. A step allows any way in which a person might do it.
/** @import {Selector, Sighting, Step} from './types.js' */
import assert from 'node:assert/strict';
import { digestOf } from './digest.js';

const EDITING_KEY = /^((Shift\+)?.|Backspace|Delete|(Control\+)?(Home|End)|(Control|Meta)\+a)$/u;
const SCROLLING_KEY = /^(Page(Up|Down)|Arrow(Up|Down)|(Control\+)?(Home|End))$/;
const FARTHER_THAN_ANY_PAGE = 100_000;

/** @type {(sightings: Sighting[], type: Sighting['type']) => Sighting[]} */
const ofType = (sightings, type) => sightings.filter((sighting) => sighting.type === type);

/** @type {(sighting: Sighting, selector: Selector) => boolean} */
const isLeftPressIn = ({ type, detail, within }, selector) =>
  type === 'press' && detail === 'left' && within.includes(selector);

/**
 * Another link to the same address will do as well.
 * @param {Selector} selector
 * @param {{button?: string, clicks?: number}} [options]
 * @returns {Step}
 */
export function click(selector, { button = 'left', clicks = 1 } = {}) {
  return {
    kind: 'click',
    selectors: [selector],
    allows: ({ type, detail, within, leadsLike }, earlier) =>
      type === 'press' && detail === button && [...within, ...leadsLike].includes(selector) && earlier.length < clicks,
    isMet: (own) => own.length === clicks,
    perform: async ({ call, queryFor }) => call('click', { element: await queryFor(selector), button, clicks }),
  };
}

/**
 * The field ends up holding this, or one of these.
 * @param {Selector} selector
 * @param {...string} values
 * @returns {Step}
 */
export function fill(selector, ...values) {
  return {
    kind: 'type',
    selectors: [selector],
    allows: (sighting) =>
      isLeftPressIn(sighting, selector) ||
      (sighting.within.includes(selector) &&
        (sighting.type === 'value' || (sighting.type === 'key' && EDITING_KEY.test(sighting.detail)))),
    isMet: (own) => values.some((value) => digestOf(value) === ofType(own, 'value').at(-1)?.digest),
    perform: async ({ call, queryFor }) => call('fill', { element: await queryFor(selector), text: values[0] }),
  };
}

/**
 * @param {Selector} selector A `<select>`.
 * @param {...string} options The labels of all that end up selected, in the page's order.
 * @returns {Step}
 */
export function choose(selector, ...options) {
  return {
    kind: 'choose',
    selectors: [selector],
    allows: ({ within }) => within.includes(selector),
    isMet: (own) => ofType(own, 'value').at(-1)?.detail === options.join('\n'),
    perform: async ({ call, queryFor }) => call('select', { element: await queryFor(selector), options }),
  };
}

/**
 * @param {Selector} selector A checkbox or radio button that is in the other state.
 * @returns {Step}
 */
export function tick(selector, checked = true) {
  return {
    kind: 'tick',
    selectors: [selector],
    allows: (sighting, earlier) =>
      ofType(earlier, 'value').length === 0 &&
      (isLeftPressIn(sighting, selector) || (sighting.type === 'value' && sighting.within.includes(selector))),
    isMet: (own) => ofType(own, 'value').at(-1)?.detail === String(checked),
    perform: async ({ call, queryFor }) => call('check', { element: await queryFor(selector), checked }),
  };
}

export const untick = (/** @type {Selector} */ selector) => tick(selector, false);

/**
 * A box that is already ticked, and must be left so.
 * @param {Selector} selector
 * @returns {Step}
 */
export const keepTicked = (selector) => ({ ...tick(selector), kind: 'keep', allows: () => false, isMet: () => true });

/**
 * @param {string} chord Modifiers in the order Control, Alt, Meta, Shift.
 * @param {{on?: Selector, times?: number}} [options] `on` is where the key must arrive.
 * @returns {Step}
 */
export function press(chord, { on, times = 1 } = {}) {
  // Whether Shift made a character is the keyboard's business.
  const plain = (/** @type {string} */ keys) => keys.replace(/^Shift\+(.)$/, '$1').toLowerCase();
  return {
    kind: 'key',
    selectors: on ? [on] : [],
    allows(sighting, earlier) {
      const keys = ofType(earlier, 'key').length;
      // What the key did to a field.
      if (sighting.type === 'value') return keys > 0 && sighting.element.startsWith(tagOf(earlier[0]));
      if (sighting.type !== 'key' || keys === times) return false;
      return plain(sighting.detail) === plain(chord) && (!on || sighting.within.includes(on));
    },
    isMet: (own) => ofType(own, 'key').length === times,
    async perform({ call, queryFor }) {
      for (let n = 0; n < times; n++) await call('press_key', { key: chord, element: on && (await queryFor(on)) });
    },
  };
}

const tagOf = (/** @type {Sighting} */ { element }) => element.split('>')[0];

/**
 * @param {Selector} selector
 * @returns {Step}
 */
export function hover(selector) {
  return {
    kind: 'hover',
    selectors: [selector],
    allows: () => false,
    isMet: (_, { sightings }) => ofType(sightings, 'move').some(({ within }) => within.includes(selector)),
    perform: async ({ call, queryFor }) => call('hover', { element: await queryFor(selector) }),
  };
}

/**
 * @param {Selector} selector
 * @returns {Step}
 */
export function focus(selector) {
  return {
    kind: 'focus',
    selectors: [selector],
    allows: (sighting) => isLeftPressIn(sighting, selector),
    isMet: (_, { focused }) => focused.includes(selector),
    perform: async ({ call, queryFor }) => call('focus', { element: await queryFor(selector) }),
  };
}

/**
 * @param {'down' | 'up' | 'bottom' | 'top'} where
 * @param {Selector} [box] What scrolls, if not the page.
 * @returns {Step}
 */
export function scroll(where, box) {
  const { accepted, deltaY } = {
    down: { accepted: ['down', 'bottom'], deltaY: 300 },
    up: { accepted: ['up', 'top'], deltaY: -300 },
    bottom: { accepted: ['bottom'], deltaY: FARTHER_THAN_ANY_PAGE },
    top: { accepted: ['top'], deltaY: -FARTHER_THAN_ANY_PAGE },
  }[where];
  const isTheBox = (/** @type {Sighting} */ { within, element }) =>
    box ? within.includes(box) : element.startsWith('<html');
  return {
    kind: 'scroll',
    selectors: box ? [box] : [],
    allows: ({ type, detail }) => type === 'key' && SCROLLING_KEY.test(detail),
    isMet: (_, { sightings }) =>
      ofType(sightings, 'scroll').some((sighting) => isTheBox(sighting) && accepted.includes(sighting.detail)),
    perform: async ({ call, queryFor }) => call('scroll', { element: box && (await queryFor(box)), deltaY }),
  };
}

/**
 * @param {Selector} selector Something that is out of view at first.
 * @returns {Step}
 */
export function scrollTo(selector) {
  return {
    kind: 'scroll',
    selectors: [selector],
    allows: () => false,
    isMet: (_, { inView }) => inView.includes(selector),
    perform: async ({ call, queryFor }) => call('scroll', { element: await queryFor(selector) }),
  };
}

/**
 * @param {string} kind
 * @param {(how: string, path: string) => boolean} fits
 * @param {Step['perform']} perform
 * @returns {Step}
 */
function load(kind, fits, perform) {
  return {
    kind,
    selectors: [],
    allows({ type, detail }, earlier) {
      const [how, path] = detail.split(' ');
      return type === 'load' && earlier.length === 0 && fits(how, path);
    },
    isMet: (own) => own.length === 1,
    perform,
  };
}

/**
 * The step before leads to a page whose path starts so. Without this step, links and forms are stopped.
 * @param {string} start
 */
export const arrive = (start) =>
  load(
    'arrive',
    (_, path) => path.startsWith(start),
    async () => {},
  );

export const open = (/** @type {string} */ expected) =>
  load(
    'address',
    (_, path) => path === expected,
    ({ call, origin }) => call('navigate', { url: origin + expected }),
  );

/** @type {(method: string) => (expected: string) => Step} */
const traverse = (method) => (expected) =>
  load(
    'history',
    (how, path) => how === 'back_forward' && path === expected,
    ({ call }) => call(method),
  );

export const back = traverse('go_back');
export const forward = traverse('go_forward');

export const reload = () =>
  load(
    'history',
    (how) => how === 'reload',
    ({ call }) => call('reload'),
  );

/**
 * @param {...Step} ways
 * @returns {Step}
 */
export function either(...ways) {
  /** @type {(way: Step, sightings: Sighting[]) => boolean} */
  const allowsAll = (way, sightings) => sightings.every((sighting, n) => way.allows(sighting, sightings.slice(0, n)));
  return {
    ...ways[0],
    selectors: ways.flatMap(({ selectors }) => selectors),
    allows: (sighting, earlier) => ways.some((way) => allowsAll(way, [...earlier, sighting])),
    isMet: (own, testimony) => ways.some((way) => allowsAll(way, own) && way.isMet(own, testimony)),
  };
}

/**
 * Sends a form, with Enter in a field or with its button.
 * @type {(field: Selector, button: Selector) => Step}
 */
export const submit = (field, button) => either(click(button), press('Enter', { on: field }));

/** @type {(check: Step['perform']) => Step} */
const rejection = (perform) => ({ kind: 'refusal', selectors: [], allows: () => false, isMet: () => false, perform });

/**
 * Must be refused, since all of these fit.
 * @param {Selector} selector
 */
export const ambiguous = (selector) =>
  rejection(async ({ countOf }) => assert.ok((await countOf(selector)) > 1, `fewer than two match ${selector}`));

/**
 * Must be refused, since the page has nothing of the kind.
 * @param {string} words What its text would hold if it had.
 */
export const absent = (words) =>
  rejection(async ({ call }) => {
    const { value } = await call('execute_js', { expression: 'document.body.innerText' });
    assert.ok(!value.toLowerCase().includes(words.toLowerCase()), `the page has "${words}"`);
  });
