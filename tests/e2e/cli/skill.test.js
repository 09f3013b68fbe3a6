// The skill: its form and size, its examples, and `tabd skill`.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { serveDirectory } from '../../fixtures/index.js';
import { countTokens } from '../../fixtures/mcp.js';
import { projectRoot } from '../../fixtures/paths.js';
import { runCommand } from '../../fixtures/run.js';
import { createTempDirectory } from '../../fixtures/support/callers.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import { assertExit, startTestTabd } from '../../fixtures/support/own-daemon.js';

const SKILL = readFileSync(join(projectRoot, 'clients/skill/SKILL.md'), 'utf8');
const BLOCK = /^```(\w+)\n([^]*?)^```/gm;

/** Each command of the code blocks, with the output that is shown for it. */
function examples() {
  return [...SKILL.matchAll(BLOCK)].flatMap(([, language, body]) => {
    const parts = body.split(language === 'console' ? /^\$ /m : '\n').filter(Boolean);
    return parts.map((part) => part.trimEnd().split('\n')).map(([command, ...shown]) => ({ command, shown }));
  });
}

/** `…` stands for any lines. */
function patternOf(shown) {
  const literal = (line) => `${line.replace(/[^\w\s]/g, '\\$&')}\n`;
  return new RegExp(`^${shown.map((line) => (line === '…' ? '[^]*' : literal(line))).join('')}$`);
}

async function withHome(t) {
  const [tabd, home] = await Promise.all([startTestTabd(t), createTempDirectory(t)]);
  const install = (...args) => tabd.cliWith({ cwd: home, env: { HOME: home } }, 'skill', 'install', ...args);
  return { tabd, home, install, read: (path) => readFileSync(join(home, path), 'utf8') };
}

test('it has the front matter of an Agent Skill, and under 1,200 tokens', async (t) => {
  // No `: ` or ` #`, which would end a plain YAML value.
  assert.match(SKILL, /^---\nname: tabd\ndescription: (?!.*(: | #)).{1,1024}\n---\n/);
  const tokens = await countTokens(SKILL);
  t.diagnostic(`${tokens} tokens`);
  assert.ok(tokens < 1200);
});

test('its examples run in order on the example shop, and print what it shows', async (t) => {
  const [tabd, cwd, shop] = await Promise.all([
    startTestTabd(t),
    createTempDirectory(t),
    serveDirectory(join(projectRoot, 'examples/shop')),
  ]);
  t.after(shop.stop);
  symlinkSync(tabd.binary, join(cwd, 'tabd'));
  const env = { ...tabd.env, PATH: cwd + delimiter + process.env.PATH };
  let printed = '';
  for (const { command, shown } of examples()) {
    const { code, stdout, stderr } = await runCommand('sh', ['-c', command.replace('localhost:8000', shop.url)], {
      cwd,
      env,
    });
    assert.equal(code, 0, `${command}\n${stdout}${stderr}`);
    if (shown.length > 0) assert.match(stdout, patternOf(shown));
    printed += stdout;
  }
  assert.match(printed, /Your order of \$32\.00 is on its way to Germany, gift wrapped/);
  assert.ok(existsSync(join(cwd, 'page.png')));
  assert.match(readFileSync(join(cwd, 'lamp.task.yaml'), 'utf8'), /click: .*Desk lamp/);
});

test('the commands that its prose names exist', async (t) => {
  const tabd = await startTestTabd(t);
  const names = [...SKILL.matchAll(/`tabd ([a-z][\w-]*)/g)].map(([, name]) => name);
  assert.ok(names.includes('handoff'));
  for (const name of names) assertExit(await tabd.cli(name, '--help'), 0, new RegExp(`Usage: tabd ${name}`));
});

test('tabd skill prints it, and starts no daemon', async (t) => {
  const tabd = await startTestTabd(t);
  assert.equal((await tabd.cli('skill')).stdout, SKILL);
  assert.ok(!existsSync(tabd.socketPath));
});

test('install writes to ~/.agents, and to ~/.claude if there is one', async (t) => {
  const { tabd, home, install, read } = await withHome(t);
  assertExit(await install(), 0, /installed .*\.agents\/skills\/tabd\/SKILL\.md/);
  assert.deepEqual(readdirSync(home), ['.agents']);
  mkdirSync(join(home, '.claude'));
  assertExit(await install(), 0);
  for (const directory of ['.agents', '.claude']) {
    assert.deepEqual(readdirSync(join(home, directory, 'skills/tabd')), ['SKILL.md']);
    assert.equal(read(`${directory}/skills/tabd/SKILL.md`), (await tabd.cli('skill')).stdout);
  }
});

test('install DIRECTORY writes only there, and keeps an edited copy', async (t) => {
  const { home, install, read } = await withHome(t);
  for (const [index, edit] of ['mine', 'mine again'].entries()) {
    writeTestFile(home, 'skills/tabd/SKILL.md', edit);
    assertExit(await install('skills'), 0, /kept the earlier one/);
    assert.equal(read(`skills/tabd/SKILL.md.${index + 1}.old`), edit);
  }
  assert.match(read('skills/tabd/SKILL.md'), /^---\nname: tabd/);
  assert.deepEqual(readdirSync(home), ['skills']);
  assertExit(await install(writeTestFile(home, 'file', '')), 1, /file\/tabd/);
});
