// A subset of `node:fs`. The daemon does the I/O, under the caller's policy.

import { applyEncoding, decodeBase64, encodeBase64, wrapBytes } from './buffer.js';
import { createError, throwUnsupported } from './errors.js';
import { checkOptions, createTypeError } from './validation.js';

/** @import { NativeCall } from './natives.js' */
/** @import { PathModule } from './path.js' */

/** @type {(callSync: NativeCall, pathModule: PathModule) => Record<string, any>} */
export function createFsModule(callSync, { resolve, dirname, join }) {
  /** @param {any} path */
  const resolvePath = (path) => {
    if (path instanceof URL && path.protocol === 'file:') path = decodeURIComponent(path.pathname);
    if (path instanceof Uint8Array) path = wrapBytes(path).toString();
    // `resolve('')` is the working directory, which `rm` would then delete.
    if (path === '') throw createError('ENOENT', '`path` is empty');
    return resolve(path);
  };
  /** @type {(operation: string, path: string, fields?: object) => any} */
  const callOnPath = (operation, path, fields) => {
    try {
      return callSync(operation, { path: resolvePath(path), ...fields });
    } catch (error) {
      throw Object.assign(/** @type {Error} */ (error), { path });
    }
  };
  /** @type {(operation: string, path: string) => any} */
  const findMetadata = (operation, path) => {
    try {
      return callOnPath(operation, path);
    } catch (error) {
      if (!['ENOENT', 'ENOTDIR'].includes(/** @type {any} */ (error).code)) throw error;
    }
  };
  /** @param {Record<string, boolean>} metadata */
  const createTypeMethods = ({ file = false, directory = false, symlink = false }) => ({
    isFile: () => file,
    isDirectory: () => directory,
    isSymbolicLink: () => symlink,
  });
  /** @type {(operation: string) => (path: string, options?: object) => any} */
  const createStat = (operation) => (path, options) => {
    const { throwIfNoEntry } = checkOptions(operation, options, { throwIfNoEntry: true, bigint: [false] });
    const metadata = (throwIfNoEntry === false ? findMetadata : callOnPath)(operation, path);
    if (!metadata) return undefined;
    const stats = { __proto__: createTypeMethods(metadata), size: metadata.size, mode: metadata.mode };
    for (const name of ['atime', 'mtime', 'birthtime']) {
      const milliseconds = metadata[`${name}Ms`];
      Object.assign(stats, { [`${name}Ms`]: milliseconds, [name]: new Date(Math.round(milliseconds)) });
    }
    return stats;
  };
  /** @param {string} path */
  const existsSync = (path) => {
    try {
      return Boolean(callOnPath('stat', path));
    } catch {
      return false;
    }
  };
  /** @param {string} path */
  const checkAbsent = (path) => {
    if (findMetadata('lstat', path)) throw createError('EEXIST', `${path} already exists`);
  };
  /** @type {(name: string, defaultFlag: string) => (path: string, data: unknown, options?: object) => void} */
  const createWrite = (name, defaultFlag) => (path, data, options) => {
    const flags = ['w', 'w+', 'wx', 'wx+', 'a', 'a+', 'ax', 'ax+'];
    const { encoding, flag } = checkOptions(name, options, { encoding: true, flag: flags, flush: [false] });
    if (flag?.includes('x')) checkAbsent(path);
    callOnPath((flag ?? defaultFlag).startsWith('a') ? 'append' : 'write', path, {
      data: encodeBase64(data, encoding),
    });
  };
  /** @param {string} path */
  const getEntryType = (path) => {
    try {
      return createTypeMethods(callOnPath('lstat', path));
    } catch (error) {
      // In a directory that the policy allows, it denies only a symlink that points outside.
      if (/** @type {any} */ (error).kind !== 'denied') throw error;
      return createTypeMethods({ symlink: true });
    }
  };
  const constants = { F_OK: 0, R_OK: 4, W_OK: 2, X_OK: 1, COPYFILE_EXCL: 1 };
  /** @type {Record<string, (path: string, second?: any, third?: any) => unknown>} */
  const operations = {
    readFile(path, options) {
      const { encoding } = checkOptions('readFile', options, { encoding: true, flag: ['r'] });
      return applyEncoding(decodeBase64(callOnPath('read', path)), encoding);
    },
    writeFile: createWrite('writeFile', 'w'),
    appendFile: createWrite('appendFile', 'a'),
    mkdir(path, options) {
      const { recursive } = checkOptions('mkdir', options, { recursive: true, mode: [0o777] });
      let firstCreated;
      let ancestor = typeof path === 'string' ? path : resolvePath(path);
      for (; recursive && !findMetadata('stat', ancestor); ancestor = dirname(ancestor)) {
        if (firstCreated === ancestor) break;
        firstCreated = ancestor;
      }
      callOnPath('mkdir', path, { recursive });
      return firstCreated;
    },
    readdir(path, options) {
      const supported = /** @type {const} */ ({ withFileTypes: true, recursive: true });
      const { withFileTypes, recursive } = checkOptions('readdir', options, {
        ...supported,
        encoding: ['utf8', 'utf-8'],
      });
      const root = typeof path === 'string' ? path : resolvePath(path);
      const entries = [];
      const directories = [''];
      for (const directory of directories) {
        const parentPath = directory ? join(root, directory) : root;
        for (const name of callOnPath('list', parentPath).sort()) {
          const type = (withFileTypes || recursive) && getEntryType(join(parentPath, name));
          entries.push(withFileTypes ? { __proto__: type, name, parentPath } : join(directory, name));
          if (recursive && type.isDirectory()) directories.push(join(directory, name));
        }
      }
      return entries;
    },
    stat: createStat('stat'),
    lstat: createStat('lstat'),
    realpath(path, options) {
      checkOptions('realpath', options, { encoding: ['utf8', 'utf-8'] });
      return callOnPath('realpath', path);
    },
    access(path, mode) {
      if (mode) throwUnsupported(`access: \`mode\` ${mode} (only F_OK is)`);
      callOnPath('stat', path);
    },
    copyFile(path, destination, mode) {
      if (mode === constants.COPYFILE_EXCL) checkAbsent(destination);
      else if (mode) throwUnsupported(`copyFile: \`mode\` ${mode}`);
      if (callOnPath('stat', path).directory) throw createError('EISDIR', `${path} is a directory`);
      // The native copy would truncate a file that is its own destination.
      if (callOnPath('realpath', path) === findMetadata('realpath', destination)) return;
      callOnPath('copy', path, { to: resolvePath(destination) });
    },
    rename: (path, destination) => void callOnPath('rename', path, { to: resolvePath(destination) }),
    unlink: (path) => void callOnPath('remove', path),
    rmdir(path, options) {
      checkOptions('rmdir', options, {});
      // The native operation would follow a symlink.
      if (callOnPath('lstat', path).symlink) throw createError('ENOTDIR', `${path} is not a directory`);
      callOnPath('rmdir', path);
    },
    rm(path, options) {
      const { force, recursive } = checkOptions('rm', options, { force: true, recursive: true, maxRetries: [0] });
      const metadata = (force ? findMetadata : callOnPath)('lstat', path);
      if (metadata?.directory && !recursive) throw createError('ERR_FS_EISDIR', `${path} is a directory`);
      if (metadata) callOnPath('remove', path, { recursive });
    },
  };
  /** @type {Record<string, any>} */
  const fs = { existsSync, constants, promises: { constants } };
  for (const [name, operation] of Object.entries(operations)) {
    fs[`${name}Sync`] = operation;
    fs.promises[name] = async (/** @type {[string]} */ ...args) => operation(...args);
    fs[name] = (/** @type {any[]} */ ...args) => {
      const callback = args.pop();
      if (typeof callback !== 'function') throw createTypeError('callback', 'a function', callback);
      fs.promises[name](...args).then((/** @type {unknown} */ value) => callback(null, value), callback);
    };
  }
  return fs;
}
