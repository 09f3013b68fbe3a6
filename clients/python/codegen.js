// Writes src/tabd/_generated from proto/openrpc.json. With --check, fails if what is there differs.
import { cp, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { makeTempDirectory, projectRoot } from '../../tests/fixtures/paths.js';
import { generate } from './codegen/generate.js';

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });
const committed = join(projectRoot, 'clients/python/src/tabd/_generated');
const document = JSON.parse(await readFile(join(projectRoot, 'proto/openrpc.json'), 'utf8'));
const fresh = await makeTempDirectory('codegen');
try {
  await generate(document, fresh);
  if (!values.check) await cp(fresh, committed, { recursive: true });
  for (const name of await readdir(fresh)) {
    const found = await readFile(join(committed, name), 'utf8').catch(() => undefined);
    if (found === (await readFile(join(fresh, name), 'utf8'))) continue;
    console.error(`${join(committed, name)} is stale: run node clients/python/codegen.js`);
    process.exitCode = 1;
  }
} finally {
  await rm(fresh, { recursive: true });
}
