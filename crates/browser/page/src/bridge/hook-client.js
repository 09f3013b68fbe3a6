// Queries the hook in the page's world. `performance` is an event target that both worlds share.

/** @type {Activity} */
let lastActivity = { pending: [], eventCount: 0, observesFrames: false, drawsFrames: false };

export function installActivityListener() {
  performance.addEventListener(
    CHANNEL + 'activity',
    (event) => (lastActivity = /** @type {CustomEvent} */ (event).detail),
  );
}

/**
 * @param {string} query
 * @param {Element} [subject]
 */
export function queryHook(query, subject) {
  // A submitter, unlike a related target, is not hidden behind its shadow host.
  const event =
    subject instanceof HTMLElement
      ? new SubmitEvent(CHANNEL + query, { cancelable: true, submitter: subject })
      : new FocusEvent(CHANNEL + query, { cancelable: true, relatedTarget: subject });
  return !performance.dispatchEvent(event);
}

export function getActivity() {
  queryHook('getActivity');
  return lastActivity;
}
