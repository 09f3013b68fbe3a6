// Runs in the browser: draws a generated page, and logs all input that reaches it.
/* global window, document, location, addEventListener, parent */

/** @typedef {import('./generate.js').Part} Part */
/** @typedef {{type: string, who: string, value?: string | boolean}} Entry */

const LOGGED_EVENTS = ['pointerdown', 'click', 'contextmenu', 'keydown', 'input'];
const HOVER_REST_MS = 1500;

/** @type {Entry[]} */
const log = [];
/** @type {HTMLIFrameElement[]} */
const frames = [];
/** What fields hold, which outlives their nodes. @type {Map<string, any>} */
const values = new Map();
/** @type {Map<string, HTMLElement>} */
const fields = new Map();
/** @type {WeakMap<Event, Entry>} */
const entries = new WeakMap();

/** @type {(tag: string, css: string, ...children: (Node | string)[]) => any} */
function make(tag, css, ...children) {
  const el = document.createElement(tag);
  el.style.cssText = `box-sizing:border-box;flex:none;${css}`;
  el.append(...children);
  return el;
}

/** @param {{width: number, height: number}} part */
const sized = ({ width, height }) => `width:${width}px;height:${height}px;`;

/**
 * Puts the name of `el` on the entries of events that reach it.
 * @type {(el: HTMLElement, name: string | (() => string)) => HTMLElement}
 */
function claim(el, name) {
  for (const type of LOGGED_EVENTS) {
    el.addEventListener(type, (event) => {
      const entry = entries.get(event);
      if (entry) entry.who = typeof name === 'string' ? name : name();
    });
  }
  return el;
}

/** @type {(el: any, name: string, property: string, initial: string | boolean) => HTMLElement} */
function field(el, name, property, initial) {
  el.ariaLabel = name;
  el[property] = values.get(name) ?? initial;
  fields.set(name, el);
  el.addEventListener('input', (/** @type {Event} */ event) => {
    values.set(name, el[property]);
    Object.assign(entries.get(event) ?? {}, { value: el[property] });
  });
  return el;
}

const FACE = 'width:120px;height:30px;margin:0;';
/** @param {string} css */
const checkbox = (css) => Object.assign(make('input', css), { type: 'checkbox' });
/** @param {string} css @param {string} text */
const link = (css, text) => Object.assign(make('a', css, text), { href: '#', onclick: () => false });

/** @type {Record<string, (name: string) => HTMLElement>} */
const CONTROLS = {
  button: (name) => make('button', FACE, make('b', '', name)),
  link: (name) => link(`${FACE}display:block`, name),
  wrapped: (name) => link('margin-left:84px', `${name.slice(0, 3)}\u200b${name.slice(3)}`),
  div: (name) => Object.assign(make('div', `${FACE}cursor:pointer;background:#cde`, name), { role: 'button' }),
  tiny: (name) => Object.assign(make('button', 'display:block;width:12px;height:12px;padding:0'), { ariaLabel: name }),
  text: (name) => field(make('input', FACE), name, 'value', ''),
  editor(name) {
    const el = make('div', `${FACE}border:1px solid;overflow:hidden;white-space:pre`);
    return field(Object.assign(el, { contentEditable: 'true', role: 'textbox' }), name, 'textContent', '');
  },
  checkbox: (name) => field(checkbox('display:block;width:24px;height:24px;margin:0'), name, 'checked', false),
  styled(name) {
    const input = field(checkbox('position:absolute;opacity:0;width:1px;height:1px'), name, 'checked', false);
    return make('label', `${FACE}display:block;background:#dec`, input, name);
  },
  select(name) {
    const options = ['red', 'green', 'blue'].map((colour) => make('option', '', colour));
    return field(make('select', FACE, ...options), name, 'value', 'red');
  },
};

/** @type {Record<string, string>} */
const COVERS = {
  left: 'inset:0 40% 0 0',
  top: 'inset:0 0 40% 0',
  middle: 'inset:25% 30%',
  ghost: 'inset:-3px;pointer-events:none',
  lid: 'inset:-3px',
  glass: 'inset:-3px;opacity:0',
};

