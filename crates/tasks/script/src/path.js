// `node:path`.

import { checkString } from './validation.js';

/** @typedef {ReturnType<typeof createPathModule>} PathModule */

/**
 * Node's `path.posix`.
 * @param {string} cwd
 */
export function createPathModule(cwd) {
  /** @param {string} path */
  const isAbsolute = (path) => checkString('path', path).startsWith('/');
  /** @param {string} path */
  const splitSegments = (path) => {
    /** @type {string[]} */
    const segments = [];
    for (const segment of path.split('/')) {
      if (segment === '..' && (isAbsolute(path) || (segments.at(-1) ?? '..') !== '..')) segments.pop();
      else if (segment && segment !== '.') segments.push(segment);
    }
    return segments;
  };
  /** @param {string} path */
  const normalize = (path) => {
    const root = isAbsolute(path) ? '/' : '';
    const body = splitSegments(path).join('/') || (root ? '' : '.');
    return root + body + (body && path.endsWith('/') ? '/' : '');
  };
  /** @param {string[]} paths */
  const resolve = (...paths) =>
    `/${splitSegments(paths.reduce((base, path) => (isAbsolute(path) ? path : `${base}/${path}`), cwd)).join('/')}`;
  /** @param {string} path */
  const parse = (path) => {
    const root = isAbsolute(path) ? '/' : '';
    const trimmed = path.replace(/\/+$/, '');
    const slashIndex = trimmed.lastIndexOf('/');
    const base = trimmed.slice(slashIndex + 1);
    const ext = base !== '..' && base.lastIndexOf('.') > 0 ? base.slice(base.lastIndexOf('.')) : '';
    const dir = slashIndex > 0 ? trimmed.slice(0, slashIndex) : root;
    return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
  };
  const pathModule = {
    sep: '/',
    delimiter: ':',
    isAbsolute,
    normalize,
    resolve,
    parse,
    /** @param {string[]} paths */
    join: (...paths) => normalize(paths.filter((path) => checkString('path', path)).join('/')),
    /** @param {string} path */
    dirname: (path) => (/^\/\/[^/]+\/*$/.test(path) ? '//' : parse(path).dir || '.'),
    /** @param {string} path */
    extname: (path) => parse(path).ext,
    /** @type {(path: string, suffix?: string) => string} */
    basename(path, suffix = '') {
      const { base } = parse(path);
      if (checkString('suffix', suffix) === path) return '';
      return base !== suffix && base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base;
    },
    /** @type {(parts: Record<string, string | undefined>) => string} */
    format({ root, dir, base, name, ext }) {
      const filename = base || (name ?? '') + (ext ?? '').replace(/^[^.]/, '.$&');
      return dir && dir !== root ? `${dir}/${filename}` : (root ?? '') + filename;
    },
    /** @type {(from: string, to: string) => string} */
    relative(from, to) {
      const [source, target] = [from, to].map((path) => splitSegments(resolve(path)));
      let commonCount = 0;
      while (commonCount < source.length && source[commonCount] === target[commonCount]) commonCount++;
      return [...source.slice(commonCount).fill('..'), ...target.slice(commonCount)].join('/');
    },
  };
  return Object.assign(pathModule, { posix: pathModule });
}
