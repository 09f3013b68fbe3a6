import { serveFiles, startPythonDocs, startRustDocs } from '../fixtures/index.js';
import { guardCopyOf } from './guarded-copy.js';

/** @typedef {"small" | "medium" | "large" | "book" | "index" | "short" | "long" | "huge" | "form"} PageName */
/** @typedef {Record<PageName, string>} PageUrls */

export const PAGE_LEGEND =
  "small: one button; medium: Python's `library/json.html`; large: Rust 1.85's `std/vec/struct.Vec.html`; " +
  "book: the Rust book's chapter on ownership; index: Python's `py-modindex.html`; " +
  "short and long, for the tables of methods: Python's `library/colorsys.html` and `library/datetime.html`";

export const SMALL_PAGE_BUTTON = 'Save order';

export const FORM_FIELDS = [
  'First name',
  'Last name',
  'Company',
  'Job title',
  'Street',
  'Building',
  'City',
  'Region',
  'Postcode',
  'Notes',
];

const HUGE_PAGE_ELEMENTS = 160_000;

/** Serves every page on loopback. */
export async function startPages() {
  const python = await startPythonDocs();
  const guarded = await guardCopyOf(python.url);
  const rust = await startRustDocs();
  const generated = await serveFiles({
    '/small.html': htmlPage('Small', `<button>${SMALL_PAGE_BUTTON}</button>`),
    '/form.html': htmlPage(
      'Form',
      `<form>${FORM_FIELDS.map((name) => `<p><label>${name} <input></label></p>`).join('')}</form>`,
    ),
    '/huge.html': htmlPage('Huge', `<main>${hugeReference()}</main>`),
  });
  /** @type {PageUrls} */
  const urls = {
    small: `${generated.url}/small.html`,
    medium: `${python.url}/library/json.html`,
    large: `${rust.url}/std/vec/struct.Vec.html`,
    book: `${rust.url}/book/ch04-01-what-is-ownership.html`,
    index: `${python.url}/py-modindex.html`,
    short: `${guarded.url}/library/colorsys.html`,
    long: `${guarded.url}/library/datetime.html`,
    huge: `${generated.url}/huge.html`,
    form: `${generated.url}/form.html`,
  };
  return { urls, stop: () => Promise.all([guarded, python, rust, generated].map((server) => server.stop())) };
}

/**
 * @param {string} title
 * @param {string} body
 */
function htmlPage(title, body) {
  return `<!doctype html><html lang="en"><title>${title}</title><link rel="icon" href="data:,"><body>${body}</body></html>`;
}

/** An API reference like the large page, so that the two differ in size and not in kind. */
function hugeReference() {
  const entry = (/** @type {number} */ n) => `
    <section id="method-${n}">
      <h2><code>fn <a href="#method-${n}">method_${n}</a>(value: <a href="#method-0">Value</a>)</code></h2>
      <p>Does step ${n} on a <code>Value</code>, <em>in place</em>. See <a href="#method-${n + 1}">the next step</a>.</p>
      <ul><li>Takes <code>O(${n})</code> time.</li><li>Never <strong>panics</strong>.</li></ul>
      <pre><code><span>let</span> result = <span>method_${n}</span>(<span>1</span>);</code></pre>
      <button>Copy example ${n}</button>
    </section>`;
  const elementsPerEntry = entry(0).split(/<\w/).length - 1;
  return Array.from({ length: HUGE_PAGE_ELEMENTS / elementsPerEntry }, (_, n) => entry(n)).join('');
}
