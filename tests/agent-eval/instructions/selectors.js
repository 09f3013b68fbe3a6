// Selectors that both sets use. They rest on the pages' markup, and not on how tabd names things.

/** @type {(text: string) => string} */
export const link = (text) => `//a[normalize-space()="${text}"]`;

/** @type {(text: string) => string} */
export const button = (text) => `//button[normalize-space()="${text}"] | //input[@type="submit"][@value="${text}"]`;

/** @type {(ending: string) => string} */
export const linkTo = (ending) => `a[href$="${ending}"]`;

export const django = {
  search: '#searchbar',
  searchButton: '#changelist-search [type=submit]',
  action: 'select[name=action]',
  save: '[name=_save]',
  /** @type {(name: string) => string} */
  rowBox: (name) => `//tr[th/a[.="${name}"]]//input`,
  /** @type {(title: string, choice: string) => string} */
  filter: (title, choice) => `//details[@data-filter-title="${title}"]${link(choice)}`,
};

export const python = {
  search: '.inline-search [name=q]',
  go: '.inline-search [type=submit]',
};

export const miniwob = {
  /** @type {(n: number) => string} Counts from 1. */
  input: (n) => `(//div[@id="area"]//input)[${n}]`,
  /** @type {(sender: string, part: string) => string} */
  email: (sender, part) => `//div[@class="email-thread"][.//div[.="${sender}"]]//*[@class="${part}"]`,
  /** @type {(author: string, control: string) => string} */
  post: (author, control) => `//div[@class="media"][.//span[.="${author}"]]//span[@class="${control}"]`,
};
