// The positional forms of a method, which follow the arguments of its CLI command.
import { getTypes } from './table.js';

/** @typedef {import('./table.js').Param} Param */

/**
 * Optional arguments may be left off the end, or out before a required one, as `element` is in `type('hello')`.
 * @param {Param[][]} slots Each holds the params that may take one position.
 * @returns {Param[][]}
 */
function expand([slot, ...later]) {
  if (!slot) return [[]];
  const tails = expand(later);
  const formsWithSlot = slot.flatMap((param) => tails.map((tail) => [param, ...tail]));
  if (slot.some(({ required }) => required)) return formsWithSlot;
  return [...formsWithSlot, ...(later.flat().some(({ required }) => required) ? tails : [[]])];
}

/**
 * Longest first. None starts with an object, which would be indistinguishable from named params.
 * @param {import('./table.js').Method} method
 */
export function getPositionalForms({ name, args, params }) {
  /** @param {string} paramName */
  function findParam(paramName) {
    const param = params.find((candidate) => candidate.name === paramName);
    if (!param) throw new Error(`x-args of ${name} names ${paramName}, which is not one of its params`);
    return param;
  }
  return expand(args.map((arg) => arg.split('|').map(findParam)))
    .filter(([first]) => first && !getTypes(first.schema).includes('object'))
    .sort((a, b) => b.length - a.length);
}
