/** @import {Lines} from './types.js' */
import { BUTTON_POINT, COOKIE_BANNER } from './fixture.js';
import { evaluation } from './seeing.js';

/** @param {string} type @returns {[string, object]} */
const mouse = (type, point = BUTTON_POINT) => [
  'Input.dispatchMouseEvent',
  { type, ...point, ...(type !== 'mouseMoved' && { button: 'left', clickCount: 1 }) },
];

/** @param {string} type @returns {[string, object]} */
const shiftKey = (type) => [
  'Input.dispatchKeyEvent',
  { type, key: 'Shift', code: 'ShiftLeft', windowsVirtualKeyCode: 16 },
];

/** The mouse must have somewhere to go, so samples take turns at two buttons. @param {{n: number}} s */
const turn = ({ n }) =>
  n % 2
    ? { id: 'b-button', point: BUTTON_POINT, label: 'Bench button' }
    : { id: 'b-target', point: { ...BUTTON_POINT, y: BUTTON_POINT.y + 240 }, label: 'Bench target' };

const CLICKED = 'seen.click === "b-button"';
/** @param {{word: string}} s */
const isNamed = (s) => `el("name").value === "${s.word}"`;

/** @type {Lines} */
export const actingLines = {
  click: {
    tabd: { element: '#b-button' },
    agent: 'click #b-button',
    playwright: ['click', { target: '#b-button' }],
    devtools: (s) => ['click', { uid: s.ref('Bench button') }],
    floor: ['mouseMoved', 'mousePressed', 'mouseReleased'].map((type) => mouse(type)),
    holds: CLICKED,
  },
  fill: {
    tabd: (s) => ({ element: '#b-name', text: s.word }),
    agent: (s) => `fill #b-name ${s.word}`,
    playwright: (s) => ['type', { target: '#b-name', text: s.word }],
    devtools: (s) => ['fill', { uid: s.ref('Bench name'), value: s.word }],
    floor: (s) => [['Input.insertText', { text: s.word }]],
    // Input would overtake a focus that was sent with it, so the floor is spared that.
    before: [{ floor: evaluation('el("name").focus()') }],
    holds: isNamed,
  },
  type: {
    tabd: (s) => ({ text: s.word }),
    agent: (s) => `keyboard type ${s.word}`,
    playwright: (s) => ['type', { target: '#b-name', text: s.word, slowly: true }],
    devtools: (s) => ['type_text', { text: s.word }],
    arrange: 'el("name").focus()',
    holds: isNamed,
  },
  fill_form: {
    tabd: (s) => ({ fields: ['#b-name', '#b-city'].map((element) => ({ element, value: s.word })) }),
    agent: (s) => ['batch', '--bail', `fill #b-name ${s.word}`, `fill #b-city ${s.word}`],
    playwright: (s) => [
      'fill_form',
      { fields: ['#b-name', '#b-city'].map((target) => ({ target, name: target, type: 'textbox', value: s.word })) },
    ],
    devtools: (s) => [
      'fill_form',
      { elements: ['Bench name', 'Bench city'].map((label) => ({ uid: s.ref(label), value: s.word })) },
    ],
    holds: (s) => `${isNamed(s)} && el("city").value === "${s.word}"`,
  },
  select: {
    tabd: { element: '#b-size', options: ['Large'] },
    agent: 'select #b-size Large',
    playwright: ['select_option', { target: '#b-size', values: ['Large'] }],
    devtools: (s) => ['fill', { uid: s.ref('Bench size'), value: 'Large' }],
    holds: 'el("size").value === "Large"',
  },
  check: {
    tabd: { element: '#b-box' },
    agent: 'check #b-box',
    playwright: ['click', { target: '#b-box' }],
    devtools: (s) => ['click', { uid: s.ref('Bench box') }],
    holds: 'el("box").checked',
  },
  press_key: {
    tabd: { key: 'Shift' },
    agent: 'press Shift',
    playwright: ['press_key', { key: 'Shift' }],
    devtools: ['press_key', { key: 'Shift' }],
    floor: ['rawKeyDown', 'keyUp'].map(shiftKey),
    arrange: 'el("name").focus()',
    holds: 'seen.keydown === "b-name"',
  },
  hover: {
    tabd: (s) => ({ element: `#${turn(s).id}` }),
    agent: (s) => `hover #${turn(s).id}`,
    playwright: (s) => ['hover', { target: `#${turn(s).id}` }],
    devtools: (s) => ['hover', { uid: s.ref(turn(s).label) }],
    floor: (s) => [mouse('mouseMoved', turn(s).point)],
    holds: (s) => `seen.mousemove === "${turn(s).id}"`,
  },
  focus: {
    tabd: { element: '#b-name' },
    agent: 'focus #b-name',
    floor: evaluation('el("name").focus()'),
    arrange: 'document.activeElement.blur()',
    holds: 'document.activeElement === el("name")',
  },
  drag: {
    tabd: { element: '#b-source', to: '#b-target' },
    agent: 'drag #b-source #b-target',
    playwright: ['drag', { startTarget: '#b-source', endTarget: '#b-target' }],
    devtools: (s) => ['drag', { from_uid: s.ref('Bench source'), to_uid: s.ref('Bench target') }],
    holds: 'seen.drop === "b-target"',
  },
  scroll: {
    tabd: { deltaY: 100 },
    agent: 'scroll down 100',
    playwright: ['mouse_wheel', { deltaX: 0, deltaY: 100 }],
    arrange: 'scrollTo(0, 0)',
    holds: 'scrollY === 100',
  },
  // Playwright MCP can upload only through a file chooser, in a second call.
  upload: {
    tabd: (s) => ({ element: '#b-file', paths: [s.file('upload.txt')] }),
    agent: (s) => ['upload', '#b-file', s.file('upload.txt')],
    devtools: (s) => ['upload_file', { uid: s.ref('Bench file'), filePaths: [s.file('upload.txt')] }],
    holds: 'el("file").files[0]?.name === "upload.txt"',
  },
  highlight: {
    tabd: { element: '#b-button', durationMs: 50 },
    agent: 'highlight #b-button',
    playwright: ['highlight', { target: '#b-button' }],
    alone: true,
    shows: /highlight|outlin|Done/i,
  },
  mouse_move: {
    tabd: (s) => turn(s).point,
    agent: (s) => `mouse move ${turn(s).point.x} ${turn(s).point.y}`,
    playwright: (s) => ['mouse_move_xy', turn(s).point],
    floor: (s) => [mouse('mouseMoved', turn(s).point)],
    holds: (s) => `seen.mousemove === "${turn(s).id}"`,
  },
  mouse_down: {
    tabd: {},
    agent: 'mouse down',
    playwright: ['mouse_down'],
    floor: (s) => [mouse('mousePressed', turn(s).point)],
    before: ['mouse_move'],
    holds: (s) => `seen.mousedown === "${turn(s).id}"`,
    after: ['mouse_up'],
  },
  mouse_up: {
    tabd: {},
    agent: 'mouse up',
    playwright: ['mouse_up'],
    floor: (s) => [mouse('mouseReleased', turn(s).point)],
    before: ['mouse_move', 'mouse_down'],
    holds: (s) => `seen.mouseup === "${turn(s).id}"`,
  },
  dismiss_overlays: { tabd: {}, arrange: COOKIE_BANNER, holds: '!el("banner")' },
  batch: {
    tabd: (s) => ({
      calls: [
        { method: 'browser_fill', params: { element: '#b-name', text: s.word } },
        { method: 'browser_click', params: { element: '#b-button' } },
      ],
    }),
    agent: (s) => ['batch', '--bail', `fill #b-name ${s.word}`, 'click #b-button'],
    holds: (s) => `${isNamed(s)} && ${CLICKED}`,
  },
  act: { tabd: { instruction: 'click "Bench button"', executor: 'none' }, holds: CLICKED },
  input: {
    tabd: { events: [{ type: 'key', key: 'Shift' }] },
    floor: ['rawKeyDown', 'keyUp'].map(shiftKey),
    notThrough: ['tabd-mcp', 'tabd-script'],
    arrange: 'el("name").focus()',
    holds: 'seen.keydown === "b-name"',
  },
};
