// JSON Schemas as Python annotations. A schema of a form that is not known here is `Any`.
import { literal, pascalCase } from './python.js';

const SCALARS = { string: 'str', integer: 'int', number: 'float', boolean: 'bool', null: 'None' };

/** The alternatives that a schema allows, each with one type or one reference. */
export function getVariants(schema) {
  if (typeof schema !== 'object') return [{}];
  const parts = schema.anyOf ?? schema.oneOf ?? (schema.allOf?.length === 1 ? schema.allOf : undefined);
  if (parts) return parts.flatMap(getVariants);
  if (!Array.isArray(schema.type)) return [schema];
  const variants = schema.type.map((type) => ({ ...schema, type }));
  // This is how the table writes "an id or a query".
  const isElement = ['integer', 'string'].every((type) => schema.type.includes(type));
  return isElement ? [{ isElement }, ...variants] : variants;
}

/** The one alternative beside null, if there is just one. */
export function getSoleVariant(schema) {
  const variants = getVariants(schema).filter(({ type }) => type !== 'null');
  return variants.length === 1 ? variants[0] : {};
}

const getReferenceKey = ({ $ref }) => $ref.split('/').at(-1);
export const getReferenceName = (reference) => pascalCase(getReferenceKey(reference));
export const resolve = (document, schema) =>
  schema.$ref ? document.components.schemas[getReferenceKey(schema)] : schema;

/** The values of an enum, however it is written. */
export function getChoices(schema) {
  const choices = getVariants(schema).map((variant) => variant.enum ?? ('const' in variant ? [variant.const] : null));
  return choices.includes(null) ? undefined : choices.flat();
}

/** A list that a single value may stand for, since that value cannot be taken for a list of its own. */
export function acceptsSingleValue(document, { items = true }) {
  return getVariants(items).every((item) => !resolve(document, item).properties && item.type !== 'array');
}

/**
 * @param {any} document
 * @param {any} schema
 * @param {'field' | 'param'} role A param takes more forms than a model's field holds.
 * @param {boolean} [isOptional]
 */
export function annotation(document, schema, role, isOptional = false) {
  const isParam = role === 'param';
  const prefix = isParam ? 'models.' : '';
  const inner = (each) => annotation(document, each ?? true, role);
  // A newer daemon may return an enum value that is not listed.
  const open = (choice) => (isParam ? choice : `SkipValidation[${choice}]`);

  function getTypeNames(variant) {
    if (variant.isElement) return [`${prefix}Element`];
    if (variant.type === 'null') return ['None'];
    if (variant.$ref) {
      const [name, target] = [prefix + getReferenceName(variant), resolve(document, variant)];
      if (getChoices(target)) return [open(name)];
      return isParam && target.properties ? [name, 'Mapping[str, Any]'] : [name];
    }
    if (getChoices(variant)) return [open(`Literal${literal(getChoices(variant))}`)];
    if (variant.type === 'array') {
      const item = inner(Array.isArray(variant.items) ? true : variant.items);
      if (!isParam) return [`list[${item}]`];
      return acceptsSingleValue(document, variant) ? [item, `Sequence[${item}]`] : [`Sequence[${item}]`];
    }
    if (variant.type === 'object') {
      return [`${isParam ? 'Mapping' : 'dict'}[str, ${inner(variant.additionalProperties)}]`];
    }
    if (isParam && variant.format === 'path') return ['str', 'PathLike[str]'];
    return [SCALARS[variant.type] ?? 'Any'];
  }

  const names = new Set(getVariants(schema).flatMap(getTypeNames));
  if (names.has('Any')) return 'Any';
  if (names.delete('None') || isOptional) names.add('None');
  return [...names].join(' | ');
}
