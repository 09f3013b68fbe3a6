// Lists the visible content in document order. Rust ranks and renders it.

import { getAccessibleName, getContentName } from '../aria/names.js';
import { CELL_ROLES, CONTROL_ROLES, LIVE_ROLES, getRole } from '../aria/roles.js';
import { getCompactText } from '../content/compact-text.js';
import { getSingleLineText } from '../content/read.js';
import { isRestylableInput, isRichEditor, isValueField } from '../dom/fields.js';
import { CONTROL_SELECTOR, MESSAGE_CLASS, SKIPPED_TAGS } from '../dom/markup.js';
import {
  ELEMENT_NODE,
  TEXT_NODE,
  getAttribute,
  getTagName,
  isElement,
  matchesSelector,
  nativeCheckVisibility,
  pushAll,
} from '../dom/native.js';
import { listElementsIn } from '../dom/roots.js';
import { getStyle } from '../dom/styles.js';
import { getChildNodes, getShadowRoot } from '../dom/tree.js';
import { getElementKind, isDivider } from '../elements/clickability.js';
import { isOnScreen } from '../layout/clipping.js';
import { getViewport, overlaps } from '../layout/geometry.js';
import { isScrollContainer } from '../layout/scroll-containers.js';
import {
  CHECK_VISIBILITY_AND_OPACITY,
  getVisibleProxy,
  hidesSubtree,
  isClippedOrOffPage,
} from '../layout/visibility.js';
import { getOverlayHost } from '../overlay/highlights.js';
import { addHiddenRoot } from '../tracking/visibility-changes.js';
import {
  BREAK,
  CELL,
  CLOSE,
  OPEN_ROW,
  TEXT_IS_EXACT,
  TEXT_IS_MESSAGE,
  TEXT_ON_SCREEN,
  addElement,
  addMarker,
  addText,
  chargeTextBudget,
  isSeparator,
  skipSubtree,
} from './items.js';

/** @import { ElementKind } from '../elements/clickability.js' */
/** @import { Walk } from './items.js' */

/**
 * @typedef {object} WalkContext The state that an element inherits.
 * @property {boolean} suppressesText Its text is already reported as a name.
 * @property {number} flags
 * @property {boolean} [isTall] Its block is taller than the viewport, so inline elements must be measured.
 */

const CHARACTERS_PER_BOX = 10;
const MAX_RENDERED_NAME_LENGTH = 100;

const CONTAINER_ROLES = new Set(
  `dialog alertdialog alert status log table grid treegrid list listbox menu menubar tablist tree navigation main
  radiogroup tooltip iframe`.split(/\s+/),
);

const ROLES_SHOWN_IF_NAMED = new Set('group form region search toolbar tabpanel'.split(' '));
const GRAPHIC_ROLES = new Set(['image', 'canvas', 'video', 'audio', 'progressbar', 'meter']);

/**
 * @param {Element[]} roots
 * @param {number} offscreenLimit
 * @param {Partial<Walk>} [options]
 */
export function walkFrom(roots, offscreenLimit, options) {
  /** @type {Walk} */
  const walk = { items: [], offscreenLimit, required: new Set(roots), isExhaustive: false, ...options };
  for (const root of roots) {
    walkElement(walk, root, { suppressesText: false, flags: TEXT_ON_SCREEN, isTall: true });
    addMarker(walk, BREAK);
  }
  return walk.items.filter((item, index) => !isSeparator(item, walk.items[index - 1]));
}

/** @type {(walk: Walk, el: Element, context: WalkContext, showsText: boolean) => void} */
function walkChildren(walk, el, context, showsText) {
  const emitsText = showsText && !context.suppressesText && !(el.localName === 'details' && !el.hasAttribute('open'));
  let isAfterGap = false;
  for (const child of getChildNodes(el)) {
    const type = child.nodeType;
    if (type === TEXT_NODE) {
      const text = /** @type {Text} */ (child);
      if (emitsText && !(isAfterGap && !isTextOnScreen(text))) addText(walk, text.data, context.flags);
    } else if (type === ELEMENT_NODE || isElement(child)) {
      isAfterGap = walkElement(walk, /** @type {Element} */ (child), context) === false;
    }
  }
}

