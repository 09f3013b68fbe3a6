import { resolve } from 'node:path';
import { SHARED_VARIABLES } from './generated/facts.js';
import type { Caller } from './generated/types.js';

function isShared(variable: string): boolean {
  return variable.startsWith(SHARED_VARIABLES.prefix) || SHARED_VARIABLES.names.includes(variable);
}

/** Builds the params of `browser_hello`. The daemon reads omitted policy fields from `defaultsFrom`. */
export function buildHelloParams(env: NodeJS.ProcessEnv, caller: Caller = {}): object {
  const sharedEnv = Object.fromEntries(Object.entries(env).filter(([name]) => isShared(name)));
  return {
    caller: {
      ...caller,
      cwd: resolve(caller.cwd ?? '.'),
      policy: { ...caller.policy, confine: caller.policy?.confine?.map((directory) => resolve(directory)) },
      env: { ...sharedEnv, ...caller.env },
    },
    // Excludes `caller.cwd` and `caller.env`, which must not change the policy of this process.
    defaultsFrom: { cwd: process.cwd(), env: sharedEnv },
  };
}
