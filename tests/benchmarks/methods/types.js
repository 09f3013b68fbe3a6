/**
 * What one sample's calls may depend on.
 * @typedef {object} Sample
 * @property {number} n Differs in each sample of a tool, and goes up by one.
 * @property {string} word Made from `n`, so that an old answer cannot pass a check.
 * @property {string} url The page.
 * @property {string} freshUrl The page, with `word` as its query.
 * @property {(name: string) => string} file A path that the tool may use.
 * @property {(method: string, pattern: RegExp) => string} from The first group, in the last answer of that line.
 * @property {(label: string) => string} ref A control's reference, for a tool that needs one.
 * @property {number[]} ports Those of the spare browsers.
 * @property {number} pendingId That of the `pending` call.
 */

/**
 * @template Value
 * @typedef {Value | ((sample: Sample) => Value)} PerSample
 */

/**
 * How to time a method. A tool takes part if the line says how it makes the call. Only that call is timed.
 * @typedef {object} Line
 * @property {PerSample<Record<string, unknown>>} tabd The params.
 * @property {PerSample<string | string[]>} [agent] agent-browser's command; a string is split at its spaces.
 * @property {PerSample<[string, object?]>} [playwright] Playwright MCP's tool, without `browser_`, and its arguments.
 * @property {PerSample<[string, object?]>} [devtools] The same for Chrome DevTools MCP.
 * @property {PerSample<([string, object?] | string)[]>} [floor] Bare CDP commands, and an event that ends the call.
 * @property {('tabd' | 'tabd-mcp' | 'tabd-script')[]} [notThrough] Ways to reach tabd that do not offer the method.
 *
 * @property {boolean} [alone] It leaves something behind, so it gets an instance of its own.
 * @property {boolean} [spareBrowsers] It needs browsers to connect to.
 * @property {Aside[]} [first] Calls to make once. Here and below, a tool skips those that it has no form of.
 * @property {PerSample<string>} [arrange] An expression for the page, before each sample.
 * @property {Aside[]} [before] Calls to make before each sample.
 * @property {number} [pauseMs] How long to leave the page to itself after those.
 * @property {[string, object]} [pending] A call to leave in flight, which the timed one must end.
 * @property {Aside[]} [after] Calls to make after each sample's checks.
 *
 * @property {string} [askedOf] The line whose answer `shows` and `lacks` are about; by default this one.
 * @property {PerSample<string | RegExp>} [shows]
 * @property {PerSample<string>} [lacks]
 * @property {PerSample<string>} [holds] An expression that must be true in the page afterwards. It may be a promise.
 * @property {[string, PerSample<string>]} [writes] A file that must be written anew, and something in it.
 * @property {boolean} [playwrightPrints] Playwright MCP puts that content in its answer instead.
 */

/** @typedef {string | Partial<Line>} Aside Another line by name, or a call that only a peer needs. */

/** @typedef {Record<string, Line>} Lines By method, without `browser_`. */

export {};
