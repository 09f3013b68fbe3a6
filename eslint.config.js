import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const pageModules = 'crates/browser/page/src/**/*.js';
const pageValueScript = 'crates/browser/page/value.js';
const preludeModules = 'crates/tasks/script/src/**/*.js';
const exampleSite = 'examples/shop/**/*.js';

export default defineConfig([
  { ignores: ['**/target/', '**/node_modules/', '**/dist/', '**/build/', '**/.venv/', '**/.*_cache/'] },
  { ignores: ['crates/browser/page/generated/', 'crates/tasks/script/generated/'] },
  js.configs.recommended,
  {
    ignores: [pageModules, pageValueScript, preludeModules, exampleSite],
    languageOptions: { globals: globals.nodeBuiltin },
  },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommended],
  },
  {
    // These describe globals, and values that come from pages and scripts.
    files: ['**/*.d.ts'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', 'no-var': 'off' },
  },
  {
    files: ['clients/*/src/**/*.ts', 'examples/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  {
    files: [exampleSite],
    languageOptions: { globals: globals.browser },
  },
  {
    files: [pageModules],
    languageOptions: {
      globals: { ...globals.browser, CHANNEL: 'readonly', tabdSignal: 'readonly', getEventListeners: 'readonly' },
    },
  },
  {
    // Rust sends this file's text as a function declaration.
    files: [pageValueScript],
    languageOptions: { sourceType: 'script', globals: globals.browser },
    rules: { 'no-unused-vars': ['error', { vars: 'local' }] },
  },
  {
    // What the script engine defines, in addition to ECMAScript's globals.
    files: [preludeModules],
    languageOptions: {
      globals: {
        Buffer: 'writable',
        DOMException: 'readonly',
        URL: 'readonly',
        URLSearchParams: 'readonly',
        queueMicrotask: 'readonly',
      },
    },
  },
  {
    files: [pageModules, preludeModules],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ExportNamedDeclaration > VariableDeclaration[kind!="const"]',
          message: 'Keep mutable state private to its module, and export functions.',
        },
      ],
    },
  },
]);
