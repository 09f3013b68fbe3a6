// Reports what an action changed in the document.

import { getAccessibleName } from '../aria/names.js';
import { CELL_ROLES, CONTROL_ROLES, LIVE_ROLES, getRole, isControl } from '../aria/roles.js';
import { getSingleLineText } from '../content/read.js';
import { getEditingHost, isEditingHost, isRichEditor, isValueField } from '../dom/fields.js';
import { findKey, getElementByKey } from '../dom/keys.js';
import { DIALOG_SELECTOR, MESSAGE_CLASS, SKIPPED_TAGS } from '../dom/markup.js';
import { getAttribute, getTagName, isElement, matchesSelector } from '../dom/native.js';
import { BLOCK_TAGS } from '../dom/styles.js';
import { normalizeWhitespace } from '../dom/text.js';
import {
  compareDocumentOrder,
  filterOutermost,
  findClosest,
  getActiveDescendant,
  getChildNodes,
  getFocusedElement,
  isPageRoot,
} from '../dom/tree.js';
import { findContextContainer } from '../elements/context.js';
import { MAX_NAME_LENGTH, describeElement } from '../elements/element-info.js';
import { getStates } from '../elements/states.js';
import { getVisibleProxy, isInHiddenSubtree } from '../layout/visibility.js';
import { getActionChanges, isInAddedSubtree, serializeFieldState } from '../tracking/action-changes.js';
import { isHiddenRoot, scanActionVisibility } from '../tracking/visibility-changes.js';
import { BREAK, CELL, CLOSE, OPEN_ROW, addMarker, addText } from './items.js';
import { isLinkTitle, walkFrom } from './walk.js';

/** @import { ReadonlyActionChanges, TrackedMessage } from '../tracking/action-changes.js' */
/** @import { Walk } from './items.js' */

const MAX_CHANGED_ITEMS = 3000;

/**
 * Lists the content of a removed or hidden subtree. It has no layout, so tag names substitute for styles.
 * @type {(walk: Walk, el: Element, isRoot: boolean) => void}
 */
function walkRemoved(walk, el, isRoot) {
  const tag = getTagName(el);
  if (SKIPPED_TAGS.has(tag) || walk.items.length > MAX_CHANGED_ITEMS) return;
  if (!isRoot && isHiddenRoot(el) && !getActionChanges()?.removed.has(el)) return;
  const role = getRole(el);
  const isRow = role === 'row' || role === 'listitem' || tag === 'tr';
  const isBlock = BLOCK_TAGS.has(tag) && tag !== 'td' && tag !== 'th';
  // A popup is reported as one line.
  const isPopup =
    role === 'menu' || (role.endsWith('dialog') && (findKey(el) !== undefined || getAccessibleName(el, role) !== ''));
  if (isRow) addMarker(walk, OPEN_ROW);
  else if (tag === 'td' || tag === 'th' || CELL_ROLES.has(role)) addMarker(walk, CELL);
  else if (isBlock || tag === 'br') addMarker(walk, BREAK);
  if ((CONTROL_ROLES.has(role) && role !== 'listbox') || (role === 'heading' && !isLinkTitle(el)) || isPopup) {
    const name = getAccessibleName(el, role).slice(0, MAX_NAME_LENGTH);
    walk.items.push({ key: findKey(el) ?? 0, role, name, box: [0, 0, 0, 0], states: getStates(el, role) });
    if (isPopup) return addMarker(walk, BREAK);
    for (const inner of el.querySelectorAll('a[href],button,input')) walkRemoved(walk, inner, false);
  } else if (!(el instanceof HTMLLabelElement && (el.htmlFor || el.control))) {
    for (const child of getChildNodes(el)) {
      if (child instanceof Text) addText(walk, child.data, 0);
      if (!isElement(child)) continue;
      if (child.previousSibling instanceof Element) addText(walk, ' ', 0);
      walkRemoved(walk, child, false);
    }
  }
  if (isRow || isBlock) addMarker(walk, isRow ? CLOSE : BREAK);
}

/**
 * The part of the page to show for a change of text: its control, or its row or line if that is short.
 * @param {Element} el
 */
function getChangeRegion(el) {
  const isShort = (/** @type {Element} */ element) =>
    (element.textContent ?? '').length <= 300 && element.childElementCount <= 12;
  const namedAncestor = findClosest(
    el,
    (element) => isControl(element) || LIVE_ROLES.has(getRole(element)) || getRole(element) === 'heading',
  );
  const line =
    findClosest(namedAncestor ?? el, (element) => !getComputedStyle(element).display.startsWith('inline')) ?? el;
  const container = findContextContainer(namedAncestor ?? el);
  if (container && isShort(container) && !matchesSelector(container, DIALOG_SELECTOR)) return container;
  return namedAncestor && namedAncestor.childElementCount <= 12
    ? namedAncestor
    : isShort(line) && !isPageRoot(line)
      ? line
      : el;
}

