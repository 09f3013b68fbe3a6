// Computes an element's ARIA role as Chrome's accessibility tree does.

import { isEditingHost } from '../dom/fields.js';
import { getAttribute, getTagName, matchesSelector } from '../dom/native.js';
import { getParent, hasAncestorMatching } from '../dom/tree.js';
import { isDataTable } from './data-tables.js';

const ARIA_ROLES = new Set(
  `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  comment complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic
  graphics-document graphics-object graphics-symbol grid gridcell group heading image img insertion link list listbox
  listitem log main mark marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note
  option paragraph presentation progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox
  sectionfooter sectionheader separator slider spinbutton status strong subscript suggestion superscript switch tab
  table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem
  doc-abstract doc-acknowledgments doc-afterword doc-appendix doc-backlink doc-biblioentry doc-bibliography
  doc-biblioref doc-chapter doc-colophon doc-conclusion doc-cover doc-credit doc-credits doc-dedication doc-endnote
  doc-endnotes doc-epigraph doc-epilogue doc-errata doc-example doc-footnote doc-foreword doc-glossary doc-glossref
  doc-index doc-introduction doc-noteref doc-notice doc-pagebreak doc-pagefooter doc-pageheader doc-pagelist doc-part
  doc-preface doc-prologue doc-pullquote doc-qna doc-subtitle doc-tip doc-toc`.split(/\s+/),
);

/** Roles that are reported under another name. The publishing roles here are ARIA's subclasses of `link`. */
const ARIA_ROLE_SYNONYMS = new Map([
  ['img', 'image'],
  ['directory', 'list'],
  ['presentation', 'none'],
  ['doc-backlink', 'link'],
  ['doc-biblioref', 'link'],
  ['doc-glossref', 'link'],
  ['doc-noteref', 'link'],
]);

/** Tags whose role depends on nothing else. */
const ROLES_BY_TAG = new Map(
  Object.entries({
    address: 'group',
    article: 'article',
    audio: 'audio',
    blockquote: 'blockquote',
    button: 'button',
    canvas: 'canvas',
    caption: 'caption',
    code: 'code',
    dd: 'definition',
    del: 'deletion',
    details: 'group',
    dfn: 'term',
    dialog: 'dialog',
    dt: 'term',
    em: 'emphasis',
    fieldset: 'group',
    figure: 'figure',
    form: 'form',
    frame: 'iframe',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    hgroup: 'group',
    hr: 'separator',
    iframe: 'iframe',
    ins: 'insertion',
    main: 'main',
    mark: 'mark',
    math: 'math',
    menu: 'list',
    meter: 'meter',
    nav: 'navigation',
    ol: 'list',
    optgroup: 'group',
    option: 'option',
    output: 'status',
    p: 'paragraph',
    progress: 'progressbar',
    s: 'deletion',
    search: 'search',
    strong: 'strong',
    sub: 'subscript',
    sup: 'superscript',
    textarea: 'textbox',
    time: 'time',
    ul: 'list',
    video: 'video',
  }),
);

const GLOBAL_ARIA_ATTRIBUTES =
  '[aria-atomic],[aria-busy],[aria-controls],[aria-current],[aria-describedby],[aria-description],[aria-details],' +
  '[aria-flowto],[aria-keyshortcuts],[aria-label],[aria-labelledby],[aria-live],[aria-owns],[aria-relevant],' +
  '[aria-roledescription]';

const FOCUSABLE_SELECTOR =
  ':is(a[href],area[href],button,input,select,textarea,summary,iframe,[tabindex],[contenteditable]:read-write):not(:disabled)';

const SECTIONING_CONTENT =
  'article,aside,nav,section,[role=article],[role=complementary],[role=navigation],[role=region]';

/** @type {ReadonlySet<string>} */
export const CONTROL_ROLES = new Set(
  `button link textbox searchbox combobox listbox option checkbox radio switch slider spinbutton tab menuitem
  menuitemcheckbox menuitemradio treeitem`.split(/\s+/),
);

/** @type {ReadonlySet<string>} */
export const BUTTON_LIKE_ROLES = new Set(['button', 'link', 'menuitem', 'option', 'tab']);
/** @type {ReadonlySet<string>} */
export const LIVE_ROLES = new Set(['alert', 'status']);
/** @type {ReadonlySet<string>} */
export const CELL_ROLES = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);

/**
 * The ARIA role, or '' for a generic element.
 * @param {Element} el
 * @returns {string}
 */
export function getRole(el) {
  const declared = getExplicitRole(el);
  if (declared === '') return getImplicitRole(el);
  if (declared === 'generic') return '';
  if (declared !== 'none') return declared;
  // ARIA ignores `role=none` on an element that is focusable or has a global ARIA attribute.
  return matchesSelector(el, FOCUSABLE_SELECTOR) || matchesSelector(el, GLOBAL_ARIA_ATTRIBUTES)
    ? getImplicitRole(el)
    : '';
}