/** @param {Text} text */
function isTextOnScreen(text) {
  if (!text.data.trim()) return false;
  const range = new Range();
  range.selectNode(text);
  return overlaps(range.getBoundingClientRect(), getViewport());
}

/**
 * Lists a control that only a keyboard can reach, such as a skip link.
 * @type {(walk: Walk, el: Element) => void}
 */
function addKeyboardOnlyControl(walk, el) {
  const inside = listElementsIn([el], true);
  const controls = inside.filter(
    (candidate) =>
      matchesSelector(candidate, 'a[href],button') && candidate.checkVisibility(CHECK_VISIBILITY_AND_OPACITY),
  );
  // A collapsed panel has more content than its one link or button.
  const [only] = controls;
  if (controls.length === 1 && getCompactText(only) === getCompactText(el))
    addElement(walk, only, getElementKind(only));
}

/**
 * Returns false if it skipped the element for being off screen.
 * @type {(walk: Walk, el: Element, parentContext: WalkContext) => false | void}
 */
function walkElement(walk, el, parentContext) {
  const tag = getTagName(el);
  if (SKIPPED_TAGS.has(tag) || el === getOverlayHost()) return;
  if (tag === 'br') return addMarker(walk, BREAK);
  const isOpaque = nativeCheckVisibility.call(el, CHECK_VISIBILITY_AND_OPACITY);
  const style = getStyle(el);
  const { display } = style;
  const isMeasured = isOpaque ? needsBox(walk, style, display, parentContext) : nativeCheckVisibility.call(el);
  const box = isMeasured ? el.getBoundingClientRect() : undefined;
  const onScreen = box ? isOnScreen(el, box) : Boolean(parentContext.flags & TEXT_ON_SCREEN);
  if (!onScreen && !walk.isExhaustive && !walk.required.has(el)) {
    const isOverBudget =
      walk.offscreenLimit <= 0 || (!walk.includesAboveViewport && box !== undefined && box.bottom < 0);
    if (isOverBudget && box && box.height > 0) return skipSubtree(walk, el);
    chargeTextBudget(walk, CHARACTERS_PER_BOX);
  }
  const isHidden = isOpaque ? box !== undefined && isClippedOrOffPage(el, style, box) : hidesSubtree(el, style, box);
  if (isHidden && isOpaque && walk.isExhaustive) addKeyboardOnlyControl(walk, el);
  if (isHidden) return addHiddenRoot(el);

  let flags = (parentContext.flags & ~TEXT_ON_SCREEN) | (onScreen ? TEXT_ON_SCREEN : 0);
  if (tag === 'pre') flags |= TEXT_IS_EXACT;
  else if (isMessage(el, parentContext)) flags |= TEXT_IS_MESSAGE;
  const isTall = box ? box.height > getViewport().bottom : parentContext.isTall;
  const context = { suppressesText: parentContext.suppressesText, flags, isTall };
  addBoundary(walk, display);
  if (isOpaque || style.visibility === 'visible') walkVisibleElement(walk, el, style, context, box);
  else walkChildren(walk, el, context, false);
  addBoundary(walk, display);
}

/**
 * Inline elements share the on-screen status of their block. In an exhaustive walk, a box is needed only if it could
 * hide its content.
 * @type {(walk: Walk, style: CSSStyleDeclaration, display: string, parentContext: WalkContext) => boolean}
 */
function needsBox(walk, style, display, parentContext) {
  if (display === 'inline') return Boolean(parentContext.isTall) && !walk.isExhaustive;
  return !walk.isExhaustive || style.position !== 'static' || style.overflowY !== 'visible';
}

/** @type {(walk: Walk, display: string) => void} */
function addBoundary(walk, display) {
  if (display === 'inline') return;
  if (display.startsWith('inline') || display === 'contents' || display === 'table-cell') walk.hasPendingSpace = true;
  else addMarker(walk, BREAK);
}

