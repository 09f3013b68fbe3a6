// Completions from the task schema at an offset in incomplete YAML.
import { isMap, isPair, isScalar, isSeq, type Node, type Pair, parseDocument, visit } from 'yaml';

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  enum?: unknown[];
  const?: unknown;
}

export interface Suggestion {
  label: string;
  /** With the colon, for a key that lacks one. */
  insertion: string;
  isKey: boolean;
  isRequired?: boolean;
  description?: string;
}

/** Keys from the root; `null` is an item of a list. */
type Path = (string | null)[];

interface SchemaLocation {
  /** To the map for a key, else to the value. */
  path: Path;
  /** For a key, the others of its map. */
  siblings?: string[];
  written: string;
}

const MARK = 'TabdCursorMark';

const getKey = (pair: Pair): string => (isScalar(pair.key) ? String(pair.key.value) : '');

function locateMarker(text: string): SchemaLocation | undefined {
  let location: SchemaLocation | undefined;
  visit(parseDocument(text), {
    Scalar(role, { value }, ancestors) {
      if (typeof value !== 'string' || !value.includes(MARK)) return;
      const path = ancestors.flatMap((node): Path => (isPair(node) ? [getKey(node)] : isSeq(node) ? [null] : []));
      const [map, written] = [ancestors.at(-2) as Node, value.replace(MARK, '')];
      if (role !== 'key' || !isMap(map)) location = { path, written };
      else
        location = { path: path.slice(0, -1), written, siblings: map.items.map(getKey).filter((key) => key !== value) };
    },
  });
  return location;
}

function alternatives(root: Schema, schema: Schema | undefined): Schema[] {
  if (!schema) return [];
  if (!schema.$ref) return [schema, ...(schema.anyOf ?? []).flatMap((each) => alternatives(root, each))];
  const getProperty = (parent: unknown, name: string): unknown => (parent as Record<string, unknown>)[name];
  return alternatives(root, schema.$ref.split('/').slice(1).reduce(getProperty, root) as Schema);
}

function schemasAt(root: Schema, path: Path): Schema[] {
  return path.reduce(
    (schemas, key) => schemas.flatMap((each) => alternatives(root, key === null ? each.items : each.properties?.[key])),
    [root],
  );
}

const getDescription = (schemas: Schema[]): string | undefined => schemas.find((each) => each.description)?.description;

export function suggestionsAt(root: Schema, text: string, offset: number): Suggestion[] {
  const before = text.slice(0, offset);
  const after = text.slice(offset).replace(/^\w*/, '');
  const line = before.slice(before.lastIndexOf('\n') + 1);
  // A word with no colon yet would be read as a value, or as more of the line above.
  const lacksColon = /(^\s*(- +)*|[{,]\s*)\w*$/.test(line) && !after.startsWith(':');
  const location = locateMarker(before + MARK + (lacksColon ? ': ' : '') + after);
  if (!location) return [];
  const { path, siblings } = location;
  const schemas = schemasAt(root, path);
  if (!siblings) {
    const values = schemas.flatMap((each) => each.enum ?? each.const ?? (each.type === 'boolean' ? [true, false] : []));
    return values.map(String).map((label) => ({ label, insertion: label, isKey: false }));
  }
  return schemas.flatMap(({ properties = {}, required = [] }) =>
    Object.entries(properties)
      .filter(([key]) => !siblings.includes(key))
      .map(([key, schema]) => ({
        label: key,
        insertion: lacksColon ? `${key}: ` : key,
        isKey: true,
        isRequired: required.includes(key),
        description: getDescription(alternatives(root, schema)),
      })),
  );
}

/** Returns the schema's description of the key at `offset`. */
export function descriptionAt(root: Schema, text: string, offset: number): string | undefined {
  const location = locateMarker(text.slice(0, offset) + MARK + text.slice(offset));
  return location?.siblings && getDescription(schemasAt(root, [...location.path, location.written]));
}
