// Builds a page's description from a seed. Every part reserves the room that it needs, so the generator knows by
// construction which controls a person could use.

/** @typedef {import('../random.js').Random} Random */
/** @typedef {'possible' | 'impossible' | 'unknown'} Prospect */
/** @typedef {{type: string, width: number, height: number, [detail: string]: any}} Part What `draw.js` draws. */
/**
 * @typedef {object} Control
 * @property {string} name Unique on the page, and what its log calls the control.
 * @property {string} kind
 * @property {Prospect} prospect
 * @property {string[]} setting What it is in and under, outermost first.
 * @property {boolean} [isRecycled] Its node comes to stand for other rows, so an id may rightly go stale.
 */
/** @typedef {{random: Random, controls: Control[], setting: string[], frames: {left: number}}} Scope */

const KINDS = {
  button: 6,
  link: 2,
  wrapped: 1,
  div: 2,
  tiny: 1,
  text: 3,
  editor: 1,
  checkbox: 2,
  styled: 1,
  select: 1,
};
const PASSABLE = { none: 22, left: 2, top: 2, middle: 2, ghost: 2, round: 1, dodge: 2, ambush: 2, slide: 1 };
const IMPASSABLE = { lid: 1, glass: 1, disabled: 1, hidden: 0.5, inert: 0.5 };
const NATIVE_KINDS = ['button', 'tiny', 'text', 'checkbox', 'styled', 'select', 'row'];
const VALUE_KINDS = ['text', 'editor', 'select', 'checkbox', 'styled'];
const BAR_HEIGHT = 32;
/** An exposed square of this side is enough for a person to hit. */
const USABLE_SIDE = 10;

/** @type {(scope: Scope, word: string) => Scope} */
const inside = (scope, word) => ({ ...scope, setting: [...scope.setting, word] });

/** @type {(scope: Scope, kind: string, prospect: Prospect, isRecycled?: boolean) => string} */
function enrol({ random, controls, setting }, kind, prospect, isRecycled) {
  const name = `${random.pick(['Oak', 'Elm', 'Fir', 'Ash', 'Yew'])}${100 + controls.length}`;
  controls.push({ name, kind, prospect, setting, isRecycled });
  return name;
}

/** @type {(scope: Scope) => Part} */
function control(scope) {
  const kind = scope.random.weighted(KINDS);
  let obstacle = scope.random.weighted({ ...PASSABLE, ...IMPASSABLE });
  if (obstacle === 'disabled' && !NATIVE_KINDS.includes(kind)) obstacle = 'inert';
  /** @type {Prospect} */
  let prospect = obstacle in PASSABLE ? 'possible' : 'impossible';
  // The keyboard still reaches a field under something of its own size, such as a floating label.
  if (['lid', 'glass'].includes(obstacle) && VALUE_KINDS.includes(kind)) prospect = 'unknown';
  const name = enrol(inside(scope, obstacle), kind, prospect);
  return { type: 'control', kind, name, obstacle, width: 150, height: 64 };
}

/** Buttons thrown on top of each other. @type {(scope: Scope) => Part} */
function pile(scope) {
  const { random } = scope;
  const boxes = random.several(3, 7, () => ({
    x: random.between(0, 110),
    y: random.between(0, 60),
    width: random.between(50, 130),
    height: random.between(24, 70),
  }));
  const buttons = boxes.map((box, index) => {
    const above = boxes.slice(index + 1);
    const prospect = showsSquare(box, above, USABLE_SIDE) ? 'possible' : 'unknown';
    return { ...box, name: enrol(inside(scope, 'pile'), 'button', prospect) };
  });
  return { type: 'pile', buttons, width: 240, height: 130 };
}

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @type {(box: Box, above: Box[], side: number) => boolean} */
function showsSquare(box, above, side) {
  for (let x = box.x; x + side <= box.x + box.width; x++) {
    for (let y = box.y; y + side <= box.y + box.height; y++) {
      const isClearOf = (/** @type {Box} */ other) =>
        x + side <= other.x || x >= other.x + other.width || y + side <= other.y || y >= other.y + other.height;
      if (above.every(isClearOf)) return true;
    }
  }
  return false;
}

/** Rows whose buttons all have one name, and that change places. @type {(scope: Scope) => Part} */
function table(scope) {
  const { random } = scope;
  const reorder = random.pick(['move', 'rebuild', 'recycle']);
  const trigger = random.pick(['click', 'timer', 'hover']);
  const rowScope = inside(scope, `${reorder} on ${trigger}`);
  const rows = random.several(3, 6, () => enrol(rowScope, 'row', 'possible', reorder === 'recycle'));
  const everyMs = random.between(150, 600);
  return { type: 'table', rows, reorder, trigger, everyMs, width: 220, height: rows.length * 34 + 8 };
}

/** @type {(scope: Scope) => Part} */
function redrawn(scope) {
  const trigger = scope.random.pick(['click', 'timer', 'hover', 'input']);
  const child = line(
    scope.random,
    scope.random.several(1, 3, () => control(inside(scope, `redrawn on ${trigger}`))),
  );
  return { ...child, type: 'redrawn', child, trigger, everyMs: scope.random.between(150, 600) };
}

