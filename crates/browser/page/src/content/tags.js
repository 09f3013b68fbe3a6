// Maps elements to the tags of the content tree.

import { getExplicitRole } from '../aria/roles.js';
import { getAttribute } from '../dom/native.js';

/** @import { ContentBox, ContentContext } from './nodes.js' */

/** @param {string} names */
const createTagSet = (names) => new Set(names.split(' '));

/** @type {ReadonlySet<string>} */
export const NON_CONTENT_TAGS = createTagSet(
  'audio canvas datalist defs desc embed head metadata noembed noframes noscript script style symbol template title video',
);

/** @type {ReadonlySet<string>} */
export const HEADING_TAGS = createTagSet('h1 h2 h3 h4 h5 h6');
/** @type {ReadonlySet<string>} */
export const PHRASING_TAGS = createTagSet('b cite code del em i ins kbd mark q s samp strong sub sup u var');

const SEMANTIC_BLOCK_TAGS = createTagSet(
  'article aside blockquote dd details dl dt fieldset figcaption figure footer header legend main nav p section summary',
);

const STRUCTURE_TAGS = createTagSet('caption li ol pre table tbody td tfoot th thead tr ul');

/**
 * Their rendering depends on all of their content, so they are never truncated.
 * @type {ReadonlySet<string>}
 */
export const INDIVISIBLE_TAGS = createTagSet('a h1 h2 h3 h4 h5 h6 ol pre table');

/** @type {ReadonlySet<string>} */
export const PARAGRAPH_TAGS = createTagSet('blockquote h1 h2 h3 h4 h5 h6 hr p pre table');
/** @type {ReadonlySet<string>} */
export const VOID_TAGS = createTagSet('br hr img');

const TAGS_BY_ROLE = new Map(
  Object.entries({
    cell: 'td',
    columnheader: 'th',
    grid: 'table',
    gridcell: 'td',
    list: 'ul',
    listitem: 'li',
    row: 'tr',
    rowheader: 'th',
    table: 'table',
    treegrid: 'table',
  }),
);

/**
 * The semantic tag of `el`, or '' if it has none that an HTML parser would keep in this context.
 * @param {Element} el
 * @param {string} name
 * @param {CSSStyleDeclaration} style
 * @param {ContentBox['flow']} flow
 * @param {ContentContext} context
 */
export function getContentTag(el, name, style, flow, { structure }) {
  const role = getExplicitRole(el);
  if (role === 'heading') return getHeadingTag(el, name);
  const tag = name === 'ol' ? name : (TAGS_BY_ROLE.get(role) ?? name);
  switch (tag) {
    case 'table':
      return role === 'none' || (role === '' && isPageLayoutTable(/** @type {HTMLTableElement} */ (el))) ? '' : tag;
    case 'caption':
    case 'tbody':
    case 'tfoot':
    case 'thead':
    case 'tr':
      return structure === 'table' ? tag : '';
    case 'td':
    case 'th':
      return structure === 'tr' ? tag : '';
  }
  if (structure === 'table' || structure === 'tr') return '';
  if (tag === 'li') return structure === 'list' ? tag : '';
  if (tag === 'ul' || tag === 'ol' || tag === 'menu') return tag === 'ol' ? tag : 'ul';
  if (tag === 'a' || tag === 'pre' || HEADING_TAGS.has(tag)) return tag;
  if (flow === 'block' && style.whiteSpaceCollapse !== 'collapse' && style.fontFamily.includes('monospace'))
    return 'pre';
  return PHRASING_TAGS.has(tag) || SEMANTIC_BLOCK_TAGS.has(tag) ? tag : '';
}

/**
 * @param {Element} el
 * @param {string} name
 */
function getHeadingTag(el, name) {
  const level = parseInt(getAttribute(el, 'aria-level') ?? '', 10);
  if (level >= 1) return `h${Math.min(level, 6)}`;
  return HEADING_TAGS.has(name) ? name : 'h2';
}

/**
 * Stricter than `isDataTable`: an unstyled grid of values is still rendered as a table.
 * @param {HTMLTableElement} table
 */
function isPageLayoutTable(table) {
  if (!table.rows) return true;
  if (table.caption || table.tHead || table.rows[0]?.cells[0]?.localName === 'th') return false;
  return table.rows.length < 2 || table.querySelector('table,pre') !== null;
}

/**
 * @param {string} tag
 * @param {ContentContext} context
 * @returns {ContentContext['structure']}
 */
export function getChildStructure(tag, context) {
  switch (tag) {
    case '':
      return context.structure;
    case 'table':
    case 'tbody':
    case 'tfoot':
    case 'thead':
      return 'table';
    case 'pre':
    case 'tr':
      return tag;
    case 'ol':
    case 'ul':
      return 'list';
    default:
      return '';
  }
}

/**
 * Makes a box's tag and flow consistent with its content.
 * @param {ContentBox} box
 * @param {ContentContext} context
 */
export function normalizeContentBox(box, context) {
  const { tag } = box;
  if (STRUCTURE_TAGS.has(tag) || HEADING_TAGS.has(tag)) {
    box.flow = 'block';
  } else if (context.structure === 'table' || context.structure === 'tr') {
    // A parser would move a div out of the table, away from its row.
    box.flow = box.containsBlocks ? 'inline' : 'inlineBlock';
  } else {
    if (box.flow === 'block' && context.inRow && !box.containsBlocks) box.flow = 'inlineBlock';
    if (tag === 'a' && !box.attributes) box.tag = '';
    if (SEMANTIC_BLOCK_TAGS.has(tag) && box.flow !== 'block') box.tag = '';
    if (PHRASING_TAGS.has(tag) && box.containsBlocks) box.tag = '';
  }
}
