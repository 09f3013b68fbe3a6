// Generates a unique query for an element. It is synchronous, so that it finishes before a click navigates.

import { getAccessibleName } from '../aria/names.js';
import { getRole } from '../aria/roles.js';
import { getTestId } from '../aria/states.js';
import { getPlainText } from '../content/read.js';
import { ROW_SELECTOR } from '../dom/markup.js';
import { getAttribute, getTagName, matchesSelector } from '../dom/native.js';
import { normalizeWhitespace } from '../dom/text.js';
import { findClosest, getParent } from '../dom/tree.js';
import { findContextContainer } from '../elements/context.js';
import { matchStage } from './query.js';
import { VOLATILE_TEXT, isHandwrittenName, isStableIdentifier, splitStableParts } from './stability.js';

const MAX_QUERY_NAME_LENGTH = 80;

const LANDMARK_ROLES = new Set('main navigation banner contentinfo complementary search dialog alertdialog'.split(' '));

const SCOPE_ROLES = new Set(
  'region form group radiogroup toolbar tabpanel tablist menu menubar table grid tree'.split(' '),
);

/** @type {(field: string, operator: string, value: string) => Term} */
const createTerm = (field, operator, value) => ({ field, operator, operand: [value] });

/** @param {Term[][]} stages */
function formatQuery(stages) {
  /** @param {Term} term */
  const formatTerm = ({ field, operator, operand: [value] }) =>
    field + operator + (field === 'role' ? value : `'${value.replace(/[\\']/g, '\\$&')}'`);
  return stages.map((terms) => terms.map(formatTerm).join(' ')).join(' >> ');
}

/** @type {(stages: Term[][], hidden: boolean) => number[]} */
function findMatchingKeys(stages, hidden) {
  /** @type {number[] | null} */
  let scopes = null;
  for (const terms of stages) {
    const found = matchStage({ stage: { terms, name: null }, scopes, hidden, fields: false, isLast: false });
    scopes = found.matches.map(({ key }) => key);
  }
  return scopes ?? [];
}

/**
 * A link's `href`, if it is short and identifies a destination.
 * @param {Element} el
 */
