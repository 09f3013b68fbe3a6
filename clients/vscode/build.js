// Bundles the extension and its webview into dist/. The client comes from its source, by the paths of tsconfig.json.
import { copyFile, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('.', import.meta.url)));
await rm('dist', { recursive: true, force: true });

const common = { bundle: true, minify: true, target: 'es2022', logLevel: 'warning' };
await build({
  ...common,
  entryPoints: ['src/extension.ts'],
  outfile: 'dist/extension.cjs',
  platform: 'node',
  external: ['vscode'],
});
await build({
  ...common,
  entryPoints: ['src/webview/main.ts', 'src/webview/style.css'],
  outdir: 'dist/webview',
  loader: { '.ttf': 'file' },
});

const copies = {
  'task.schema.json': '../../proto/task.schema.json',
  'LICENSE-MIT': '../../LICENSE-MIT',
  'LICENSE-APACHE': '../../LICENSE-APACHE',
  'LICENSE-yaml': 'node_modules/yaml/LICENSE',
  'LICENSE-codicons': 'node_modules/@vscode/codicons/LICENSE',
};
for (const [name, source] of Object.entries(copies)) await copyFile(source, `dist/${name}`);
