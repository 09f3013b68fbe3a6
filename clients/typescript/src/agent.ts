import type { Options } from './arguments.js';
import type { Browser } from './browser.js';
import { TabdError } from './error.js';
import type { Turn } from './generated/types.js';
import type { Result } from './wire.js';

/** A goal, with the params of `browser_run_agent` and the options of a call. */
export type Task = Options<'browser_run_agent'>;
export type AgentOptions = Omit<Task, 'goal'>;

function toTask(goal: string | Task, options: AgentOptions): Task {
  if (typeof goal === 'string') return { ...options, goal };
  if (typeof goal?.goal === 'string') return { ...goal, ...options };
  throw new TabdError('invalid_params', 'a run needs a goal: a string, or a task with `goal`');
}

/** Reaches goals with the daemon's planner and executor. Each run starts with no memory of the others. */
export class Agent {
  readonly #browser: Browser;
  readonly #defaults: AgentOptions;

  /** `defaults` apply to every run that does not set its own. */
  constructor(browser: Browser, defaults: AgentOptions = {}) {
    this.#browser = browser;
    this.#defaults = defaults;
  }

  /** A run that does not succeed is a result with `success: false`. */
  async run(goal: string | Task, options: AgentOptions = {}): Promise<Result<'browser_run_agent'>> {
    const task = { ...this.#defaults, ...toTask(goal, options) };
    if (task.onCaptcha) task.captcha ??= 'callback';
    return this.#browser.runAgent(task);
  }

  /** Starts a conversation, or resumes one from its `context`. */
  conversation(context: Turn[] = []): Conversation {
    return new Conversation(this, context);
  }
}

/** Runs that know the goals and answers before them. */
export class Conversation {
  readonly #agent: Agent;
  /** The history that is passed to the next run. */
  context: Turn[];

  constructor(agent: Agent, context: Turn[] = []) {
    this.#agent = agent;
    this.context = context;
  }

  async run(goal: string | Task, options: AgentOptions = {}): Promise<Result<'browser_run_agent'>> {
    const result = await this.#agent.run(goal, { context: this.context, ...options });
    this.context = result.context;
    return result;
  }

  clear(): void {
    this.context = [];
  }
}
