// Finds the elements that match one stage of a query. Rust applies the terms about position and rank.

import { getCompactText } from '../content/compact-text.js';
import { getFrameId } from '../dom/frame-ids.js';
import { getElementByKey, getKey } from '../dom/keys.js';
import { SKIPPED_TAGS } from '../dom/markup.js';
import { getTagName } from '../dom/native.js';
import { collectWhile, isSmallPage, listElementsIn, selectAll } from '../dom/roots.js';
import { normalizeWhitespace } from '../dom/text.js';
import { filterOutermost, isPageRoot, isSmallTree, isWithin } from '../dom/tree.js';
import { getElementKind } from '../elements/clickability.js';
import { describeElement } from '../elements/element-info.js';
import { getVisibleProxy } from '../layout/visibility.js';
import { listRecentRoots } from '../tracking/change-signal.js';
import { acceptsValue, getNameTier, isValidSelector, matchesTerm } from './terms.js';
import { findBestByName, findInnermostMatches, promoteTextMatch } from './text-matches.js';
import { findFirstSubtreeWith, getSearchLetters, mayContainLetters } from './text-prefilter.js';

/**
 * @typedef {object} StageRequest
 * @property {Stage} stage
 * @property {number[] | null} scopes If null, the whole document.
 * @property {boolean} [withScopes]
 * @property {boolean} hidden
 * @property {boolean} fields Match only elements that accept a value.
 * @property {boolean} isLast
 */

/** The fields evaluated in the page, other than `text`, cheapest first. */
const CHEAP_FIELDS = 'css role testid placeholder href checked value disabled'.split(' ');
/** These are more expensive than the text prefilter. */
const COSTLY_FIELDS = ['visible', 'clickable'];
/** Excludes most of a page: a span or div has a role only through these attributes or by being clickable. */
const POSSIBLE_ROLE_SELECTOR = ':not(span,div),[role],[contenteditable]';

/**
 * Whether a stage's match is still valid. The page runs between stages, and may reuse a row for another item.
 * @type {WeakMap<Element, () => boolean>}
 */
const scopeChecks = new WeakMap();

/**
 * A CSS selector that every match of `terms` satisfies, so that the browser can exclude the rest.
 * @param {Term[]} terms
 */
function getPrefilterSelector(terms) {
  const getOperand = (/** @type {string} */ field) =>
    terms.find((term) => term.field === field && term.operator === '=')?.operand;
  const [css, roles] = [getOperand('css'), getOperand('role')];
  // `:scope` refers to different elements in `querySelectorAll` and in `matches`.
  if (css?.length === 1 && !/:scope|&/.test(css[0])) return css[0];
  return roles && !roles.includes('generic') ? POSSIBLE_ROLE_SELECTOR : '*';
}

/** @param {Term} term */
const isEvaluatedInPage = ({ field }) =>
  field === 'text' || CHEAP_FIELDS.includes(field) || COSTLY_FIELDS.includes(field);

/**
 * On a large page, if one match is enough, first searches around the first occurrence of the text.
 * @param {CallRequest<'matchStage'>} request
 * @returns {StageMatches}
 */
export function matchQuery(request) {
  const { terms, name } = request.stage;
  const isSimple =
    request.anyOne && !request.scopes && name === null && terms.every(isEvaluatedInPage) && !isSmallPage();
  const text = terms.find(({ field, operator }) => field === 'text' && operator !== '!=');
  const subtree = isSimple && text && findFirstSubtreeWith(/** @type {string[]} */ (text.operand)[0]);
  const localResult = subtree && matchStage({ ...request, scopes: [getKey(subtree)], withScopes: true });
  return localResult && localResult.matches.length > 0 ? { ...localResult, isPartial: true } : matchStage(request);
}

/**
 * Matches only in the subtrees that changed since `armChangeSignal`.
 * @param {CallRequest<'matchRecent'>} request
 */
export function matchRecent({ stage }) {
  const scopes = listRecentRoots().map(getKey);
  return matchStage({ stage, scopes, withScopes: true, hidden: false, fields: false, isLast: true });
}

/**
 * @param {StageRequest} request
 * @returns {StageMatches}
 */
