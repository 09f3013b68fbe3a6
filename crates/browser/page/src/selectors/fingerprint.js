// Describes an element so that it can be found again after a reload.

import { getOwnName } from '../aria/names.js';
import { getRole } from '../aria/roles.js';
import { getPlaceholder, getTestId } from '../aria/states.js';
import { getElementByKey } from '../dom/keys.js';
import { CONTROL_SELECTOR } from '../dom/markup.js';
import { getAttribute, matchesSelector } from '../dom/native.js';
import { selectAll } from '../dom/roots.js';
import { findContextContainer } from '../elements/context.js';
import { describeElement } from '../elements/element-info.js';
import { getVisibleProxy } from '../layout/visibility.js';
import { isSecret } from '../security/secret-fields.js';
import { generateQuery, getRowTitle, getShortHref } from './generator.js';
import { isHandwrittenName } from './stability.js';

const MAX_SIMILAR_NAMES = 12;
const SUBMIT_BUTTONS = 'button:not([type=button],[type=reset]),input[type=submit],input[type=image]';

/**
 * @param {Element} el
 * @param {{durable: boolean}} options
 * @returns {Fingerprint}
 */
export function getFingerprint(el, { durable }) {
  const info = describeElement(el);
  const { role, name, context, heading } = info;
  const attributes = Object.entries({
    testid: getTestId(el),
    id: [getAttribute(el, 'id')].find(isHandwrittenName),
    name: [getAttribute(el, 'name')].find(isHandwrittenName),
    href: getShortHref(el),
    placeholder: getPlaceholder(el),
  });
  const fingerprint = {
    role,
    name,
    context,
    heading,
    secret: isSecret(el) || undefined,
    marks: attributes.filter(([, value]) => value).map((entry) => entry.join('=')),
  };
  if (!durable) return { ...fingerprint, row: (context && getRowTitle(findContextContainer(el), info)) || undefined };
  const words = name
    .toLowerCase()
    .split(/\W+/)
    .filter((word) => word.length > 2);
  const peerNames = selectAll(CONTROL_SELECTOR)
    .slice(0, 3000)
    .filter((peer) => getRole(peer) === role && getVisibleProxy(peer))
    .map(getOwnName);
  const isSimilar = (/** @type {string} */ other) =>
    role === 'button' || words.some((word) => other.toLowerCase().includes(word));
  const similarNames = [...new Set(peerNames)].filter(
    (other) => other && other !== name && other.length < 40 && isSimilar(other),
  );
  return {
    ...fingerprint,
    ...generateQuery(el, info),
    others: similarNames.slice(0, MAX_SIMILAR_NAMES),
    expands: matchesSelector(el, 'summary,[aria-expanded],[aria-haspopup]') || undefined,
    submits: describeSubmission(el),
  };
}

/**
 * Identifies a form and its submit button in a way that survives a reload.
 * @param {Element} target
 */
function describeSubmission(target) {
  const el = target.closest('button') ?? target.closest('label')?.control ?? target;
  const form = (el instanceof HTMLInputElement || el instanceof HTMLButtonElement) && el.form;
  if (!form || (el instanceof HTMLButtonElement && !matchesSelector(el, SUBMIT_BUTTONS))) return undefined;
  // A field may shadow any property of its form.
  const controls = selectAll('input,select,textarea,button');
  /** @param {Element} element */
  const getControls = (element) =>
    controls.filter((control) => /** @type {HTMLInputElement} */ (control).form === element);
  /** @param {Element} element */
  const getAction = (element) => (getAttribute(element, 'action') ?? '').split('?')[0];
  const sameActionForms = selectAll('form').filter((element) => getAction(element) === getAction(form));
  const own = getControls(form);
  const button = matchesSelector(el, SUBMIT_BUTTONS)
    ? el
    : own.find((element) => matchesSelector(element, SUBMIT_BUTTONS));
  const fields = own.map((element) => getAttribute(element, 'name') ?? '').filter(Boolean);
  return {
    form: `${getAction(form) || location.pathname} #${sameActionForms.indexOf(form)} ${fields.slice(0, 5).join()}`,
    button: button ? getOwnName(button) : '',
    invalid: matchesSelector(form, ':invalid:not([novalidate])') && !button?.hasAttribute('formnovalidate'),
  };
}

/** @param {CallRequest<'computeFingerprints'>} request */
export function getFingerprints({ keys, ...options }) {
  return keys.map((key) => {
    const el = getElementByKey(key);
    return el ? getFingerprint(el, options) : null;
  });
}
