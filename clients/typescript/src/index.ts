/// <reference lib="esnext.disposable" preserve="true" />
export { Agent, Conversation, type AgentOptions, type Task } from './agent.js';
export type { Argument, Options } from './arguments.js';
export { Browser, type BrowserOptions } from './browser.js';
export { Connection, connect, type CallArguments, type ConnectOptions, type ConnectionEvents } from './connection.js';
export { TabdError, type Evidence } from './error.js';
export { METHODS, VERSION } from './generated/facts.js';
export type * from './generated/types.js';
export { socketPath } from './paths.js';
export type { BrowserEvent, CallOptions, Captcha, Frame, MethodFacts, MethodName, Params, Result } from './wire.js';
export { workTreeSession } from './work-tree.js';
