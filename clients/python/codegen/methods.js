// The methods of `Browser` and `AsyncBrowser`: signatures and docs around one call.
import { docstring, identifier, literal } from './python.js';
import { annotation, getChoices, getReferenceName, resolve, getSoleVariant, acceptsSingleValue } from './types.js';

/** `expect` itself starts a chain, as in `expect(query).to_exist()`. */
const RENAMED = { browser_expect: 'expect_that' };
const ALIASES = { browser_navigate: 'goto' };
/** Methods that return one field of their result. */
const UNWRAPPED = { browser_find: 'element' };
/** Methods that start notifications, and the model of each. */
const STREAMS = { browser_subscribe: 'Event', browser_screencast: 'Frame' };
/** Methods whose optional params other classes take as keywords. */
const OPTIONS = {
  SessionOptions: {
    method: 'browser_session_new',
    without: ['session', 'ephemeral', 'target_id', 'timeout', 'on_progress'],
  },
  RunOptions: { method: 'browser_run_agent', without: [] },
};
const BROWSER_ATTRIBUTES = ['call', 'close', 'expect', 'models', 'session'];

const IMPORTS = `from __future__ import annotations
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict, get_args
from tabd import _params
from tabd._callbacks import CaptchaHandler, ProgressHandler
from tabd._generated import models
from tabd._model import M
from tabd._notifications import Event, Frame
from tabd._streams import AsyncStream, Stream
`;

/** The function of `_params` that puts a value of this schema in its wire form, applied to `name`. */
function generateWireValue(document, schema, name) {
  const sole = getSoleVariant(schema);
  const item = sole.type === 'array' ? getSoleVariant(sole.items ?? true) : undefined;
  const isModel = (each) => each.$ref && resolve(document, each).properties;
  if (sole.format === 'path') return `_params.path(${name})`;
  if (isModel(sole)) return `_params.model(models.${getReferenceName(sole)}, ${name})`;
  if (!item) return name;
  if (item.format === 'path') return `_params.paths(${name})`;
  if (isModel(item)) return `_params.models(models.${getReferenceName(item)}, ${name})`;
  return acceptsSingleValue(document, sole) ? `_params.many(${name})` : name;
}

/** A method's params as Python takes them. `entry` goes in the request, and `handler` beside it. */
function buildParams(document, method) {
  const declared = method.params.map((param) =>
    param.$ref ? document.components.contentDescriptors[param.$ref.split('/').at(-1)] : param,
  );
  const has = (name) => declared.some((param) => param.name === name);
  const params = declared.map(({ name: wireName, schema, required, description }) => {
    if (wireName === 'timeoutMs' && !has('timeout')) {
      return {
        wireName,
        name: 'timeout',
        type: () => 'float | None',
        description: 'The deadline of the call, in seconds.',
        entry: '"timeoutMs": _params.milliseconds(timeout)',
      };
    }
    const name = identifier(wireName, ['models']);
    return {
      wireName,
      name,
      schema,
      required,
      type: (isOptional) => annotation(document, schema, 'param', isOptional),
      description: wireName === 'session' ? "The session, if not this browser's." : description,
      entry: `${literal(wireName)}: ${generateWireValue(document, schema, name)}`,
    };
  });
  const handler = (name, type, description) => ({ name, type: () => `${type} | None`, description, isHandler: true });
  params.push(handler('on_progress', 'ProgressHandler', 'Gets each progress message.'));
  if (has('captcha')) params.push(handler('on_captcha', 'CaptchaHandler', 'Is called at a CAPTCHA, to clear it.'));
  return params;
}

/** A positional argument for one of two params, as in `id|pattern`: the first if the value matches its type. */
function buildUnionParam(document, [first, ...others]) {
  const last = others.at(-1);
  const name = `${first.name}_or_${last.name}`;
  const sole = getSoleVariant(first.schema);
  const scalar = { integer: 'int', number: 'int | float', boolean: 'bool' }[sole.type] ?? 'str';
  const isChoice = sole.$ref && getChoices(resolve(document, sole));
  const matchesFirst = isChoice
    ? `${name} in get_args(models.${getReferenceName(sole)})`
    : `isinstance(${name}, ${scalar})`;
  return {
    name,
    type: () => annotation(document, { anyOf: [first.schema, last.schema] }, 'param', true),
    description: `\`${first.name}\` if it is one, else \`${last.name}\`.`,
    entry: `**_params.given(${literal(first.wireName)} if ${matchesFirst} else ${literal(last.wireName)}, ${name})`,
  };
}