export function matchStage({ stage: { terms, name }, scopes, withScopes = !scopes, hidden, fields, isLast }) {
  const [cheap, costly] = [CHEAP_FIELDS, COSTLY_FIELDS].map((group) =>
    group.flatMap((field) => terms.filter((term) => term.field === field)),
  );
  const textTerms = terms.filter((term) => term.field === 'text');
  const hasTerm = (/** @type {string} */ field) => terms.some((term) => term.field === field && term.operator !== '!=');
  for (const selector of terms.filter((term) => term.field === 'css').flatMap((term) => term.operand)) {
    if (!isValidSelector(selector)) return { badSelector: selector, tier: 0, matches: [] };
  }
  const roots = scopes
    ? filterOutermost(
        scopes
          .flatMap((key) => getElementByKey(key) ?? [])
          .filter((el) => withScopes || scopeChecks.get(el)?.() !== false),
      )
    : [document.documentElement];
  const byText = name !== null || hasTerm('text');
  const needsRole = !byText && !hasTerm('css') && !hasTerm('testid');
  /** @type {string[][]} */
  const phrases =
    name === null ? textTerms.filter((term) => term.operator !== '!=').map((term) => term.operand) : [[name]];
  const searchLetters = phrases.map((alternatives) => alternatives.map(getSearchLetters));
  const byCss = hasTerm('css');
  /** @param {Element} el */
  const mayMatch = (el) =>
    searchLetters.every((alternatives) => alternatives.some((letters) => mayContainLetters(el, letters)));
  const [searchRoots, selector] = [roots.filter(Boolean), getPrefilterSelector(cheap)];
  const prunes = !scopes && selector === '*' && phrases.length > 0 && !isSmallPage();
  const isSmallScope = scopes?.length === 1 && searchRoots.every(isSmallTree);
  const candidates = (
    prunes ? collectWhile(searchRoots, mayMatch) : listElementsIn(searchRoots, withScopes, selector)
  ).filter(
    (el) =>
      cheap.every((term) => matchesTerm(el, term)) &&
      (prunes || isSmallScope || mayMatch(el)) &&
      costly.every((term) => matchesTerm(el, term)) &&
      (byCss || (!SKIPPED_TAGS.has(getTagName(el)) && !isPageRoot(el))) &&
      (!fields || acceptsValue(el)) &&
      (!needsRole || getElementKind(el).role !== ''),
  );
  const showsHidden = hidden || terms.some((term) => term.field === 'visible');
  /** @param {Element} el */
  const isMatch = (el) =>
    textTerms.every((term) => matchesTerm(el, term)) && (showsHidden || getVisibleProxy(el) !== undefined);
  let { tier, found } =
    name === null
      ? { tier: 0, found: byText ? findInnermostMatches(candidates, isMatch) : candidates.filter(isMatch) }
      : findBestByName(candidates, normalizeWhitespace(name), isMatch);
  if (byText && cheap.length + costly.length === 0) found = [...new Set(found.map(promoteTextMatch))];
  for (const el of isLast ? [] : found) {
    const checkOuterScope = scopes ? scopeChecks.get(roots.find((root) => isWithin(el, root)) ?? el) : undefined;
    const text = byText && getCompactText(el);
    const stillMatches = () => isMatch(el) && (name === null || getNameTier(el, normalizeWhitespace(name)) <= tier);
    scopeChecks.set(
      el,
      () => checkOuterScope?.() !== false && (!byText || getCompactText(el) === text || stillMatches()),
    );
  }
  const needsInfo = isLast || terms.some((term) => term.field !== 'nth' && !isEvaluatedInPage(term));
  /** @param {Element} el */
  const listFrameIds = (el) =>
    selectAll('iframe,frame')
      .filter((frame) => isWithin(frame, el))
      .flatMap((frame) => getFrameId(frame) ?? []);
  const hasFrames = !isLast && selectAll('iframe,frame').length > 0;
  return {
    tier,
    matches: found.map(
      /** @returns {Match} */ (el) => ({
        key: getKey(el),
        info: needsInfo ? describeElement(el) : undefined,
        frames: hasFrames ? listFrameIds(el) : undefined,
      }),
    ),
  };
}
