// The methods that pi exposes as tools, with self-contained schemas.
import { resolveReference, methods, buildObjectSchema } from '../../typescript/codegen/table.js';

/** @typedef {import('../../typescript/codegen/table.js').Schema} Schema */

const PI_BROWSER_HARNESS_TOOLS = `
  screenshot click type press_key scroll navigate new_tab open_urls go_back go_forward reload page_info list_tabs
  current_tab switch_tab execute_js http_get wait wait_for_load handle_dialog run_script`;
const TABD_TOOLS =
  'snapshot query read wait_for fill fill_form select check hover drag upload close_tab console network request';

/**
 * The tools that keep each common param. Every schema is sent with every request to the model.
 * @type {Record<string, string[]>}
 */
const COMMON_PARAMS = {
  session: [],
  targetId: ['browser_switch_tab', 'browser_close_tab', 'browser_execute_js'],
  timeoutMs: ['browser_navigate', 'browser_wait_for', 'browser_execute_js', 'browser_run_script'],
};

/**
 * Removes references, nulls and Rust's number formats, which some model providers reject.
 * @param {Schema | boolean} schema
 * @returns {Schema}
 */
function simplifySchema(schema) {
  if (typeof schema === 'boolean') return {};
  const { $ref, allOf, anyOf, type, items, properties, ...rest } = schema;
  delete rest.format;
  if (rest.default === null) delete rest.default;
  if (type) {
    const types = [type].flat().filter((name) => name !== 'null');
    rest.type = types.length === 1 ? types[0] : types;
  }
  if (items) rest.items = simplifySchema(items);
  if (typeof rest.additionalProperties === 'object')
    rest.additionalProperties = simplifySchema(rest.additionalProperties);
  if (properties) {
    rest.properties = Object.fromEntries(
      Object.entries(properties).map(([name, property]) => [name, simplifySchema(property)]),
    );
  }
  const branches = anyOf?.filter((/** @type {Schema} */ branch) => branch.type !== 'null').map(simplifySchema) ?? [];
  const parts = [...($ref ? [resolveReference($ref)] : []), ...(allOf ?? [])].map(simplifySchema);
  return Object.assign({}, ...parts, branches.length > 1 ? { anyOf: branches } : branches[0], rest);
}

/** @param {string} shortName */
function buildTool(shortName) {
  const name = `browser_${shortName}`;
  const method = methods.find((candidate) => candidate.name === name);
  if (!method) throw new Error(`clients/pi/codegen/tools.js names ${name}, which is not in the method table`);
  const params = method.params.filter((param) => COMMON_PARAMS[param.name]?.includes(name) ?? true);
  return { name, description: method.description, parameters: simplifySchema(buildObjectSchema(params)) };
}

export function generatePiTools() {
  const tools = `${PI_BROWSER_HARNESS_TOOLS} ${TABD_TOOLS}`.trim().split(/\s+/).map(buildTool);
  return `
    import type { MethodName } from '@tabd/client';

    export const TOOLS: { name: MethodName; description: string; parameters: object }[] = ${JSON.stringify(tools)};`;
}