/** @type {(el: Element, context: WalkContext) => boolean} */
function isMessage(el, { flags }) {
  const classes = flags & TEXT_IS_EXACT ? null : getAttribute(el, 'class');
  return classes !== null && MESSAGE_CLASS.test(classes) && (el.textContent ?? '').length < 600;
}

/** @type {(walk: Walk, info: ElementInfo, el: Element, context: WalkContext) => void} */
function walkInside(walk, info, el, context) {
  info.opens = true;
  walkChildren(walk, el, context, true);
  addMarker(walk, CLOSE);
}

/** @type {(context: WalkContext, isReported: boolean) => WalkContext} */
const suppressTextIf = (context, isReported) => (isReported ? { ...context, suppressesText: true } : context);

/** @type {(walk: Walk, el: Element, style: CSSStyleDeclaration, context: WalkContext, box?: DOMRect) => void} */
function walkVisibleElement(walk, el, style, context, box) {
  const tag = getTagName(el);
  if (tag === 'label' && el instanceof HTMLLabelElement && el.control) return walkLabel(walk, el, el.control, context);
  if (tag === 'input' && isRestylableInput(el) && getVisibleProxy(el) !== el) return;
  const kind = getElementKind(el);
  const { role, clickable } = kind;
  if (role === 'row' || role === 'listitem') return walkRow(walk, el, kind, context);
  const isCell = CELL_ROLES.has(role);
  if (isCell) addMarker(walk, CELL);
  if (tag === 'select' && el instanceof HTMLSelectElement) return walkSelect(walk, el, kind, context);
  if (role === 'listbox' || (CONTAINER_ROLES.has(role) && !clickable)) {
    walkContainer(walk, el, kind, style, context);
  } else if (
    role === 'heading' &&
    !walk.isExhaustive &&
    (isLinkTitle(el) || (!clickable && (context.suppressesText || !el.hasChildNodes())))
  ) {
    walkChildren(walk, el, context, true);
  } else if (clickable || role === 'heading' || (isCell && matchesSelector(el, '[tabindex],[aria-selected]'))) {
    walkListedElement(walk, el, addElement(walk, el, kind, el, box), context);
  } else if (GRAPHIC_ROLES.has(role)) {
    if (!context.suppressesText && (role !== 'image' || getAccessibleName(el, role))) addElement(walk, el, kind);
    if (el instanceof HTMLImageElement && el.useMap) walkImageMap(walk, el);
    if (el instanceof SVGElement) walkChildren(walk, el, context, false);
  } else if ((ROLES_SHOWN_IF_NAMED.has(role) && getAccessibleName(el, role)) || (box && isScrollContainer(el, style))) {
    walkContainer(walk, el, kind, style, context);
  } else {
    walkChildren(
      walk,
      el,
      suppressTextIf(context, (tag === 'legend' || tag === 'caption') && isNameOfParent(el)),
      true,
    );
  }
}

/** @param {Element} caption */
function isNameOfParent(caption) {
  const parent = /** @type {Element} */ (caption.parentElement);
  if (!matchesSelector(caption, 'fieldset > legend:first-of-type, table > caption') || !getRole(parent)) return false;
  return getAccessibleName(parent, getRole(parent)) === getContentName(caption);
}

/**
 * Walks the children of a listed element if they have content that its name omits.
 * @type {(walk: Walk, el: Element, info: ElementInfo, context: WalkContext) => void}
 */
function walkListedElement(walk, el, info, context) {
  const { role, name } = info;
  if (role !== 'link' && (isValueField(el) || isRichEditor(el))) return;
  const isLabelled = role === 'generic' && matchesSelector(el, '[aria-label],[aria-labelledby]');
  const isReported = name.length <= MAX_RENDERED_NAME_LENGTH && !isLabelled;
  const hasMore =
    el.firstElementChild && (!CONTROL_ROLES.has(role) || role === 'tab' || el.querySelector(CONTROL_SELECTOR));
  if (!isReported || hasMore || getShadowRoot(el)) walkInside(walk, info, el, suppressTextIf(context, isReported));
}

