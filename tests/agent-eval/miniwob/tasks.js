/** The default spread of MiniWoB++ tasks, fixed before any model was scored on it. */
export const DEFAULT_TASKS = [
  // One click
  'click-button',
  'click-link',
  'click-dialog',
  'click-tab',
  'focus-text',
  // Choosing
  'click-checkboxes',
  'click-option',
  'choose-list',
  // Typing
  'enter-text',
  'enter-password',
  'enter-date',
  'login-user',
  'multi-layouts',
  // Reading first
  'read-table',
  // What is needed appears only on the way
  'click-collapsible',
  'navigate-tree',
  'use-autocomplete',
  'search-engine',
  // Small applications
  'social-media',
  'email-inbox',
];
