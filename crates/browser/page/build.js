// Bundles the JavaScript that Rust embeds. The bundles are committed, so that a Rust build needs no Node.
// Also generates the declarations of Rust's page calls from `generated/calls.schema.json`.
// With `--check`, writes nothing and fails if a generated file is out of date.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { compile } from 'json-schema-to-typescript';

const REPOSITORY_ROOT = resolve(import.meta.dirname, '../../..');
const SCHEMA_PATH = 'crates/browser/page/generated/calls.schema.json';
const DECLARATIONS_PATH = 'crates/browser/page/generated/calls.d.ts';

// Rust wraps each bundle in a strict-mode function. An ES bundle without exports is a valid function body.
const BUNDLES = [
  { entryPoints: ['crates/browser/page/src/agent.js'], outfile: 'crates/browser/page/generated/agent.js' },
  { entryPoints: ['crates/browser/page/src/hook.js'], outfile: 'crates/browser/page/generated/hook.js' },
  {
    entryPoints: ['crates/tasks/script/src/prelude.js'],
    outfile: 'crates/tasks/script/generated/prelude.js',
    format: 'iife',
    globalName: 'prelude',
    footer: { js: 'var start = prelude.start;' },
    // `console.log` prints the names of classes and functions, which bundling may change.
    keepNames: true,
  },
];

const { values: flags } = parseArgs({ options: { check: { type: 'boolean' } } });

/** Writes `text` to `relativePath` if it differs. With `--check`, reports the difference instead. */
function updateFile(relativePath, text) {
  const path = resolve(REPOSITORY_ROOT, relativePath);
  if (existsSync(path) && readFileSync(path, 'utf8') === text) return;
  if (flags.check) {
    console.error(`${relativePath} is out of date; run \`npm run codegen\``);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

function createObjectSchema(properties) {
  return { type: 'object', properties, required: Object.keys(properties) };
}

/** Returns a TypeScript module that exports `Protocol` and each of the schema's `definitions`. */
function generateDeclarations() {
  const { calls, signal, definitions } = JSON.parse(readFileSync(resolve(REPOSITORY_ROOT, SCHEMA_PATH), 'utf8'));
  const callSchemas = Object.entries(calls).map(([name, call]) => [name, createObjectSchema(call)]);
  const schema = createObjectSchema({ calls: createObjectSchema(Object.fromEntries(callSchemas)), signal });
  return compile({ ...schema, definitions }, 'Protocol', {
    // Without index signatures, a property that Rust does not declare is a type error.
    additionalProperties: false,
    bannerComment: `// Generated from ${SCHEMA_PATH} by \`npm run codegen\`. Do not edit.`,
  });
}

for (const options of BUNDLES) {
  const { outputFiles } = await build({
    absWorkingDir: REPOSITORY_ROOT,
    bundle: true,
    format: 'esm',
    minifyWhitespace: true,
    banner: { js: `// Generated from ${options.entryPoints[0]} by \`npm run codegen\`. Do not edit.` },
    write: false,
    ...options,
  });
  updateFile(options.outfile, outputFiles[0].text);
}
updateFile(DECLARATIONS_PATH, await generateDeclarations());
