// Hides the caret for a screenshot.

/** @type {CSSStyleSheet | undefined} */
let caretSheet;

/**
 * A blinking caret would make two screenshots of the same page differ.
 * @param {CallRequest<'setCaretHidden'>} request
 */
export function hideCaret({ hidden }) {
  caretSheet ??= new CSSStyleSheet();
  caretSheet.replaceSync('* { caret-color: transparent !important }');
  const others = document.adoptedStyleSheets.filter((sheet) => sheet !== caretSheet);
  document.adoptedStyleSheets = hidden ? [...others, caretSheet] : others;
}
