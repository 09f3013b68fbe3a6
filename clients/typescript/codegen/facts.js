// The method metadata that the client needs at run time.
import { getPositionalForms } from './forms.js';
import { camelName, getChoices, isElement, methods, table, getTypes } from './table.js';

/** @param {import('./table.js').Param} param */
function buildSlot({ name, schema }) {
  const choices = getChoices(schema);
  return { name, types: getTypes(schema), choices: choices.length > 0 ? choices : undefined };
}

export function generateFacts() {
  const entries = methods.map((method) => {
    const facts = {
      name: camelName(method),
      readOnly: method.readOnly,
      plumbing: method.plumbing,
      elements: method.params.filter(isElement).map(({ name }) => name),
      forms: getPositionalForms(method).map((form) => form.map(buildSlot)),
    };
    return [method.name, facts];
  });
  return `
    import type { MethodFacts, MethodName } from '../wire.js';

    export const VERSION = ${JSON.stringify(table.info.version)};

    /** The variables of a caller's environment that the daemon needs. */
    export const SHARED_VARIABLES = ${JSON.stringify(table['x-shared-variables'])};

    export const METHODS: Readonly<Record<MethodName, MethodFacts>> = ${JSON.stringify(Object.fromEntries(entries))};`;
}
