// Reads the method table, and provides schema helpers.
import { readFileSync } from 'node:fs';

/** @typedef {Record<string, any>} Schema */
/** @typedef {{name: string, description?: string, required?: boolean, schema: Schema}} Param */
/**
 * @typedef {object} Method
 * @property {string} name
 * @property {string} description
 * @property {Param[]} params
 * @property {Schema} result
 * @property {string[]} args
 * @property {boolean} readOnly
 * @property {boolean} plumbing
 */

export const table = JSON.parse(readFileSync(new URL('../../../proto/openrpc.json', import.meta.url), 'utf8'));

/** @param {string} reference */
export function resolveReference(reference) {
  const [, ...path] = reference.split('/');
  return path.reduce((parent, key) => parent[key], table);
}

/** @type {Method[]} */
export const methods = table.methods.map((/** @type {any} */ method) => ({
  name: method.name,
  description: method.description ?? method.summary ?? '',
  params: method.params.map((/** @type {any} */ param) => (param.$ref ? resolveReference(param.$ref) : param)),
  result: method.result.schema,
  args: method['x-args'] ?? [],
  readOnly: method['x-read-only'] ?? false,
  plumbing: method['x-plumbing'] ?? false,
}));

/**
 * Returns the non-null alternatives of `schema`.
 * @param {Schema} schema
 * @returns {Schema[]}
 */
function getBranches(schema) {
  if (schema.$ref) return getBranches(resolveReference(schema.$ref));
  const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  return branches ? branches.flatMap(getBranches) : schema.type === 'null' ? [] : [schema];
}

/**
 * The JSON types that a value may have. None means any.
 * @param {Schema} schema
 * @returns {string[]}
 */
export function getTypes(schema) {
  const types = getBranches(schema).flatMap((branch) => branch.type ?? []);
  return [...new Set(types.filter((type) => type !== 'null').map((type) => (type === 'integer' ? 'number' : type)))];
}

/**
 * @param {Schema} schema
 * @returns {unknown[]}
 */
export function getChoices(schema) {
  return getBranches(schema).flatMap((branch) => branch.enum ?? branch.const ?? []);
}

/**
 * An element is an id or a query.
 * @param {Param} param
 */
export function isElement({ schema }) {
  return (
    [schema.type]
      .flat()
      .filter((type) => type !== 'null')
      .join() === 'integer,string'
  );
}

/** @param {Param[]} params */
export function buildObjectSchema(params) {
  return {
    type: 'object',
    properties: Object.fromEntries(params.map(({ name, schema, description }) => [name, { ...schema, description }])),
    required: params.filter(({ required }) => required).map(({ name }) => name),
    additionalProperties: false,
  };
}

/** @param {Method} method */
export function camelName({ name }) {
  return name.replace(/^browser_/, '').replace(/[_.](.)/g, (_, letter) => letter.toUpperCase());
}

/** @param {Method} method */
export function pascalName(method) {
  return camelName(method).replace(/^./, (letter) => letter.toUpperCase());
}

/** @param {string} text */
export function docComment(text) {
  const lines = text.replaceAll('*/', '*\\/').split('\n');
  return lines.length === 1
    ? `/** ${lines[0]} */`
    : `/**\n${lines.map((line) => ` * ${line}`.trimEnd()).join('\n')}\n */`;
}
