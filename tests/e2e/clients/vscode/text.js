// The parts that only read and write text, without the editor. What they write is read back by the real language.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { projectRoot } from '../../../fixtures/paths.js';
import { captureOutput } from '../../../fixtures/run.js';
import { buildTools } from './fixture.js';

const require = createRequire(join(buildTools, 'any.js'));

function load(file) {
  const entryPoints = [join(projectRoot, 'clients/vscode/src', file)];
  const { outputFiles } = require('esbuild').buildSync({
    entryPoints,
    bundle: true,
    platform: 'node',
    packages: 'external',
    write: false,
  });
  const module = {};
  new Function('module', 'require', outputFiles[0].text)(module, require);
  return module.exports;
}

const { locateInCode } = load('queries/in-code.ts');
const { locateInYaml } = load('queries/in-yaml.ts');
const { descriptionAt, suggestionsAt } = load('tasks/suggestions.ts');
const schema = JSON.parse(readFileSync(join(projectRoot, 'proto/task.schema.json'), 'utf8'));

/** `‸` is the cursor, and two are a selection. */
function locateQuery(marked, language) {
  const [start, last, text] = [marked.indexOf('‸'), marked.lastIndexOf('‸'), marked.replaceAll('‸', '')];
  const location = (language === 'yaml' ? locateInYaml : locateInCode)(
    text,
    start,
    Math.max(start, last - 1),
    language,
  );
  return {
    read: () => location.read(),
    /** The new text, with the cursor before the last character that was written. */
    written(query) {
      const edit = location.write(query);
      return text.slice(0, edit.start) + edit.text.replace(/.$/, '‸$&') + text.slice(edit.end);
    },
  };
}

const QUERY = `role=row text~'It\\'s "a": #1 {b}, \${c} $d \`e\`' >> role=button`;
const LANGUAGES = {
  typescript: {
    run: (code) => new Function('f', `return ${code}`)((...all) => all.at(-1)),
    places: ["f('‸')", 'f("‸")', 'f(`‸`)', 'f(‸)', `f("it's", /* ' */ '‸old‸')`, `f('a\\'', ‸'old'‸)`],
  },
  python: {
    run: (code) => captureOutput('python3', ['-c', `print(${code}, end="")`]),
    places: ["'‸'", 'f"‸"', "'''‸'''", '‸'],
  },
  shellscript: { run: (code) => captureOutput('sh', ['-c', `printf %s ${code}`]), places: ["'‸'", '"‸"', '‸'] },
  json: { run: (code) => JSON.parse(code).q, places: ['{"q": "‸"}', '{"q": ‸}'] },
  yaml: {
    run: (code) => parse(code).q,
    places: ['q: "‸"', "q: '‸'", 'q: ‸', 'q:‸', '{ q: ‸ }', 'q: ‸old‸ # note', "a: it's\nq: ‸'old'‸", 'q: |-\n  ‸old‸'],
  },
};

for (const [language, { run, places }] of Object.entries(LANGUAGES)) {
  test(`a query survives every kind of string in ${language}`, async () => {
    for (const marked of places) {
      const written = locateQuery(marked, language).written(QUERY);
      assert.equal(await run(written.replace('‸', '')), QUERY, written);
      assert.equal(locateQuery(written, language).read(), QUERY, written);
    }
  });
}

test('a query joins what a string has, and a raw string that cannot hold it is refused', () => {
  const written = locateQuery('q: role=row >> ‸', 'yaml').written("text='a: b'");
  assert.equal(parse(written.replace('‸', '')).q, "role=row >> text='a: b'");
  assert.throws(() => locateQuery("r'‸'", 'python').written(QUERY), /a raw string cannot hold the '/);
});

test('a selection is read alone, and outside a string there is no query', () => {
  assert.equal(locateQuery(`f('a >> ‸text=\\'b\\'‸')`, 'javascript').read(), "text='b'");
  assert.equal(locateQuery(`q: 'a >> ‸text=''b''‸'`, 'yaml').read(), "text='b'");
  assert.ok(!locateQuery(`f‸oo('a')`, 'javascript').read());
  assert.ok(!locateQuery('- cl‸ick: Save', 'yaml').read());
});

test('completion knows the place in a task that is half typed', () => {
  const at = (find, marked) => find(schema, marked.replace('‸', ''), marked.indexOf('‸'));
  const cases = [
    ['version: 1\n‸', 'steps: ', 'version: '],
    ['version: ‸', '1', 'steps: '],
    ['steps:\n  - ‸', 'click: ', 'steps: '],
    ['steps:\n  - click: Save\n    th‸\n  - reload', 'then: ', 'click: '],
    ['steps:\n  - click: Save\n    then: { ‸ }', 'url_contains: ', 'click: '],
    ['steps:\n  - click: Save\n    optional: ‸', 'true', 'then: '],
    ['steps:\n  - fill: { element: "a, b", ‸ }', 'text: ', 'element: '],
    ['steps:\n  - open:\n      wai‸tFor: load', 'waitUntil', 'element'],
  ];
  for (const [marked, offered, notOffered] of cases) {
    const insertions = at(suggestionsAt, marked).map(({ insertion }) => insertion);
    assert.ok(insertions.includes(offered) && !insertions.includes(notOffered), `${marked}\ngave ${insertions}`);
  }
  assert.deepEqual(at(suggestionsAt, 'steps:\n  # a, ‸'), []);
  assert.match(at(descriptionAt, 'steps:\n  - op‸en: a.test'), /^Go to a URL/);
});