/**
 * Changes inside an editor are reported as its value.
 * @param {Element} el
 */
const isReportable = (el) => el.isConnected && !isInHiddenSubtree(el) && (isEditingHost(el) || !getEditingHost(el));

/**
 * The elements whose value or state changed.
 * @param {ReadonlyActionChanges} changes
 */
function listStateChanges(changes) {
  /** @type {Set<Element>} */
  const changed = new Set();
  for (const [field, state] of changes.values) if (serializeFieldState(field) !== state) changed.add(field);
  for (const [el, oldValues] of changes.stateChanges) {
    if (getTagName(el) === 'dialog' || [...oldValues].every(([name, old]) => getAttribute(el, name) === old)) continue;
    changed.add((el instanceof HTMLDetailsElement && el.querySelector('summary')) || el);
  }
  return [...changed].filter((el) => el.isConnected && getRole(el) && getVisibleProxy(el));
}

/**
 * The fields that failed validation, unless the page only validated them because another field was set.
 * @param {ReadonlyActionChanges} changes
 */
function listInvalidFields({ invalidFields, assignedValues }) {
  const fields = /** @type {Field[]} */ ([...invalidFields]).filter((field) => field.validationMessage);
  return assignedValues.size === 0 || fields.some((field) => field === getFocusedElement()) ? fields.slice(0, 10) : [];
}

/**
 * The messages that appeared and disappeared. Plain text that other reported text replaced is omitted.
 * @type {(changes: ReadonlyActionChanges, isReported: (el: Element) => boolean) => PageMessage[]}
 */
function listTransientMessages(changes, isReported) {
  const wasMissed = (/** @type {TrackedMessage} */ { role, source, text }) => {
    if (!isReportable(source) || !getSingleLineText(source)) return true;
    const isIntermediate = !role && !MESSAGE_CLASS.test(getAttribute(source, 'class') ?? '') && isReported(source);
    return !isIntermediate && !getSingleLineText(source).includes(text);
  };
  return changes.messages.filter(wasMissed).map(({ role, text }) => ({ role, text }));
}

/** @type {(changes: ReadonlyActionChanges, target?: Element) => ChangeReport} */
function buildDiff(changes, target) {
  scanActionVisibility(changes, target);
  /** @type {Walk} */
  const removedWalk = { items: [], offscreenLimit: Infinity, required: new Set(), isExhaustive: false };
  const isEditing = target !== undefined && isRichEditor(target);
  for (const el of isEditing ? [] : filterOutermost(changes.removed)) {
    if (!isHiddenRoot(el) || el.isConnected) walkRemoved(removedWalk, el, true);
    addMarker(removedWalk, BREAK);
  }
  /** @type {Set<Element>} */
  const rewritten = new Set();
  for (const [el, texts] of changes.textChanges) {
    const [before, after] = [texts.before, texts.after].map((parts) => normalizeWhitespace(parts.join('')));
    if (before === after || !isReportable(el) || getEditingHost(el) || isInAddedSubtree(changes, el)) continue;
    if (after && rewritten.size < 200) rewritten.add(getChangeRegion(el));
    else if (!isValueField(el)) removedWalk.items.push([before, 0], BREAK);
  }
  const isInRegion = (/** @type {Element} */ el) => findClosest(el, (ancestor) => rewritten.has(ancestor)) !== null;
  const isReported = (/** @type {Element} */ el) => isInAddedSubtree(changes, el) || isInRegion(el);
  const added = filterOutermost([...changes.added].filter(isReportable)).filter((el) => !isInRegion(el));
  const changed = listStateChanges(changes).filter((el) => !isReported(el));
  const focused = getActiveDescendant();
  /** @param {Element[]} roots */
  const listItems = (roots) =>
    walkFrom(roots.slice(0, MAX_CHANGED_ITEMS).sort(compareDocumentOrder), MAX_CHANGED_ITEMS, {
      includesAboveViewport: true,
    });
  return {
    added: listItems(added),
    removed: removedWalk.items,
    rewritten: listItems(filterOutermost(rewritten)),
    changed: changed.slice(0, 200).map(describeElement),
    transient: listTransientMessages(changes, isReported),
    invalid: listInvalidFields(changes).map((field) => [describeElement(field), field.validationMessage]),
    focused: focused && focused !== changes.focused && focused !== target ? describeElement(focused) : undefined,
    target: target && describeElement(target),
    mutations: changes.mutationCount,
    scrolledTo: scrollY !== changes.scrollY ? Math.round(scrollY) : undefined,
  };
}

/** @type {(request: CallRequest<'reportChanges'>, pending?: string[]) => Optional<ChangeReport>} */
export function reportAction({ key }, pending) {
  const changes = getActionChanges();
  return changes && { ...buildDiff(changes, key ? getElementByKey(key) : undefined), pending };
}
