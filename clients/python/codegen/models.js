// The Pydantic models: the document's named schemas, and the methods' results.
import { docstring, identifier, literal, pascalCase } from './python.js';
import { annotation, getChoices } from './types.js';

/** The document does not name results. An unlisted one is named after the first method that returns it. */
const RESULT_NAMES = {
  browser_navigate: 'Navigation',
  browser_wait: 'Done',
  browser_snapshot: 'Snapshot',
  browser_click: 'ActionResult',
  browser_expect: 'Verdict',
  browser_run_agent: 'AgentResult',
  browser_har: 'WrittenFile',
  browser_subscribe: 'Subscription',
};
const MODEL_ATTRIBUTES = `construct copy json save schema schema_json validate model_config model_copy model_dump
  model_extra model_fields model_validate`.split(/\s+/);

/** Maps each method to the name of its result model. Methods with equal results share a model. */
export function resultNames({ methods, components }) {
  const shapeOf = (method) => JSON.stringify(method.result.schema);
  const taken = new Set(Object.keys(components.schemas).map(pascalCase));
  const byShape = new Map();
  for (const method of [...methods.filter(({ name }) => name in RESULT_NAMES), ...methods]) {
    if (byShape.has(shapeOf(method))) continue;
    let name = RESULT_NAMES[method.name] ?? `${pascalCase(method.name.replace(/^browser_/, ''))}Result`;
    while (taken.has(name)) name += 'Result';
    taken.add(name);
    byShape.set(shapeOf(method), name);
  }
  return new Map(methods.map((method) => [method.name, byShape.get(shapeOf(method))]));
}

function field(document, wireName, schema, isRequired) {
  const name = identifier(wireName, MODEL_ATTRIBUTES);
  // The base model derives the usual alias in the same way.
  const isUsual = name.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase()) === wireName;
  const aliases = `validation_alias=${literal(wireName)}, serialization_alias=${literal(wireName)}`;
  const [usual, unusual] = isRequired ? ['', aliases] : [' = None', `default=None, ${aliases}`];
  const type = annotation(document, schema, 'field', !isRequired);
  return `    ${name}: ${type}${isUsual ? usual : ` = Field(${unusual})`}\n${docstring(schema.description, 1)}`;
}

function model(document, name, base, { description, properties = {}, required = [] }) {
  const isImage = ['data', 'path', 'format', 'width'].every((fieldName) => fieldName in properties);
  const fields = Object.entries(properties).map(([key, each]) => field(document, key, each, required.includes(key)));
  const body = docstring(description, 1) + fields.join('');
  return `class ${name}(${isImage ? 'Picture, ' : ''}${base}):\n${body || '    pass\n'}`;
}

export function generateModelsModule(document, results) {
  const named = Object.entries(document.components.schemas).map(([key, schema]) => [pascalCase(key), schema]);
  const aliases = named
    .filter(([, schema]) => !schema.properties)
    .map(([name, schema]) => {
      if (getChoices(schema)) return `${name}: TypeAlias = Literal${literal(getChoices(schema))}\n`;
      // Quoted, since it may name a model that comes later.
      return `${name}: TypeAlias = ${literal(annotation(document, schema, 'field'))}\n`;
    });
  const models = named
    .filter(([, each]) => each.properties)
    .map(([name, each]) => model(document, name, 'Model', each));
  const resultModels = new Map();
  for (const { name, result } of document.methods) {
    const methodNames = [...results]
      .filter(([, each]) => each === results.get(name))
      .map(([method]) => `\`${method}\``);
    const description = `The result of ${methodNames.join(', ')}.`;
    resultModels.set(
      results.get(name),
      model(document, results.get(name), 'Result', { ...result.schema, description }),
    );
  }
  return `from __future__ import annotations
from typing import Any, Literal, TypeAlias
from pydantic import Field, SkipValidation
from tabd._model import Model, Picture, Result
__all__ = ${literal([...named.map(([name]) => name), ...resultModels.keys()])}
${aliases.join('')}
${[...models, ...resultModels.values()].join('\n')}`;
}
