/* global addEventListener, document, innerHeight, location, requestAnimationFrame */
/* global window, Element, HTMLFormElement, HTMLInputElement, HTMLSelectElement, XPathResult */
/** @import {Selector, Sighting, Testimony} from './types.js' */

/**
 * Runs in every document before the page's scripts, and notes the input that arrives, whatever tabd says that it did.
 * Its notes are in session storage, so that they survive navigation.
 * @param {(text: string) => number} digestOf
 */
export function installWitness(digestOf) {
  const KEY = 'witness';
  const MODIFIERS = /** @type {const} */ ({ Control: 'ctrlKey', Alt: 'altKey', Meta: 'metaKey', Shift: 'shiftKey' });
  /** @type {WeakMap<Element, number>} */
  const scrollTops = new WeakMap();
  /** @type {EventTarget | null} */
  let unfinishedPress = null;

  /** @returns {{selectors: Selector[], arrivals: number, sightings: Sighting[]} | null} */
  const readNotes = () => JSON.parse(sessionStorage.getItem(KEY) ?? 'null');
  const mayLeave = () => {
    const notes = readNotes();
    return !notes || notes.sightings.filter(({ type }) => type === 'load').length < notes.arrivals;
  };
  const nextFrame = () => new Promise(requestAnimationFrame);

  /** @param {Selector} selector */
  function matchesOf(selector) {
    if (!/^[/(]/.test(selector)) return [...document.querySelectorAll(selector)];
    const found = document.evaluate(selector, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: found.snapshotLength }, (_, n) => /** @type {Element} */ (found.snapshotItem(n)));
  }

  /** @param {Element | null | undefined} element */
  function destinationOf(element) {
    const link = element?.closest('a');
    return link && !['', '#'].includes(link.getAttribute('href') ?? '') ? link.href : undefined;
  }

  /**
   * @param {Sighting['type']} type
   * @param {string} detail
   * @param {EventTarget | null} [target]
   */
  function note(type, detail, target) {
    const notes = readNotes();
    if (!notes) return;
    const element = target instanceof Element ? target : null;
    const control = element?.closest('label')?.control ?? null;
    const destination = destinationOf(element);
    const selectorsWith = (/** @type {(match: Element) => boolean} */ fits) =>
      element ? notes.selectors.filter((selector) => matchesOf(selector).some(fits)) : [];
    notes.sightings.push({
      type,
      detail,
      digest: digestOf(detail),
      element: element ? element.outerHTML.slice(0, 120).replace(/\s+/g, ' ') : 'the page',
      within: selectorsWith((match) => match.contains(element) || match === control),
      leadsLike: destination ? selectorsWith((match) => destinationOf(match) === destination) : [],
    });
    sessionStorage.setItem(KEY, JSON.stringify(notes));
  }

  /** @param {KeyboardEvent | MouseEvent} event */
  const heldKeys = (event) => Object.entries(MODIFIERS).flatMap(([name, flag]) => (event[flag] ? [name] : []));

  /** @param {MouseEvent} event */
  function notePress(event) {
    // If the element moved away under a press, no click came of it, and pressing again is still the first click.
    if (event.target === unfinishedPress) return;
    unfinishedPress = event.target;
    note('press', [...heldKeys(event), ['left', 'middle', 'right'][event.button]].join('+'), event.target);
  }

  /** @param {any} field */
  function valueOf(field) {
    if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ text }) => text).join('\n');
    if (field instanceof HTMLInputElement && ['checkbox', 'radio'].includes(field.type)) return String(field.checked);
    return field.value ?? field.textContent;
  }

  /** @param {Event} event */
  function noteScroll({ target }) {
    const box = target instanceof Element ? target : document.documentElement;
    const distance = box.scrollTop - (scrollTops.get(box) ?? 0);
    scrollTops.set(box, box.scrollTop);
    if (distance > 0) note('scroll', box.scrollHeight - box.clientHeight - box.scrollTop < 2 ? 'bottom' : 'down', box);
    if (distance < 0) note('scroll', box.scrollTop < 2 ? 'top' : 'up', box);
  }

  /** @param {string} [how] */
  const noteLoad = (how) => note('load', `${how} ${location.pathname}${location.search}`);

  /** @param {Element} element */
  function isInView(element) {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && bottom > 0 && top < innerHeight;
  }

  const capture = { capture: true };
  addEventListener('mousedown', notePress, capture);
  for (const type of ['click', 'auxclick'])
    addEventListener(type, ({ target }) => target === unfinishedPress && (unfinishedPress = null), capture);
  addEventListener(
    'keydown',
    (event) => event.key in MODIFIERS || note('key', [...heldKeys(event), event.key].join('+'), event.target),
    capture,
  );
  addEventListener('input', ({ target }) => note('value', valueOf(target), target), capture);
  addEventListener('mousemove', ({ target }) => note('move', '', target), capture);
  addEventListener('scroll', noteScroll, capture);
  addEventListener('pageshow', ({ persisted }) => persisted && noteLoad('back_forward'));
  noteLoad(/** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'))[0]?.type);

  // Loading a page that no step needs would only cost time. These two come after the page's own listeners.
  addEventListener('click', (event) => {
    const notes = readNotes();
    const destination = destinationOf(/** @type {Element} */ (event.target));
    if (!notes || !destination || destination.split('#')[0] === location.href.split('#')[0]) return;
    if (!mayLeave() || new URL(destination).origin !== location.origin) event.preventDefault();
  });
  addEventListener('submit', (event) => {
    const notes = readNotes();
    // No item may change the server's data under the next.
    const isPost = event.target instanceof HTMLFormElement && event.target.method === 'post';
    if (notes && (isPost || !mayLeave())) event.preventDefault();
  });

  const witness = {
    visibleMatchesOf: (/** @type {Selector} */ selector) =>
      matchesOf(selector).filter((match) => match.checkVisibility({ visibilityProperty: true })),

    /**
     * @param {Selector[]} selectors
     * @param {number} arrivals How many pages its links and forms may load.
     */
    async begin(selectors, arrivals) {
      sessionStorage.removeItem(KEY);
      // Scroll events of the set-up come with the next frame.
      await nextFrame();
      sessionStorage.setItem(KEY, JSON.stringify({ selectors, arrivals, sightings: [] }));
    },

    /** @returns {Promise<Testimony | null>} Null on another site than the one where it began. */
    async end() {
      await nextFrame();
      const notes = readNotes();
      // Pages remember themes and folded sidebars.
      sessionStorage.clear();
      localStorage.clear();
      for (const cookie of document.cookie.split('; ')) document.cookie = `${cookie}; max-age=0`;
      if (!notes) return null;
      const { selectors, sightings } = notes;
      return {
        sightings,
        inView: selectors.filter((selector) => matchesOf(selector).some(isInView)),
        focused: selectors.filter((selector) => matchesOf(selector).some((match) => match === document.activeElement)),
      };
    },
  };
  Object.assign(window, { witness });
}