/**
 * The first usable token of the role attribute.
 * @param {Element} el
 */
export function getExplicitRole(el) {
  const tokens = getAttribute(el, 'role');
  if (!tokens) return '';
  for (const token of tokens.toLowerCase().split(/\s+/)) {
    if (!ARIA_ROLES.has(token)) continue;
    if ((token === 'region' || token === 'form') && !hasAuthorName(el)) continue;
    return ARIA_ROLE_SYNONYMS.get(token) ?? token;
  }
  return '';
}

/**
 * @param {Element} el
 * @returns {string}
 */
function getImplicitRole(el) {
  const tag = getTagName(el);
  switch (tag) {
    case 'div':
    case 'span':
      return isEditingHost(el) ? 'textbox' : '';
    case 'a':
    case 'area':
      return el.hasAttribute('href') || el.hasAttribute('onclick') || el.hasAttribute('xlink:href') ? 'link' : '';
    case 'input':
      return getInputRole(/** @type {HTMLInputElement} */ (el));
    case 'select': {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (el);
      return size > 1 || (multiple && size !== 1) ? 'listbox' : 'combobox';
    }
    case 'summary':
      return el.parentElement?.localName === 'details' ? 'button' : '';
    case 'img':
      return el.getAttribute('alt') !== '' || hasAuthorName(el) || el.hasAttribute('tabindex') ? 'image' : '';
    case 'svg':
      return 'image';
    case 'li': {
      const list = getParent(el);
      return list && getExplicitRole(list) === 'none' ? '' : 'listitem';
    }
    case 'table':
      return isDataTable(el) ? 'table' : '';
    case 'thead':
    case 'tbody':
    case 'tfoot':
      return getEnclosingTableRole(el) && 'rowgroup';
    case 'tr':
      return getEnclosingTableRole(el) && 'row';
    case 'td': {
      const table = getEnclosingTableRole(el);
      return table && (table === 'table' ? 'cell' : 'gridcell');
    }
    case 'th':
      return getEnclosingTableRole(el) && getHeaderCellRole(el);
    case 'section':
      return hasAuthorName(el) ? 'region' : '';
    case 'aside':
      return hasAuthorName(el) || !hasAncestorMatching(el, SECTIONING_CONTENT) ? 'complementary' : '';
    case 'header':
      return hasAncestorMatching(el, `${SECTIONING_CONTENT},main,[role=main]`) ? 'sectionheader' : 'banner';
    case 'footer':
      return hasAncestorMatching(el, `${SECTIONING_CONTENT},main,[role=main]`) ? 'sectionfooter' : 'contentinfo';
    default:
      return ROLES_BY_TAG.get(tag) ?? (isEditingHost(el) ? 'textbox' : '');
  }
}

/** @param {HTMLInputElement} input */
function getInputRole(input) {
  switch (input.type) {
    case 'hidden':
      return '';
    case 'button':
    case 'file':
    case 'image':
    case 'reset':
    case 'submit':
      return 'button';
    case 'checkbox':
    case 'radio':
      return input.type;
    case 'range':
      return 'slider';
    case 'number':
      return input.list ? 'combobox' : 'spinbutton';
    case 'search':
      return input.list ? 'combobox' : 'searchbox';
    case 'email':
    case 'tel':
    case 'text':
    case 'url':
      return input.list ? 'combobox' : 'textbox';
    default:
      return 'textbox';
  }
}

/** @param {Element} el */
function hasAuthorName(el) {
  return ['aria-label', 'aria-labelledby', 'title'].some((name) => getAttribute(el, name)?.trim());
}

/**
 * `table`, `grid` or `treegrid` inside a data table; '' inside a layout table.
 * @param {Element} part
 */
function getEnclosingTableRole(part) {
  for (let ancestor = getParent(part); ancestor; ancestor = getParent(ancestor)) {
    if (ancestor.localName !== 'table') continue;
    const role = getRole(ancestor);
    return role === 'table' || role === 'grid' || role === 'treegrid' ? role : '';
  }
  return '';
}

/** @param {Element} th */
function getHeaderCellRole(th) {
  const scope = th.getAttribute('scope')?.toLowerCase();
  if (scope === 'row' || scope === 'rowgroup') return 'rowheader';
  if (scope === 'col' || scope === 'colgroup') return 'columnheader';
  const first = th.parentElement?.firstElementChild;
  const last = th.parentElement?.lastElementChild;
  const adjacentCells = [th.previousElementSibling, th.nextElementSibling];
  const outerCells = [first, last, first?.nextElementSibling, last?.previousElementSibling];
  if (adjacentCells.every((cell) => cell?.localName === 'th')) return 'columnheader';
  return [...adjacentCells, ...outerCells].some((cell) => cell?.localName === 'td' && cell.hasChildNodes())
    ? 'rowheader'
    : 'columnheader';
}

/** @param {Element} el */
export const isControl = (el) => CONTROL_ROLES.has(getRole(el));