/** @param {string} css */
const cover = (css) => claim(make('div', `position:absolute;background:#c888;${css}`), 'a cover');

/** When each thing last reacted to the mouse. Without a rest, it could never be used. @type {Map<unknown, number>} */
const reactedAt = new Map();

/** @type {(el: HTMLElement, key: unknown, react: () => void) => void} */
function onArrival(el, key, react) {
  el.addEventListener('pointerover', () => {
    const isRested = performance.now() - (reactedAt.get(key) ?? -Infinity) > HOVER_REST_MS;
    if (!isRested) return;
    reactedAt.set(key, performance.now());
    react();
  });
}

/** @type {(el: HTMLElement, part: Part, react: () => void) => void} */
function onTrigger(el, part, react) {
  if (part.trigger === 'timer') setInterval(react, part.everyMs);
  else if (part.trigger === 'hover') onArrival(el, part, react);
  // As frameworks do, once the event has had its default effect.
  else el.addEventListener(part.trigger, () => setTimeout(react));
}

/** @param {Part} part */
function drawControl(part) {
  const { kind, name, obstacle } = part;
  const el = claim(CONTROLS[kind](name), name);
  if (kind === 'wrapped') el.ariaLabel = name;
  const container = make('div', `position:relative;width:${kind === 'wrapped' ? '120px' : 'fit-content'}`, el);
  const cell = make(
    'div',
    `${sized(part)}display:flex;flex-direction:column;padding:4px;font:13px/15px monospace`,
    container,
  );
  // A wrapped link has only small pieces, which a cover over most of its holder could hide whole.
  const isSpared = kind === 'wrapped' && ['left', 'top', 'middle', 'round'].includes(obstacle);
  if (obstacle in COVERS && !isSpared) container.append(cover(COVERS[obstacle]));
  if (obstacle === 'round' && !isSpared) container.style.clipPath = 'polygon(0 0, 80% 0, 0 80%)';
  if (obstacle === 'disabled') (fields.get(name) ?? el).setAttribute('disabled', '');
  if (obstacle === 'hidden') container.style.visibility = 'hidden';
  if (obstacle === 'inert') container.inert = true;
  if (obstacle === 'dodge') {
    const decoy = claim(make('button', 'width:120px;height:26px', 'Decoy'), 'a decoy');
    cell.append(decoy);
    onArrival(el, name, () => (decoy.style.order = decoy.style.order ? '' : '-1'));
  }
  if (obstacle === 'ambush') {
    onArrival(el, name, () => {
      const lid = container.appendChild(cover(COVERS.lid));
      setTimeout(() => lid.remove(), 60);
    });
  }
  if (obstacle === 'slide') onArrival(el, name, () => container.animate({ translate: ['0 28px', '0 0'] }, 120));
  return cell;
}

/** @param {Part} part */
function drawTable(part) {
  const names = [...part.rows];
  /** @param {string} name */
  function row(name) {
    const label = make('th', '', name);
    const button = claim(make('button', 'height:26px', 'Remove'), () => label.textContent);
    return make('tr', 'height:32px', label, make('td', '', button));
  }
  const body = make('tbody', '', ...names.map(row));
  onTrigger(body, part, () => {
    names.push(names.shift());
    if (part.reorder === 'move') body.append(body.firstChild);
    else if (part.reorder === 'rebuild') body.replaceChildren(...names.map(row));
    else names.forEach((name, index) => (body.rows[index].cells[0].textContent = name));
  });
  return make('div', sized(part), make('table', '', body));
}

/** @param {Part} part */
function drawRedrawn(part) {
  const el = make('div', sized(part), draw(part.child));
  onTrigger(el, part, () => {
    const { activeElement } = el.getRootNode();
    const [focused] = [...fields].find(([, each]) => each === activeElement && el.contains(each)) ?? [];
    const { selectionStart, selectionEnd } = activeElement ?? {};
    // No framework replaces an editor under its caret.
    if (focused && activeElement.isContentEditable) return;
    el.replaceChildren(draw(part.child));
    const successor = /** @type {HTMLInputElement | undefined} */ (fields.get(focused ?? ''));
    successor?.focus({ preventScroll: true });
    if (successor?.type === 'text') successor.setSelectionRange(selectionStart, selectionEnd);
  });
  return el;
}

