import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { projectRoot } from '../../../tests/fixtures/paths.js';
import { installPythonClientTools } from '../../../tests/fixtures/python-client.js';
import { captureOutput } from '../../../tests/fixtures/run.js';
import { generateMethodsModule, generateOptionsModule } from './methods.js';
import { generateModelsModule, resultNames } from './models.js';
import { docstring, literal, pascalCase } from './python.js';

const BANNER = '# Generated from proto/openrpc.json by codegen.js. Do not edit.\n';

/**
 * Writes the generated modules into a directory, formatted.
 * @param {any} document The OpenRPC document.
 * @param {string} directory
 */
export async function generate(document, directory) {
  const results = resultNames(document);
  const modules = {
    __init__: '',
    constants: generateConstantsModule(document),
    errors: generateErrorsModule(document),
    models: generateModelsModule(document, results),
    options: generateOptionsModule(document),
    sync_methods: generateMethodsModule(document, results, { isAsync: false }),
    async_methods: generateMethodsModule(document, results, { isAsync: true }),
  };
  for (const [name, source] of Object.entries(modules)) await writeFile(join(directory, `${name}.py`), BANNER + source);

  const ruff = join((await installPythonClientTools()).bin, 'ruff');
  const common = ['--no-cache', '--config', 'pyproject.toml', directory];
  const options = { cwd: join(projectRoot, 'clients/python') };
  // Each module imports all that it might need.
  await captureOutput(ruff, ['check', '--select', 'F401,I,RUF022', '--fix-only', ...common], options);
  await captureOutput(ruff, ['format', ...common], options);
}

function generateConstantsModule({ info, 'x-shared-variables': shared }) {
  return `
VERSION = ${literal(info.version)}
SHARED_PREFIX = ${literal(shared.prefix)}
SHARED_VARIABLES = frozenset(${literal(shared.names)})
`;
}

function generateErrorsModule({ 'x-error-kinds': kinds }) {
  const nameOf = ({ kind }) => `${pascalCase(kind)}Error`;
  const classes = kinds.map(
    (each) => `class ${nameOf(each)}(TabdError):\n${docstring(each.description, 1)}    kind = ${literal(each.kind)}\n`,
  );
  return `from tabd._error import TabdError\n__all__ = ${literal(kinds.map(nameOf))}\n${classes.join('\n')}`;
}
