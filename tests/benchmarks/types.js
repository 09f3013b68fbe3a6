/**
 * What a tool printed, and how long its caller waited for it.
 * @typedef {{text: string, ms: number, calls?: number}} Answer `calls` is 1 unless given.
 */

/**
 * One running tool. Each method does its job in the tool's fastest way that needs no foreknowledge of the page.
 * @typedef {object} Driver
 * @property {(url: string) => Promise<Answer>} open Returns once the page has loaded.
 * @property {(url: string) => Promise<Answer>} openAndSnapshot As the first call, its time includes the tool's start.
 * @property {(expression: string) => Promise<Answer>} evaluate The text is the value alone.
 * @property {() => Promise<Answer>} snapshot
 * @property {() => Promise<Answer>} snapshotAll
 * @property {(label: string) => RegExp} refPattern Captures, in a snapshot, the reference of a label like `button "Save"`.
 * @property {(ref: string) => Promise<Answer>} clickAndSnapshot
 * @property {(fields: {ref: string, value: string}[]) => Promise<Answer>} fillForm
 * @property {(path: string) => Promise<Answer>} screenshot
 * @property {() => Promise<number[]>} serverPids The processes that stay running and own the browsers.
 * @property {() => Promise<void>} stop
 * @property {(request: any) => Promise<Answer>} send Makes one call, as a line of `methods/` writes it for this tool.
 * @property {(step: JobStep) => Promise<Answer>} [takeStep] In the fewest calls, and with the shortest look that will do.
 * @property {() => Promise<Answer>} [listTools] As the first call, its time runs from the server's spawn.
 * @property {(method: string, params: object) => {id: number, answer: Promise<any>}} [begin] Leaves a call in flight.
 * @property {() => Promise<Answer>} [read]
 * @property {(source: string) => Promise<Answer>} [runScript]
 * @property {(query: string) => Promise<Answer & {endedAt: number}>} [waitFor]
 * @property {(name: string, url: string) => Promise<IsolatedSession>} [openIsolated]
 * @property {(url: string) => Promise<Answer>} [load] Only navigates, over a connection that is already open.
 */

/**
 * Opens `url`, or fills `fields` and clicks `click`, and shows the page that follows: with `needsText`, not only its controls.
 * @typedef {{url: string} | {fields: {ref: string, value: string}[], click: string, needsText: boolean}} JobStep
 */

/** @typedef {{ms: number, evaluate: Driver["evaluate"], close(): Promise<unknown>}} IsolatedSession */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {(setup: ToolSetup) => Promise<Driver>} start
 */

/**
 * @typedef {object} ToolSetup
 * @property {string} chrome
 * @property {string} directory Empty, and the driver's own.
 * @property {boolean} everyFeature Turns on what the tool leaves off by default.
 */

/**
 * One line of the table.
 * @typedef {object} Row
 * @property {string} name
 * @property {"ms" | "MB" | "bytes" | "tokens" | "calls" | "×"} unit Less is better in each.
 * @property {string[]} [tools] Who takes part, with tabd first; by default its CLI and every peer.
 * @property {Target} [target]
 * @property {boolean} [isAlone] No other instance of any tool runs beside it. Such rows go last.
 * @property {(trial: import('./trial.js').Trial) => Promise<Figure>} measure Throws if an answer is wrong.
 */

/** @typedef {{value: number, detail?: string}} Figure */

/**
 * @typedef {object} Target
 * @property {string} text
 * @property {(ours: number, bestOther: number | undefined) => boolean | undefined} isMet Undefined if it cannot be judged.
 * @property {string} [against] The one peer that counts; by default the best.
 */

/** @typedef {{row: Row, outcomes: Map<string, Figure | Error>}} Result Outcomes are by tool. */

/**
 * @typedef {object} Table
 * @property {string} name That of its markers in the docs.
 * @property {Row[]} rows
 * @property {Layout} layout
 * @property {boolean} everyFeature As in `ToolSetup`.
 */

/** @typedef {{header: string[], alignment: string[], cells(result: Result): string[]}} Layout */

export {};
