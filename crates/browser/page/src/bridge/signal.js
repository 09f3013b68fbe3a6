// Sends notifications to Rust.

/** @param {Signal} signal */
export function sendSignal(signal) {
  if (typeof tabdSignal === 'function') tabdSignal(JSON.stringify(signal).toWellFormed());
}
