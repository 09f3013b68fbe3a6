import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../../fixtures/paths.js';

/** @type {{methods: {name: string, 'x-plumbing': boolean}[]}} */
const { methods } = JSON.parse(readFileSync(join(projectRoot, 'proto', 'openrpc.json'), 'utf8'));

/** Every method's name, without `browser_`. */
export const declaredMethods = methods.map(({ name }) => name.replace(/^browser_/, ''));

/**
 * Such a method has no command of its own.
 * @param {string} method
 */
export const isPlumbing = (method) => methods[declaredMethods.indexOf(method)]['x-plumbing'];
