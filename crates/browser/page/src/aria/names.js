// Computes an element's accessible name as Chrome's accessibility tree does.

import { TEXT_NODE, findElementsByIds, getAttribute, getTagName, getTreeRoot, matchesSelector } from '../dom/native.js';
import { memoizePerPass } from '../dom/pass-cache.js';
import { getDefaultDisplay, getStyle, isInvisibleStyle } from '../dom/styles.js';
import { normalizeWhitespace, omitBlank } from '../dom/text.js';
import { getChildNodes, hasAncestorMatching } from '../dom/tree.js';
import { isSecret } from '../security/secret-fields.js';
import { applyTextTransform, getGeneratedText, mayGenerateText } from './generated-text.js';
import { getExplicitRole, getRole } from './roles.js';

/**
 * @typedef {object} NameTraversal
 * @property {Element} root
 * @property {Set<Element>} visited Elements that have already contributed. This also breaks cycles.
 * @property {boolean} referenced Inside the target of an aria-labelledby, where no further one is followed.
 * @property {boolean} withHidden Inside a hidden target of an aria-labelledby, where hidden content is included.
 * @property {boolean} withInvisible The traversal began under `visibility: hidden`, which every descendant inherits.
 * @property {number} depth
 */

const ROLES_NAMED_BY_CONTENT = new Set(
  `button cell checkbox columnheader doc-subtitle gridcell heading link menuitem menuitemcheckbox menuitemradio option
  radio rowheader switch tab term tooltip treeitem`.split(/\s+/),
);

/** Containers whose content is no part of an ancestor's name. */
const ROLES_EXCLUDED_FROM_NAMES = new Set(
  `alert alertdialog application article audio banner blockquote combobox comment complementary contentinfo dialog
  document feed figure form graphics-document graphics-symbol grid group iframe image listbox log main marquee menu
  menubar meter navigation note progressbar radiogroup rowgroup scrollbar search sectionfooter sectionheader separator
  slider spinbutton status suggestion table tablist tabpanel timer toolbar tree treegrid video`.split(/\s+/),
);

const SPACE_SEPARATED_ROLES = new Set(
  'button checkbox menuitem menuitemcheckbox menuitemradio radio switch tab textbox searchbox'.split(' '),
);

const TAGS_WITHOUT_TEXT = new Set(
  'base datalist desc head link meta metadata noembed noframes noscript rp script style template title'.split(' '),
);

/** Scripts can nest elements deeply enough to overflow the stack. */
const MAX_NAME_DEPTH = 200;

/**
 * The accessible name. For a hidden element, the name it would have if shown.
 * @param {Element} el
 * @param {string} role
 * @returns {string}
 */
export function getAccessibleName(el, role) {
  const walk = createNameTraversal(el);
  const explicitName = getExplicitName(el, walk);
  if (explicitName !== undefined) return normalizeWhitespace(explicitName);
  const content = isNamedByContent(el, role) ? normalizeWhitespace(getNameFromContent(el, getStyle(el), walk)) : '';
  return content || normalizeWhitespace(getFallbackName(el));
}

export const getOwnName = memoizePerPass((el) => {
  const role = getRole(el);
  return role || matchesSelector(el, '[aria-label],[title]') ? getAccessibleName(el, role) : '';
});

/**
 * The name from the element's content, regardless of its role.
 * @param {Element} el
 * @returns {string}
 */
export function getContentName(el) {
  return normalizeWhitespace(getNameFromContent(el, getStyle(el), createNameTraversal(el)));
}

/**
 * @param {Element} el
 * @returns {NameTraversal}
 */
export function createNameTraversal(el) {
  return { root: el, visited: new Set([el]), referenced: false, withHidden: false, withInvisible: false, depth: 0 };
}

/**
 * @param {Element} el
 * @param {string} role
 */
export function isNamedByContent(el, role) {
  if (role === 'row') return hasAncestorMatching(el, '[role=grid],[role=treegrid]');
  return ROLES_NAMED_BY_CONTENT.has(role);
}

/**
 * The name from ARIA or HTML attributes and labels, which takes precedence over content.
 * @param {Element} el
 * @param {NameTraversal} walk
 * @returns {string | undefined}
 */
export function getExplicitName(el, walk) {
  return getNameFromReferences(el, walk) ?? omitBlank(getAttribute(el, 'aria-label')) ?? getNativeName(el, walk);
}

/**
 * @param {Element} el
 * @param {NameTraversal} walk
 */
function getNameFromReferences(el, walk) {
  if (walk.referenced || getAttribute(el, 'aria-labelledby') === null) return undefined;
  const parts = getLabellingElements(el).map((target) => {
    const withHidden = isHiddenFromNames(target);
    const inner = { ...walk, visited: new Set([el]), referenced: true, withHidden };
    inner.visited.delete(target);
    const part = getNamePart(target, inner, target === el ? 'self' : 'label');
    walk.visited.add(target);
    return part;
  });
  return omitBlank(parts.join(' '));
}