export function getShortHref(el) {
  const href = getAttribute(el, 'href')?.replace(/^(#|javascript:.*)$/, '');
  return href && href.length < 100 ? href : undefined;
}

/** @param {Element} el */
function listCssSelectors(el) {
  const [id, name] = [getAttribute(el, 'id'), getAttribute(el, 'name')];
  const className = [...el.classList].find(isHandwrittenName);
  const selectors = [
    isHandwrittenName(id) && `#${CSS.escape(id ?? '')}`,
    isHandwrittenName(name) && `${getTagName(el)}[name="${CSS.escape(name ?? '')}"]`,
  ];
  return [
    ...selectors.filter((selector) => typeof selector === 'string'),
    getTagName(el) + (className ? `.${CSS.escape(className)}` : ''),
  ];
}

/**
 * The terms that identify an element without a scope, most stable first. A count in a name is not stable.
 * @param {ElementInfo} info
 */
function listNameTerms({ role, name, states }) {
  const kind = role === 'generic' ? [] : [createTerm('role', '=', role)];
  const stem =
    /^(\D{3,}?)\s*\(\d+\)$/.exec(name)?.[1] ??
    (name.length > MAX_QUERY_NAME_LENGTH ? name.split(' ', 8).join(' ') : undefined);
  if (name)
    return [...(stem ? [[...kind, createTerm('text', '^=', stem)]] : []), [...kind, createTerm('text', '=', name)]];
  return typeof states.placeholder === 'string' ? [[...kind, createTerm('placeholder', '=', states.placeholder)]] : [];
}

/**
 * The term for a scope's name, cut before its first number or volatile part.
 * @param {string} name
 */
function getStableNameTerm(name) {
  const prefix = name.split(VOLATILE_TEXT)[0].replace(/\S*\d.*/, '');
  if (prefix === name) return name && name.length < MAX_QUERY_NAME_LENGTH ? createTerm('text', '=', name) : undefined;
  return /\p{L}{3}/u.test(prefix) ? createTerm('text', '^=', prefix.slice(0, MAX_QUERY_NAME_LENGTH).trim()) : undefined;
}

/**
 * The scopes around an element, the most stable kind first, and within a kind the innermost.
 * @param {Element} el
 */
function listScopeTerms(el) {
  /** @type {Term[][][]} */
  const [byTestId, byRole, byName, byId, byContent] = [[], [], [], [], []];
  findClosest(getParent(el), (ancestor) => {
    const [role, testId, id] = [getRole(ancestor), getTestId(ancestor), getAttribute(ancestor, 'id')];
    if (testId && isStableIdentifier(testId)) byTestId.push([createTerm('testid', '=', testId)]);
    if (!role || matchesSelector(ancestor, `${ROW_SELECTOR},td,th`)) return;
    const roleTerm = createTerm('role', '=', role);
    if (LANDMARK_ROLES.has(role) || (SCOPE_ROLES.has(role) && findMatchingKeys([[roleTerm]], false).length === 1))
      byRole.push([roleTerm]);
    if (id && isStableIdentifier(id) && !/\d/.test(id)) byId.push([createTerm('css', '=', `#${CSS.escape(id)}`)]);
    const name = getAccessibleName(ancestor, role);
    const nameTerm = getStableNameTerm(name);
    // A name that repeats a heading or the page's title is likely to be the user's data.
    const isFromContent = getAttribute(ancestor, 'aria-labelledby') !== null || document.title.includes(name);
    if (nameTerm) (isFromContent ? byContent : byName).push([roleTerm, nameTerm]);
  });
  return [byTestId, byRole, byName, byId, byContent].flatMap((scopes) => scopes.slice(0, 3));
}

/**
 * The first text of a row is its name; what follows is its state.
 * @param {Element | null | undefined} container
 * @param {ElementInfo} info
 */
export function getRowTitle(container, { context }) {
  const cells =
    container && context
      ? getPlainText(container)
          .split(/[\t\n]/)
          .map(normalizeWhitespace)
      : [];
  return cells.find((cell) => cell && context?.startsWith(cell)) ?? '';
}

/**
 * @param {Element} el
 * @param {ElementInfo} info
 * @returns {{query: string, row?: string}}
 */
export function generateQuery(el, info) {
  const selectors = listCssSelectors(el).map((selector) => [createTerm('css', '=', selector)]);
  const named = listNameTerms(info);
  const own =
    named.at(-1) ?? (info.role === 'generic' ? selectors[selectors.length - 1] : [createTerm('role', '=', info.role)]);
  const container = findContextContainer(el);
  const containerTerm =
    container &&
    (getRole(container)
      ? createTerm('role', '=', getRole(container))
      : createTerm('css', '=', listCssSelectors(container).at(-1) ?? '*'));
  const title = getRowTitle(container, info);
  const [stableContext = ''] = splitStableParts(info.context ?? '');
  const rowTexts = [
    ...splitStableParts(title).map((part) => part.slice(0, MAX_QUERY_NAME_LENGTH)),
    ...[2, 4, 8].map((count) => stableContext.split(' ', count).join(' ')),
  ];
  const inRows = containerTerm
    ? rowTexts.filter(Boolean).map((row) => ({ row, stages: [[containerTerm, createTerm('text', '~', row)], own] }))
    : [];
  const testId = getTestId(el);
  // A test id can stay when the label changes, as from Add to Remove, so the label is matched too.
  const hasTextLabel =
    ['button', 'link'].includes(info.role) &&
    /^\D+$/.test(info.name) &&
    normalizeWhitespace(getPlainText(el)) === info.name;
  const byTestId = testId ? [[createTerm('testid', '=', testId), ...(hasTextLabel ? named[0].slice(1) : [])]] : [];
  const href = getShortHref(el);
  const byHref = href ? [[...own, createTerm('css', '=', `[href=${JSON.stringify(href)}]`)]] : [];
  const hidden = Boolean(info.hidden);
  /** @param {{stages: Term[][]}} candidate */
  const isUnique = ({ stages }) => findMatchingKeys(stages, hidden).join() === String(info.key);
  /** @type {(candidates: Term[][]) => {row?: string, stages: Term[][]}[]} */
  const withoutScope = (candidates) => candidates.map((terms) => ({ stages: [terms] }));
  const listScoped = () => {
    const inScopes = listScopeTerms(el).map((scope) => ({ row: undefined, stages: [scope, own] }));
    return container && matchesSelector(container, ROW_SELECTOR) ? [...inRows, ...inScopes] : [...inScopes, ...inRows];
  };
  const unique =
    withoutScope([...byTestId, ...named]).find(isUnique) ??
    (isUnique({ stages: [own] })
      ? withoutScope([...byHref, ...selectors.slice(0, -1), own])
      : [...listScoped(), ...withoutScope([...byHref, ...selectors])]
    ).find(isUnique);
  if (unique) return { query: formatQuery(unique.stages), row: unique.row };
  return { query: `${formatQuery([own])} nth=${Math.max(0, findMatchingKeys([own], hidden).indexOf(info.key))}` };
}