function generateMethod(document, method, resultName, isAsync) {
  const params = buildParams(document, method);
  const named = (wireName) => params.find((param) => param.wireName === wireName);
  const positional = (method['x-args'] ?? []).map((slot) =>
    slot.includes('|') ? buildUnionParam(document, slot.split('|').map(named)) : named(slot),
  );
  const keywords = params.filter((param) => !positional.includes(param));
  const all = [...positional, ...keywords];
  const declare = (param, isRequired) => `${param.name}: ${param.type(!isRequired)}${isRequired ? '' : ' = None'}`;
  // Python has no required param after an optional one; the daemon names one that is missing.
  const isRequiredAt = (index) => positional.slice(0, index + 1).every(({ required }) => required);
  const signature = [
    'self',
    ...positional.map((param, index) => declare(param, isRequiredAt(index))),
    '*',
    ...keywords.map((param) => declare(param, param.required)),
  ];

  const entries = [...params, ...positional.filter((param) => !params.includes(param))].flatMap((p) => p.entry ?? []);
  const handlers = params.filter(({ isHandler }) => isHandler).map(({ name }) => `${name}=${name}`);
  const [stream, fieldName] = [STREAMS[method.name], UNWRAPPED[method.name]];
  const args = [literal(method.name), stream ?? `models.${resultName}`, `{${entries.join(', ')}}`, ...handlers];
  const call = `(${isAsync ? 'await ' : ''}self.${stream ? '_stream' : '_call'}(${args.join(', ')}))`;
  let returned = stream ? `${isAsync ? 'Async' : ''}Stream[${stream}]` : `models.${resultName}`;
  if (fieldName) returned = `models.${getReferenceName(getSoleVariant(method.result.schema.properties[fieldName]))}`;

  const described = all.filter((param) => param.description).map((param) => `    ${param.name}: ${param.description}`);
  const summary = `${method.description ?? method.summary}${method['x-read-only'] ? '\n\nRead-only.' : ''}`;
  const name = RENAMED[method.name] ?? identifier(method.name.replace(/^browser_/, ''), BROWSER_ATTRIBUTES);
  return `    ${isAsync ? 'async ' : ''}def ${name}(${signature.join(', ')}) -> ${returned}:
${docstring(`${summary}\n\nArgs:\n${described.join('\n')}`, 2)}        return ${call}${fieldName ? `.${fieldName}` : ''}
${method.name in ALIASES ? `    ${ALIASES[method.name]} = ${name}\n` : ''}`;
}

export function generateMethodsModule(document, results, { isAsync }) {
  const [def, prefix] = isAsync ? ['async def', 'Async'] : ['def', ''];
  const common = 'self, method: str, model: type[M], params: dict[str, Any], on_progress: ProgressHandler | None';
  const methods = document.methods.filter((method) => !method['x-plumbing']);
  return `${IMPORTS}
class ${prefix}Methods(ABC):
    @abstractmethod
    ${def} _call(${common}, on_captcha: CaptchaHandler | None = None) -> M: ...
    @abstractmethod
    ${def} _stream(${common}) -> ${prefix}Stream[M]: ...
${methods.map((method) => generateMethod(document, method, results.get(method.name), isAsync)).join('\n')}`;
}

export function generateOptionsModule(document) {
  function getOptionalParams({ method, without }) {
    const declared = document.methods.find(({ name }) => name === method);
    return buildParams(document, declared).filter(({ name, required }) => !required && !without.includes(name));
  }
  const classes = Object.entries(OPTIONS).map(([name, options]) => {
    const fields = getOptionalParams(options).map(
      (param) => `    ${param.name}: ${param.type(true)}\n${docstring(param.description, 1)}`,
    );
    const doc = docstring(`Params of \`${options.method}\`.`, 1);
    return `class ${name}(TypedDict, total=False):\n${doc}${fields.join('')}`;
  });
  const params = getOptionalParams(OPTIONS.SessionOptions);
  const signature = params.map((param) => `${param.name}: ${param.type(true)} = None`);
  return `${IMPORTS}
${classes.join('\n')}
def session_params(*, ${signature.join(', ')}) -> dict[str, Any]:
    """\`SessionOptions\` in their wire form."""
    return {${params.map(({ entry }) => entry).join(', ')}}
`;
}
