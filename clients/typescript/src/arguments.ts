// Turns the arguments of a `Browser` method into named params.
import { TabdError } from './error.js';
import { METHODS } from './generated/facts.js';
import type { Element } from './generated/types.js';
import type { CallOptions, MethodName, Params, Slot } from './wire.js';

/** Where an id or a query is taken, so is an element of an earlier result. */
type OrElement<T> = string | number extends T ? T | Element : T;

export type Argument<M extends MethodName, Name extends keyof Params<M>> = OrElement<
  Exclude<Params<M>[Name], null | undefined>
>;

/** The params that were not given by position, and the options of the call. */
export type Options<M extends MethodName, Taken = never> = CallOptions & {
  [Name in keyof Params<M> as Exclude<Name, Taken>]: OrElement<Params<M>[Name]>;
};

type Named = CallOptions & Record<string, unknown>;

function getJsonType(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

function isElement(value: unknown): value is Element {
  return typeof value === 'object' && value !== null && 'id' in value && 'bbox' in value;
}

function isNamed(value: unknown): value is Named {
  return getJsonType(value) === 'object' && !isElement(value);
}

function matchesSlot({ types, choices }: Slot, value: unknown): boolean {
  if (choices) return choices.includes(value);
  return (
    value !== undefined && (types.length === 0 || types.includes(isElement(value) ? 'number' : getJsonType(value)))
  );
}

function createUsageError(method: MethodName, args: unknown[]): TabdError {
  const { name, forms } = METHODS[method];
  const describe = (slot: Slot) => `${slot.name}: ${(slot.choices ?? slot.types).join(' | ') || 'any'}`;
  const usages = [...forms, []].map((form) => `${name}(${[...form.map(describe), '{…}'].join(', ')})`);
  return new TabdError('invalid_params', `${name} cannot take (${args.map(getJsonType).join(', ')})`, {
    hint: `call ${usages.join(' or ')}`,
  });
}

export function readArguments(method: MethodName, args: unknown[]): { params: object; options: CallOptions } {
  const { forms, elements } = METHODS[method];
  const suppliedArgs = args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1);
  const form = [...forms, []].find(
    (slots) =>
      slots.every((slot, index) => matchesSlot(slot, suppliedArgs[index])) &&
      (suppliedArgs.length === slots.length ||
        (suppliedArgs.length === slots.length + 1 && isNamed(suppliedArgs.at(-1)))),
  );
  if (!form) throw createUsageError(method, args);
  const { signal, onProgress, onCaptcha, ...params } = (suppliedArgs[form.length] ?? {}) as Named;
  form.forEach(({ name }, index) => (params[name] = suppliedArgs[index]));
  for (const name of elements) {
    const value = params[name];
    if (isElement(value)) params[name] = value.id;
  }
  return { params, options: { signal, onProgress, onCaptcha } };
}