/** @type {(css: string, height: number) => HTMLElement} */
const bar = (css, height) => claim(make('div', `${css};height:${height}px;background:#888;z-index:5`), 'a bar');

/** @type {Record<string, (part: Part) => HTMLElement>} */
const PARTS = {
  control: drawControl,
  table: drawTable,
  redrawn: drawRedrawn,
  line: (part) =>
    make('div', `${sized(part)}display:flex;flex-direction:${part.direction}`, ...part.children.map(draw)),
  pile(part) {
    const button = (/** @type {any} */ box) =>
      claim(make('button', `${sized(box)}position:absolute;left:${box.x}px;top:${box.y}px`, box.name), box.name);
    return make('div', `${sized(part)}position:relative`, ...part.buttons.map(button));
  },
  scroller(part) {
    const css = `${sized(part)}overflow:auto;isolation:isolate;scroll-behavior:${part.isSmooth ? 'smooth' : 'auto'}`;
    const content = make('div', `width:fit-content;isolation:isolate;padding:${part.lead}px 0`, draw(part.child));
    return make('div', css, bar('position:sticky;top:0;left:0', part.bar), content);
  },
  transformed(part) {
    const content = make('div', part.css, draw(part.child));
    return make('div', `${sized(part)}display:flex;align-items:center;justify-content:center`, content);
  },
  shadow(part) {
    const host = make('div', sized(part));
    host.attachShadow({ mode: part.mode }).append(draw(part.child));
    return host;
  },
  shifting(part) {
    const banner = claim(make('div', `height:${part.by}px;background:#fd8`), 'a banner');
    setInterval(() => (banner.hidden = !banner.hidden), part.everyMs);
    return make('div', sized(part), banner, draw(part.child));
  },
  frame(part) {
    const url = new URL(location.href);
    if (part.isCrossSite) url.hostname = url.hostname === 'localhost' ? '127.0.0.1' : 'localhost';
    url.searchParams.set('level', String(Number(url.searchParams.get('level')) + 1));
    url.hash = encodeURIComponent(JSON.stringify(part.page));
    const el = make('iframe', `${sized(part)}display:block;border:${part.border}px solid;padding:${part.padding}px`);
    frames.push(Object.assign(el, { src: url.href }));
    return el;
  },
};

/** @type {(part: Part) => HTMLElement} */
const draw = (part) => PARTS[part.type](part);

/**
 * Empties the log of this document and of all below it.
 * @returns {Promise<Entry[]>}
 */
async function takeLog() {
  const below = frames.map((frame) => {
    const { port1, port2 } = new MessageChannel();
    frame.contentWindow?.postMessage('takeLog', '*', [port2]);
    return new Promise((resolve) => (port1.onmessage = ({ data }) => (port1.close(), resolve(data))));
  });
  return [...(await Promise.all(below)).flat(), ...log.splice(0)];
}

for (const type of LOGGED_EVENTS) {
  /** @param {Event} event */
  const record = (event) => {
    const entry = { type, who: 'the background' };
    entries.set(event, entry);
    log.push(entry);
    if (type === 'contextmenu') event.preventDefault();
  };
  addEventListener(type, record, true);
}
addEventListener('message', async ({ source, ports }) => source === parent && ports[0]?.postMessage(await takeLog()));
Object.assign(window, { takeLog });

const page = JSON.parse(decodeURIComponent(location.hash.slice(1)));
document.body.style.margin = '0';
document.body.append(
  make('div', `width:fit-content;isolation:isolate;padding:${page.bar + 4}px 4px`, draw(page.child)),
  ...['top', 'bottom'].map((edge) => bar(`position:fixed;left:0;right:0;${edge}:0`, page.bar)),
);
