// Serializes the attributes that the content tree keeps.

import { getAttribute } from '../dom/native.js';

/** @type {Record<string, string>} */
const HTML_ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\0': '' };

/** @param {string} text */
export function escapeHtml(text) {
  return text.replace(/[&<>\0]/g, (character) => HTML_ESCAPES[character]);
}

/**
 * @param {string} name
 * @param {string | null | undefined} value
 */
export function formatAttribute(name, value) {
  return value ? ` ${name}="${escapeHtml(value).replaceAll('"', '&quot;')}"` : '';
}

/**
 * @param {string} name
 * @param {string} url
 */
export function formatUrlAttribute(name, url) {
  return /^\s*(?:data|javascript):/i.test(url) ? '' : formatAttribute(name, url);
}

/**
 * @param {Element} el
 * @param {string} tag
 */
export function formatAttributes(el, tag) {
  switch (tag) {
    case 'a': {
      const { href } = /** @type {HTMLAnchorElement | SVGAElement} */ (el);
      if (typeof href === 'string') return formatUrlAttribute('href', href);
      return href?.baseVal ? formatUrlAttribute('href', URL.parse(href.baseVal, el.baseURI)?.href ?? '') : '';
    }
    case 'code':
      return formatLanguageClass(el);
    case 'pre': {
      const code = Element.prototype.querySelector.call(el, ':scope > code');
      return (code && formatLanguageClass(code)) || formatLanguageClass(el);
    }
    case 'ol':
      return formatAttribute('start', el.getAttribute('start'));
    case 'td':
    case 'th':
      return ['colspan', 'rowspan']
        .map((span) => formatAttribute(span, getAttribute(el, span) ?? getAttribute(el, `aria-${span}`)))
        .join('');
    default:
      return '';
  }
}

/** @param {Element} el */
function formatLanguageClass(el) {
  return formatAttribute('class', getAttribute(el, 'class')?.match(/(?<!\S)language-[\w+#.-]+/)?.[0]);
}