/** @type {(random: Random, children: Part[]) => Part} */
function line(random, children) {
  const [widths, heights] = [children.map(({ width }) => width), children.map(({ height }) => height)];
  const sum = (/** @type {number[]} */ sizes) => sizes.reduce((total, size) => total + size, 0);
  return random.chance(0.5) && sum(widths) < 1500
    ? { type: 'line', direction: 'row', children, width: sum(widths), height: Math.max(...heights) }
    : { type: 'line', direction: 'column', children, width: Math.max(...widths), height: sum(heights) };
}

/** @type {(scope: Scope, depth: number) => Part} */
function group(scope, depth) {
  return line(
    scope.random,
    scope.random.several(1, 3, () => part(scope, depth - 1)),
  );
}

/** @type {(scope: Scope, depth: number) => Part} */
function scroller(scope, depth) {
  const { random } = scope;
  const bar = random.chance(0.4) ? BAR_HEIGHT : 0;
  const child = group(inside(scope, bar ? 'scroller with a bar' : 'scroller'), depth);
  const [lead, isSmooth] = [random.between(0, 400), random.chance(0.3)];
  return {
    type: 'scroller',
    child,
    bar,
    lead,
    isSmooth,
    width: random.between(200, 500),
    height: random.between(140, 320),
  };
}

/** @type {(scope: Scope, depth: number) => Part} */
function transformed(scope, depth) {
  const { random } = scope;
  const way = random.pick(['rotate', 'turn', 'scale', 'zoom', 'skew', 'mirror', 'perspective']);
  const child = group(inside(scope, way), depth);
  const { width, height } = child;
  const [factor, degrees, diagonal] = [
    random.between(70, 140) / 100,
    random.between(-180, 180),
    Math.hypot(width, height),
  ];
  /** @type {Record<string, [string, number, number]>} */
  const ways = {
    rotate: [`transform:rotate(${degrees}deg)`, diagonal, diagonal],
    turn: [`rotate:${degrees}deg`, diagonal, diagonal],
    scale: [`scale:${factor}`, width * factor, height * factor],
    zoom: [`zoom:${factor}`, width * factor, height * factor],
    skew: [`transform:skewX(${degrees / 6}deg)`, width + height * 0.6, height],
    mirror: ['transform:scaleX(-1)', width, height],
    perspective: [`transform:perspective(${diagonal * 2}px) rotateY(${degrees / 5}deg)`, width * 1.2, height * 1.2],
  };
  const [css, across, down] = ways[way];
  return { type: 'transformed', child, css, width: Math.ceil(across), height: Math.ceil(down) };
}

/** @type {(scope: Scope, depth: number) => Part} */
function shadow(scope, depth) {
  const mode = scope.random.pick(['open', 'closed']);
  const child = group(inside(scope, `${mode} shadow`), depth);
  return { ...child, type: 'shadow', child, mode };
}

/** Content that a banner above it keeps pushing down and letting up. @type {(scope: Scope, depth: number) => Part} */
function shifting(scope, depth) {
  const child = group(inside(scope, 'shifting'), depth);
  const [by, everyMs] = [scope.random.pick([20, 34, 64]), scope.random.between(200, 700)];
  return { type: 'shifting', child, by, everyMs, width: child.width, height: child.height + by };
}

/** @type {(scope: Scope, depth: number) => Part} */
function frame(scope, depth) {
  const { random } = scope;
  scope.frames.left--;
  const isCrossSite = random.chance(0.5);
  const [border, padding] = [random.pick([0, 2, 9]), random.pick([0, 0, 12])];
  const bar = random.chance(0.3) ? BAR_HEIGHT : 0;
  const child = group(inside(scope, `${isCrossSite ? 'cross-site ' : ''}frame${bar ? ' with bars' : ''}`), depth);
  const [width, height] = [random.between(260, 640), random.between(200, 460)];
  return { type: 'frame', page: { child, bar }, isCrossSite, border, padding, width, height };
}

/** @type {(scope: Scope, depth: number) => Part} */
function part(scope, depth) {
  const makers = { control, pile, table, redrawn, scroller, transformed, shadow, shifting, frame };
  const nests = Math.max(depth, 0);
  const type = scope.random.weighted({
    control: 8,
    pile: 0.7,
    table: 0.7,
    redrawn: 1.5,
    scroller: 1.5 * nests,
    transformed: 1.5 * nests,
    shadow: 0.7 * nests,
    shifting: 0.4 * nests,
    frame: scope.frames.left > 0 ? 1.5 * nests : 0,
  });
  return makers[type](scope, depth);
}

/** @param {Random} random */
export function generatePage(random) {
  /** @type {Scope} */
  const scope = { random, controls: [], setting: [], frames: { left: 4 } };
  const child = line(
    random,
    random.several(3, 5, () => part(scope, 4)),
  );
  return { page: { child, bar: random.chance(0.5) ? 2 * BAR_HEIGHT : 0 }, controls: scope.controls };
}
