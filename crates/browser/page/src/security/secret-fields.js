// Tracks which fields hold secrets. A password field stays secret after the page reveals it.

export const SECRET_MASK = '•••';
/** @type {WeakSet<Node>} */
const secretFields = new WeakSet();
/** Pages also reveal a password by replacing its field with a text field of the same name. */
const secretFieldNames = new Set();
/**
 * The fields that hold a named secret now.
 * @type {WeakSet<Node>}
 */
const namedSecretFields = new WeakSet();

/**
 * Pages set `new-password` on any field to disable autofill, so it counts only if the field is named as a password.
 * @param {HTMLInputElement} el
 */
function hasPasswordAutocomplete(el) {
  if (!el.autocomplete.includes('new-password')) return el.autocomplete.includes('current-password');
  return /pass(word|phrase|code)|pwd/i.test(`${el.name} ${el.id} ${el.placeholder} ${el.labels?.[0]?.textContent}`);
}

/** @param {Element} el */
export function isSecret(el) {
  if (secretFields.has(el) || namedSecretFields.has(el)) return true;
  if (!(el instanceof HTMLInputElement)) return false;
  const name = el.name || el.id;
  const secret = el.type === 'password' || hasPasswordAutocomplete(el) || secretFieldNames.has(name);
  if (secret) secretFields.add(el);
  if (secret && name) secretFieldNames.add(name);
  return secret;
}

/** @type {(field: Element, holdsSecret: boolean) => void} */
export function setHoldsNamedSecret(field, holdsSecret) {
  if (holdsSecret) namedSecretFields.add(field);
  else namedSecretFields.delete(field);
}

/**
 * For a field that receives the rest of the text typed into `source`.
 * @type {(source: Element, target: Element) => void}
 */
export function copySecretStatus(source, target) {
  for (const fields of [secretFields, namedSecretFields]) if (fields.has(source)) fields.add(target);
}

const revealObserver = new MutationObserver((records) => {
  for (const { target, oldValue } of records) if (oldValue?.toLowerCase() === 'password') secretFields.add(target);
});

/** @param {Document | ShadowRoot} root */
export function observePasswordReveals(root) {
  revealObserver.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}
