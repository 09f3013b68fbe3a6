// An element's styles, and why it is hidden or covered.

import { getElementByKey, getKey } from '../dom/keys.js';
import { getAttribute, getTagName } from '../dom/native.js';
import { findClosest, getElementAt, getParent, isWithin } from '../dom/tree.js';
import { describeElement } from '../elements/element-info.js';
import { findCoveringLayer, generateSamplePoints } from '../elements/hit-testing.js';
import { getVisibleProxy, isVisible } from '../layout/visibility.js';
import { isSecret } from '../security/secret-fields.js';

/** The properties reported by default, each with the value at which it is omitted. */
const MAIN_STYLES = {
  display: '',
  position: 'static',
  'z-index': 'auto',
  color: '',
  'background-color': 'rgba(0, 0, 0, 0)',
  'font-family': '',
  'font-size': '',
  'font-weight': '400',
  margin: '0px',
  padding: '0px',
  'border-width': '0px',
  overflow: 'visible',
  opacity: '1',
  visibility: 'visible',
  transform: 'none',
  'pointer-events': 'auto',
};

/** @param {Element} el */
function formatTagLabel(el) {
  const id = getAttribute(el, 'id');
  return getTagName(el) + (id ? `#${id}` : el.classList[0] ? `.${el.classList[0]}` : '');
}

/** @param {Element} el */
function getHiddenReason(el) {
  if (getVisibleProxy(el)) return undefined;
  let hiddenAncestor = el;
  for (let parent; (parent = getParent(hiddenAncestor)) && !isVisible(parent);) hiddenAncestor = parent;
  const { display, visibility, opacity } = getComputedStyle(hiddenAncestor);
  const causes = [
    display === 'none' && 'has display: none',
    visibility !== 'visible' && `has visibility: ${visibility}`,
    opacity === '0' && 'has opacity: 0',
    !hiddenAncestor.checkVisibility() && 'is in content that is folded away',
  ];
  const cause = causes.find(Boolean) ?? 'is clipped to nothing, or placed outside the page';
  return `${hiddenAncestor === el ? 'it' : `its ancestor ${formatTagLabel(hiddenAncestor)}`} ${cause}`;
}

/**
 * @param {CallRequest<'inspectElement'>} request
 * @returns {Optional<ElementDetails>}
 */
export function inspectElement({ key, properties }) {
  const el = getElementByKey(key);
  if (!el) return undefined;
  const style = getComputedStyle(el);
  const nonDefault = Object.entries(MAIN_STYLES).filter(
    ([name, defaultValue]) => style.getPropertyValue(name) !== defaultValue,
  );
  const names = properties.length > 0 ? properties : nonDefault.map(([name]) => name);
  const proxy = getVisibleProxy(el);
  const [middle] = proxy ? generateSamplePoints(proxy, 1) : [];
  const hit = middle && getElementAt(middle);
  const cover = proxy && hit && !isWithin(hit, proxy) && !isWithin(proxy, hit) ? findCoveringLayer(el, hit) : undefined;
  /** @param {string} name */
  const getValue = (name) => style.getPropertyValue(name) || (CSS.supports(name, 'inherit') ? '' : '(not a property)');
  /** @type {[number, string][]} */
  const path = [];
  findClosest(el, (ancestor) => !path.push([getKey(ancestor), formatTagLabel(ancestor)]));
  const attributes = [...el.attributes].filter(({ name }) => name !== 'value' || !isSecret(el));
  return {
    html: `<${[getTagName(el), ...attributes.map(({ name, value }) => `${name}='${value.slice(0, 200)}'`)].join(' ')}>`,
    styles: Object.fromEntries(names.map((name) => [name, getValue(name)])),
    hiddenBecause: getHiddenReason(el),
    coveredBy: cover && describeElement(cover),
    coverLabel: cover && formatTagLabel(cover),
    path,
  };
}