/**
 * @param {Element} el
 * @returns {Element[]}
 */
function getLabellingElements(el) {
  const ids = getAttribute(el, 'aria-labelledby')?.trim();
  // The attribute is empty if a script assigned `ariaLabelledByElements`.
  return ids ? findElementsByIds(el, ids) : Array.from(el.ariaLabelledByElements ?? []);
}

/** @param {Element} el */
function isHiddenFromNames(el) {
  const shown = Element.prototype.checkVisibility.call(el, { visibilityProperty: true });
  if (!shown && getComputedStyle(el).display !== 'contents') return true;
  return Element.prototype.closest.call(el, '[aria-hidden=true]') !== null;
}

/**
 * @param {Element} el
 * @param {NameTraversal} walk
 * @returns {string | undefined}
 */
function getNativeName(el, walk) {
  switch (el.localName) {
    case 'a':
      return el instanceof SVGElement ? getSvgTitle(el) : undefined;
    case 'input':
      return getNameFromLabels(el, walk) ?? getInputCaption(/** @type {HTMLInputElement} */ (el));
    case 'button':
    case 'meter':
    case 'output':
    case 'progress':
    case 'select':
    case 'textarea':
      return getNameFromLabels(el, walk);
    case 'img':
    case 'area':
      return el.getAttribute('alt') || undefined;
    case 'option':
    case 'optgroup':
      return omitBlank(el.getAttribute('label'));
    case 'fieldset':
      return getNameFromChild(el, 'legend', walk);
    case 'table':
      return getNameFromChild(el, 'caption', walk) ?? omitBlank(el.getAttribute('summary'));
    default:
      if (el instanceof SVGElement) return getSvgTitle(el);
      return getTagName(el).includes('-') ? getNameFromLabels(el, walk) : undefined;
  }
}

/** @param {SVGElement} el */
function getSvgTitle(el) {
  return omitBlank(el.querySelector(':scope > title')?.textContent) ?? omitBlank(el.getAttribute('xlink:title'));
}

/** @param {HTMLInputElement} input */
export function getInputCaption(input) {
  const value = input.getAttribute('value');
  switch (input.type) {
    case 'button':
      return omitBlank(value);
    case 'submit':
      return value === null ? 'Submit' : omitBlank(value);
    case 'reset':
      return value === null ? 'Reset' : omitBlank(value);
    case 'image':
      return input.alt || value || input.title || 'Submit';
    case 'file':
      return input.multiple ? 'Choose Files' : 'Choose File';
    default:
      return undefined;
  }
}

/**
 * @param {Element} el
 * @param {string} tag
 * @param {NameTraversal} walk
 */
function getNameFromChild(el, tag, walk) {
  const child = el.querySelector(`:scope > ${tag}`);
  return child ? omitBlank(getNamePart(child, walk, 'label')) : undefined;
}

/**
 * @param {Element} control
 * @param {NameTraversal} walk
 */
function getNameFromLabels(control, walk) {
  const labels = getLabelsByControl(/** @type {Element} */ (getTreeRoot(control))).get(control);
  if (!labels) return undefined;
  const withInvisible = isInvisibleStyle(getComputedStyle(control));
  return omitBlank(labels.map((label) => getNamePart(label, { ...walk, withInvisible }, 'label')).join(' '));
}

