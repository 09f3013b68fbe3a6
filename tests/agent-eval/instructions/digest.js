/**
 * Stands for a field's value in the witness's notes, since tabd masks a typed password in all that it answers.
 * It also runs in the page, so it must use nothing outside itself.
 * @param {string} text
 */
export function digestOf(text) {
  return [...text].reduce((hash, character) => (Math.imul(hash, 31) + (character.codePointAt(0) ?? 0)) | 0, 7);
}
