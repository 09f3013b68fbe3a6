// Selectors and tag names that classify elements.

export const CONTROL_SELECTOR =
  'a[href],button,input:not([type=hidden]),select,textarea,summary,[contenteditable],[role],[onclick],[tabindex],iframe';

export const DIALOG_SELECTOR = 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true]';
export const ROW_SELECTOR = 'tr,li,article,[role=row],[role=listitem],[role=article],[role=treeitem],[role=option]';
export const HEADING_SELECTOR = 'h1,h2,h3,h4,h5,h6,[role=heading]';
/** @type {ReadonlySet<string>} */
export const SKIPPED_TAGS = new Set(
  'head script style template noscript datalist defs title desc symbol map'.split(' '),
);

export const MESSAGE_CLASS =
  /(^|[\s_-])(error|invalid|danger|alert|toast|snackbar|flash|success)(s|note|list|message)?($|[\s_-])/i;
