// The CommonJS loader.

import { createError } from './errors.js';
import { checkString } from './validation.js';

/** @import { Natives } from './natives.js' */

/**
 * Removes a BOM and a shebang, and keeps the line numbers.
 * @param {string} source
 */
export const stripPreamble = (source) => source.replace(/^\ufeff?(#!.*)?/, '');

/**
 * @param {Natives['compile']} compile
 * @param {Record<string, any>} builtins
 * @param {string} scriptPath
 */
export function createRequire(compile, builtins, scriptPath) {
  const { fs, path } = builtins;
  /** @type {Map<string, {exports: unknown}>} */
  const cache = new Map();
  /** @param {string} file */
  const readSource = (file) => stripPreamble(fs.readFileSync(file, 'utf8'));
  /** @param {string} file */
  const isFile = (file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile();
  /** @param {string} base */
  const findFile = (base) => [base, `${base}.js`, `${base}.json`].find(isFile);
  /** @param {string} directory */
  const findEntryPoint = (directory) => {
    const manifest = `${directory}/package.json`;
    const main = path.resolve(directory, (isFile(manifest) && JSON.parse(readSource(manifest)).main) || 'index');
    return findFile(main) ?? findFile(`${main}/index`) ?? findFile(`${directory}/index`);
  };
  /** @param {string} filename */
  const loadModule = (filename) => {
    const record = { exports: {}, filename };
    // Cached before it runs, so that a circular `require` gets the partial exports.
    cache.set(filename, record);
    try {
      const source = readSource(filename);
      if (filename.endsWith('.json')) record.exports = JSON.parse(source);
      else {
        const wrapper = compile(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, filename);
        wrapper.call(record.exports, record.exports, bindRequire(filename), record, filename, path.dirname(filename));
      }
    } catch (error) {
      cache.delete(filename);
      throw error;
    }
    return record;
  };
  /** @type {(parentFile: string) => (id: string) => unknown} */
  const bindRequire = (parentFile) => (id) => {
    const builtinName = checkString('id', id).replace(/^node:/, '');
    if (Object.hasOwn(builtins, builtinName)) return builtins[builtinName];
    if (!/^(\/|\.\.?(\/|$))/.test(id)) {
      throw createError(
        'MODULE_NOT_FOUND',
        `cannot require '${id}': scripts have fs, fs/promises, path, crypto and local files. For more, use the TypeScript client in Node.`,
      );
    }
    const base = path.resolve(path.dirname(parentFile), id);
    const file = (/(^|\/)\.{0,2}$/.test(id) ? undefined : findFile(base)) ?? findEntryPoint(base);
    if (!file) throw createError('MODULE_NOT_FOUND', `cannot find module '${id}' from ${parentFile}`);
    const filename = fs.realpathSync(file);
    return (cache.get(filename) ?? loadModule(filename)).exports;
  };
  return bindRequire(scriptPath);
}
