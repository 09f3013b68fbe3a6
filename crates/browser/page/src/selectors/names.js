// Lists elements by role and name.

import { getOwnName } from '../aria/names.js';
import { getRole, isControl } from '../aria/roles.js';
import { getCompactText } from '../content/compact-text.js';
import { getKey } from '../dom/keys.js';
import { CONTROL_SELECTOR, HEADING_SELECTOR } from '../dom/markup.js';
import { listElementsIn, selectAll } from '../dom/roots.js';
import { compactText } from '../dom/text.js';
import { getElementKind } from '../elements/clickability.js';
import { MAX_NAME_LENGTH, describeElement } from '../elements/element-info.js';
import { CHECK_VISIBILITY, getVisibleProxy } from '../layout/visibility.js';
import { getSearchLetters, mayContainLetters } from './text-prefilter.js';

/** The named controls and headings, for suggesting what a failed query may have meant. */
export function listNamedElements() {
  const named = selectAll(`${CONTROL_SELECTOR},${HEADING_SELECTOR}`).filter((el) =>
    el.checkVisibility(CHECK_VISIBILITY),
  );
  return named
    .slice(0, 5000)
    .map(/** @returns {NamedElement} */ (el) => [getKey(el), getRole(el), getOwnName(el).slice(0, 100)])
    .filter(([, role, name]) => role && name);
}

/**
 * The visible elements with this `role` and `name`: the candidates to replace a removed element.
 * @param {CallRequest<'listDuplicates'>} request
 */
export function findByRoleAndName({ role, name }) {
  const expected = compactText(name);
  const letters = getSearchLetters(name);
  /** @param {Element} el */
  const hasRoleAndName = (el) => {
    const ownRole = getRole(el);
    if (ownRole ? ownRole !== role : role !== 'generic' && role !== 'link') return false;
    if (!mayContainLetters(el, letters)) return false;
    const mayHaveName = isControl(el)
      ? getOwnName(el).slice(0, MAX_NAME_LENGTH) === name
      : getOwnName(el) !== '' || getCompactText(el) === expected;
    if (!mayHaveName) return false;
    return getVisibleProxy(el) !== undefined && (getElementKind(el).role || 'generic') === role;
  };
  return listElementsIn([document.documentElement], false)
    .filter(hasRoleAndName)
    .map(describeElement)
    .filter((info) => info.name === name);
}
