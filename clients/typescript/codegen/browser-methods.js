// The methods of `Browser`.
import { Script } from 'node:vm';
import { getPositionalForms } from './forms.js';
import { camelName, docComment, methods } from './table.js';

const CONNECTION_METHODS = ['browser_hello', 'browser_cancel'];

/**
 * A param may be named by a reserved word, such as `function`.
 * @param {string} name
 */
function toIdentifier(name) {
  try {
    new Script(`'use strict'; (${name}) => {}`);
    return name;
  } catch {
    return `${name}_`;
  }
}

/** @param {import('./table.js').Method} method */
function declare(method) {
  const name = camelName(method);
  const wire = JSON.stringify(method.name);
  const returnType = `Promise<Result<${wire}>>`;
  /** @param {import('./table.js').Param[]} form */
  function overload(form) {
    const taken = form.map((param) => JSON.stringify(param.name));
    const mark = method.params.some((param) => param.required && !form.includes(param)) ? '' : '?';
    const positional = form.map((param, index) => `${toIdentifier(param.name)}: Argument<${wire}, ${taken[index]}>`);
    const named = `named${mark}: Options<${[wire, taken.join(' | ')].filter(Boolean).join(', ')}>`;
    return `${docComment(method.description)}\n${name}(${[...positional, named].join(', ')}): ${returnType};`;
  }
  const overloads = [...getPositionalForms(method), []].map(overload).join('\n');
  return `${overloads}\n${name}(...args: unknown[]): ${returnType} { return this.invoke(${wire}, args); }`;
}

export function generateBrowserMethods() {
  return `
    import type { Argument, Options } from '../arguments.js';
    import type { MethodName, Result } from '../wire.js';

    export abstract class BrowserMethods {
      protected abstract invoke<M extends MethodName>(method: M, args: unknown[]): Promise<Result<M>>;

      ${methods
        .filter(({ name }) => !CONNECTION_METHODS.includes(name))
        .map(declare)
        .join('\n\n')}
    }`;
}