/**
 * A minor heading that contains only a link would duplicate the link's name.
 * @param {Element} heading
 */
export function isLinkTitle(heading) {
  const link = matchesSelector(heading, 'h3,h4,h5,h6') ? heading.querySelector('a[href]') : null;
  return link !== null && link.textContent?.trim() === heading.textContent?.trim();
}

/** @type {(walk: Walk, image: HTMLImageElement) => void} */
function walkImageMap(walk, image) {
  const map = [...document.getElementsByTagName('map')].find(({ name }) => `#${name}` === image.useMap);
  for (const area of map?.areas ?? []) addElement(walk, area, getElementKind(area), image);
}

/** @type {(walk: Walk, label: HTMLLabelElement, control: HTMLElement, context: WalkContext) => void} */
function walkLabel(walk, label, control, context) {
  const proxy = getVisibleProxy(control);
  if (proxy === label) addElement(walk, control, getElementKind(control), label);
  const isControlName = () =>
    matchesSelector(control, '[aria-label],[aria-labelledby]') ||
    (label.textContent ?? '').length > MAX_RENDERED_NAME_LENGTH
      ? getAccessibleName(control, getRole(control)) === getSingleLineText(label)
      : true;
  walkChildren(walk, label, suppressTextIf(context, proxy !== undefined && isControlName()), true);
}

/** @type {(walk: Walk, el: Element, kind: ElementKind, context: WalkContext) => void} */
function walkRow(walk, el, kind, context) {
  addMarker(walk, OPEN_ROW);
  const isSelectable = kind.clickable || (matchesSelector(el, '[aria-selected],[tabindex]') && !isDivider(el));
  const info = isSelectable ? addElement(walk, el, { ...kind, clickable: true }) : undefined;
  const isReported = info !== undefined && kind.role === 'listitem' && info.name.length <= MAX_RENDERED_NAME_LENGTH;
  walkChildren(walk, el, suppressTextIf(context, isReported), true);
  addMarker(walk, CLOSE);
}

/** @type {(walk: Walk, select: HTMLSelectElement, kind: ElementKind, context: WalkContext) => void} */
function walkSelect(walk, select, kind, context) {
  const info = addElement(walk, select, kind);
  const hasPopup = !select.multiple && select.size <= 1;
  if (hasPopup && !walk.isExhaustive) return;
  Object.assign(info, { opens: true, size: select.length });
  if (!hasPopup) walkChildren(walk, select, context, false);
  else
    for (const option of select.options)
      if (!option.hidden) addElement(walk, option, { role: 'option', clickable: true }, option);
  addMarker(walk, CLOSE);
}

/** @type {(walk: Walk, el: Element, kind: ElementKind, style: CSSStyleDeclaration, context: WalkContext) => void} */
function walkContainer(walk, el, kind, style, context) {
  const text = LIVE_ROLES.has(kind.role) || kind.role === 'tooltip' ? getSingleLineText(el) : undefined;
  if (text === '') return;
  const info = addElement(walk, el, kind);
  if (isScrollContainer(el, style)) info.states.scrollable = true;
  if (kind.role === 'iframe') return;
  const isReported = text !== undefined && text.length <= 300 && (info.name === '' || info.name === text);
  if (isReported) info.name = text;
  if (el instanceof HTMLTableElement) info.size = countVisible(el.rows);
  else if (['list', 'listbox', 'menu'].includes(kind.role)) info.size = countVisible(el.children);
  walkInside(walk, info, el, suppressTextIf(context, isReported));
}

/** @param {HTMLCollection} items */
function countVisible(items) {
  /** @type {Element[]} */
  const all = [];
  pushAll(all, items);
  return all.filter((item) => item.hasChildNodes() && nativeCheckVisibility.call(item)).length;
}
