import { spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stopProcess } from '../fixtures/server-process.js';
import { withDeadline } from './deadline.js';

/** @param {string} word */
export function shellQuote(word) {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * Runs a program's commands one at a time, timed by a shell that stays open: a spawn from Node costs more than the
 * quickest commands do.
 * @param {string} program
 * @param {string} directory The working directory, which also takes the output.
 * @param {NodeJS.ProcessEnv} env
 */
export function startTimedShell(program, directory, env) {
  const shell = spawn('bash', ['--noprofile', '--norc'], {
    cwd: directory,
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  // A shell that has died is reported by the end of its output.
  shell.stdin.on('error', () => {});
  const reports = createInterface({ input: shell.stdout })[Symbol.asyncIterator]();

  return {
    /**
     * Rejects if the command fails, with its `answer`. `endedAt` is comparable with `Date.now()`.
     * @param {string[]} args
     */
    async run(...args) {
      const command = [program, ...args].map(shellQuote).join(' ');
      // The braces keep the opening of the files out of the timed part.
      shell.stdin.write(
        `{ start=$EPOCHREALTIME; ${command}; code=$? end=$EPOCHREALTIME; } >stdout 2>stderr </dev/null\n`,
      );
      shell.stdin.write(`echo "$code $start $end"\n`);
      const report = await withDeadline(args[0], reports.next());
      if (report.done) throw new Error(`the shell ended during ${args[0]}`);
      // The decimal mark follows the locale.
      const [code, start, end] = report.value.replaceAll(',', '.').split(' ').map(Number);
      if (!start) throw new Error('timing needs bash 5 or later');
      const text = await readFile(join(directory, 'stdout'), 'utf8');
      const response = { text, ms: (end - start) * 1000, endedAt: end * 1000 };
      if (code === 0) return response;
      const complaint = await readFile(join(directory, 'stderr'), 'utf8');
      throw Object.assign(new Error(`${args[0]} exited with ${code}: ${complaint}${text}`), { answer: response });
    },
    stop: () => stopProcess(shell),
  };
}
