// The types of params, results and errors.
import { compile } from 'json-schema-to-typescript';
import { methods, buildObjectSchema, pascalName, table } from './table.js';

const NOTICES = { type: 'array', items: { type: 'string' }, description: 'What happened between calls.' };

/**
 * A shared schema may already have the name, as `TaskResult` would for a method named `task`.
 * @param {import('./table.js').Method} method
 * @param {'Params' | 'Result'} side
 */
function typeName(method, side) {
  const name = pascalName(method) + side;
  return name in table.components.schemas ? `Browser${name}` : name;
}

/**
 * Names each reference, which the compiler would copy under a numbered name wherever it has a description.
 * @param {string} _key
 * @param {any} value
 */
function nameReferences(_key, value) {
  const reference = value?.allOf?.length === 1 ? value.allOf[0].$ref : value?.$ref;
  if (typeof reference !== 'string') return value;
  return { tsType: reference.split('/').at(-1), description: value.description };
}

export async function generateTypes() {
  const schemas = { ...table.components.schemas };
  for (const method of methods) {
    const { result } = method;
    schemas[typeName(method, 'Params')] = buildObjectSchema(method.params);
    schemas[typeName(method, 'Result')] = {
      ...result,
      description: undefined,
      properties: { ...result.properties, notices: NOTICES },
    };
  }
  const options = { bannerComment: '', format: false, additionalProperties: false, ignoreMinAndMaxItems: true };
  const declarations = await Promise.all(
    Object.entries(schemas).map(([name, schema]) =>
      compile({ ...JSON.parse(JSON.stringify(schema, nameReferences)), title: name }, name, options),
    ),
  );
  const entries = methods.map(
    (method) =>
      `${JSON.stringify(method.name)}: { params: ${typeName(method, 'Params')}; result: ${typeName(method, 'Result')} };`,
  );
  const kinds = table['x-error-kinds'].map((/** @type {{kind: string}} */ { kind }) => JSON.stringify(kind));
  return `
    export type ErrorKind = ${kinds.join(' | ')};

    /** The params and the result of each method, by its name on the wire. */
    export interface Methods {\n${entries.join('\n')}\n}

    ${declarations.join('\n').replace(/\/\*\*\n\s*\* (.*)\n\s*\*\//g, '/** $1 */')}`;
}
