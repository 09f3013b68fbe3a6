// Writes the TypeScript that derives from proto/openrpc.json. With --check, fails if any of it is stale.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { generatePiTools } from '../../pi/codegen/tools.js';
import { generateBrowserMethods } from './browser-methods.js';
import { generateFacts } from './facts.js';
import { generateTypes } from './types.js';

const BANNER = '// Generated from proto/openrpc.json by `npm run codegen`. Do not edit.';
const GENERATORS = {
  'clients/typescript/src/generated/types.ts': generateTypes,
  'clients/typescript/src/generated/facts.ts': generateFacts,
  'clients/typescript/src/generated/browser-methods.ts': generateBrowserMethods,
  'clients/pi/src/generated/tools.ts': generatePiTools,
};

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
for (const [name, generate] of Object.entries(GENERATORS)) {
  const filepath = fileURLToPath(new URL(`../../../${name}`, import.meta.url));
  const code = await format(`${BANNER}\n${await generate()}`, { ...(await resolveConfig(filepath)), filepath });
  if (existsSync(filepath) && readFileSync(filepath, 'utf8') === code) continue;
  if (check) {
    console.error(`${name} is stale: run \`npm run codegen\``);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(filepath), { recursive: true });
    writeFileSync(filepath, code);
  }
}