/** `control.labels` for a whole tree: the property itself scans the document for each control. */
const getLabelsByControl = memoizePerPass((root) => {
  /** @type {Map<Element, HTMLLabelElement[]>} */
  const index = new Map();
  const { querySelectorAll } = root instanceof Element ? Element.prototype : /** @type {Element} */ (root);
  for (const label of /** @type {NodeListOf<HTMLLabelElement>} */ (querySelectorAll.call(root, 'label'))) {
    const { control } = label;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  return index;
});

/**
 * Unlike in Chrome, this also applies to a field with an empty or hidden label.
 * @param {Element} el
 */
function getFallbackName(el) {
  const isField = matchesSelector(el, 'textarea,input:not([type=checkbox],[type=radio],[type=range])');
  return (
    omitBlank(getAttribute(el, 'title')) ??
    omitBlank(isField ? el.getAttribute('placeholder') : null) ??
    getAttribute(el, 'aria-placeholder') ??
    ''
  );
}

/**
 * The element's contribution to another's name, padded with spaces unless it is inline.
 * @param {Element} el
 * @param {NameTraversal} walk
 * @param {'content' | 'label' | 'self'} relation The relation of `el` to the element being named.
 * @returns {string}
 */
function getNamePart(el, walk, relation) {
  const tag = getTagName(el);
  if (walk.visited.has(el) || (relation === 'content' && TAGS_WITHOUT_TEXT.has(tag))) return '';
  walk.visited.add(el);
  const style = getStyle(el);
  const display = style.display || getDefaultDisplay(el);
  const gap = display === 'inline' ? '' : ' ';
  if (!walk.withHidden) {
    if (display === 'none') return '';
    if (getAttribute(el, 'aria-hidden') === 'true' || getAttribute(el, 'inert') !== null) {
      return display.startsWith('inline') ? '' : ' ';
    }
    // A descendant can make itself visible again.
    if (!walk.withInvisible && isInvisibleStyle(style)) return getNameFromContent(el, style, walk);
  }
  // Chrome treats a <wbr> as a space too, even inside a word.
  if (tag === 'br' || tag === 'wbr') return ' ';

  const role = getRole(el);
  if (role === '' && getExplicitRole(el) === 'none') return gap + getNameFromContent(el, style, walk) + gap;
  const explicitName = (relation === 'self' ? undefined : getEmbeddedValue(el, role)) ?? getExplicitName(el, walk);
  if (explicitName !== undefined) return ` ${explicitName} `;

  const excludesContent = relation === 'content' && !walk.referenced && isContentExcluded(el, role);
  const content = excludesContent ? '' : getNameFromContent(el, style, walk);
  if (content.trim()) return gap || SPACE_SEPARATED_ROLES.has(role) ? ` ${content} ` : content;
  const fallback = role || relation !== 'content' || walk.referenced ? getFallbackName(el) : '';
  if (fallback || role === 'image') return ` ${fallback} `;
  return content || (display.startsWith('inline') ? '' : ' ');
}

/**
 * @param {Element} el
 * @param {string} role
 */
function isContentExcluded(el, role) {
  if (!ROLES_EXCLUDED_FROM_NAMES.has(role)) return false;
  // Chrome gives these internal roles, whose content is included.
  return !matchesSelector(el, ':is(address,details,footer,svg):not([role])');
}

/**
 * The value that a control contributes to another's name, as in "Remind me in [5] days".
 * @param {Element} el
 * @param {string} role
 * @returns {string | undefined}
 */
function getEmbeddedValue(el, role) {
  const tag = el.localName;
  if (role === '') return undefined;
  if (isSecret(el)) return '';
  if (tag === 'select') {
    const { selectedOptions } = /** @type {HTMLSelectElement} */ (el);
    return omitBlank(Array.from(selectedOptions, (option) => option.ariaLabel || option.label).join(' '));
  }
  const { value } = /** @type {HTMLInputElement} */ (el);
  switch (role) {
    case 'combobox':
    case 'searchbox':
    case 'textbox':
      return omitBlank(tag === 'input' || tag === 'textarea' ? value : /** @type {HTMLElement} */ (el).innerText);
    case 'listbox':
      return omitBlank(
        Array.from(el.querySelectorAll('[aria-selected=true]'), (option) => option.textContent).join(' '),
      );
    case 'meter':
    case 'progressbar':
    case 'scrollbar':
    case 'slider':
    case 'spinbutton':
      return omitBlank(el.ariaValueText ?? el.ariaValueNow ?? String(value ?? ''));
    default:
      return undefined;
  }
}

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {NameTraversal} walk
 * @returns {string}
 */
function getNameFromContent(el, style, walk) {
  const tag = el.localName;
  if (walk.depth >= MAX_NAME_DEPTH || tag === 'textarea' || tag === 'select' || isSecret(el)) return '';
  const isCollapsed = tag === 'details' && !walk.withHidden && !el.hasAttribute('open');
  const isInvisible = isInvisibleStyle(style);
  if (el === walk.root) walk.withInvisible ||= isInvisible;
  const showsText = !isInvisible || walk.withInvisible || walk.withHidden;
  const children = getOwnedChildren(el);
  let text = '';
  /** @type {string | undefined} */
  let transform;
  walk.depth++;
  for (let i = 0; i < children.length; i++) {
    const child = /** @type {Element} */ (children[i]);
    if (isCollapsed && child.localName !== 'summary') continue;
    if (child.nodeType === TEXT_NODE) {
      if (showsText) text += applyTextTransform(child.nodeValue ?? '', (transform ??= style.textTransform));
    } else if (child.localName) {
      text += getNamePart(child, walk, 'content');
    }
  }
  walk.depth--;
  if (walk.withHidden || !showsText || !mayGenerateText(el)) return text;
  return getGeneratedText(el, '::before') + text + getGeneratedText(el, '::after');
}

/**
 * The children, followed by the targets of aria-owns.
 * @param {Element} el
 * @returns {ArrayLike<Node>}
 */
function getOwnedChildren(el) {
  const ids = getAttribute(el, 'aria-owns');
  return ids ? [...getChildNodes(el), ...findElementsByIds(el, ids)] : getChildNodes(el);
}
