// Measures tabd beside its peers. The tables go to stdout and progress to stderr.
// Exits with 1 if a measurement failed, and 2 on wrong usage. A missed target is a result, not a failure.

/** @import {Result} from './types.js' */
import { rm } from 'node:fs/promises';
import { availableParallelism, cpus } from 'node:os';
import { makeTempDirectory } from '../fixtures/paths.js';
import { writeChromeWrapper } from './chrome-wrapper.js';
import { mustCoverEveryMethod } from './methods/index.js';
import { CELL_BUDGET_MS } from './methods/measure.js';
import { parseOptions, USAGE } from './options.js';
import { PAGE_LEGEND, startPages } from './pages.js';
import { peerVersions } from './peers.js';
import { writeDocs } from './report/docs.js';
import { failureNotes, renderOutcome, renderTable } from './report/table.js';
import { participants } from './tools/index.js';
import { FEWEST_SAMPLES, Trial } from './trial.js';

// Daemons outlive this process, so an interrupt only ends the run early and leaves the usual clean-up to stop them.
let isInterrupted = false;
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => (isInterrupted = true));

const { chosen, tools, runs, write, isWhole } = optionsOrExit();
mustCoverEveryMethod();
const pages = await startPages();
const scratch = await makeTempDirectory('bench');
try {
  const chrome = await writeChromeWrapper(scratch);
  const measured = chosen.map(({ table, rows }) => ({
    table,
    results: rows.map((row) => /** @type {Result} */ ({ row, outcomes: new Map() })),
  }));
  for (const { table, results } of measured) {
    const setup = { chrome: chrome.path, scratch, runs, urls: pages.urls, everyFeature: table.everyFeature };
    const trials = tools.map((tool) => new Trial(tool, setup));
    await measureTable(trials, results);
  }

  const setup = describeSetup(chrome.version);
  const everyResult = measured.flatMap(({ results }) => results);
  const failures = everyResult.flatMap(failureNotes);
  const rendered = measured.map(({ table, results }) => renderTable(table.layout, results.map(table.layout.cells)));
  console.log([setup, ...rendered, failures.join('\n')].join('\n\n').trimEnd());
  if (write && !isInterrupted) await writeDocs(measured, isWhole ? setup : undefined);
  console.error(`took ${Math.round(process.uptime())} s`);
  process.exitCode = failures.length > 0 || isInterrupted ? 1 : 0;
} finally {
  await pages.stop();
  await rm(scratch, { recursive: true, force: true, maxRetries: 10 });
}

function optionsOrExit() {
  try {
    return parseOptions(process.argv.slice(2));
  } catch (error) {
    console.error(`error: ${asError(error).message}\n${USAGE}`);
    process.exit(2);
  }
}

/**
 * Row by row, since a shared machine's speed drifts within minutes. The other tools stand idle meanwhile.
 * @param {Trial[]} trials
 * @param {Result[]} results
 */
async function measureTable(trials, results) {
  /** @param {Trial} trial */
  const stop = (trial) => trial.stop().catch((error) => console.error(`could not stop ${trial.toolName}: ${error}`));
  const stopAll = () => Promise.all(trials.map(stop));
  const inOrder = results.toSorted((a, b) => Number(a.row.isAlone ?? false) - Number(b.row.isAlone ?? false));
  for (const { row, outcomes } of inOrder) {
    if (row.isAlone) await stopAll();
    for (const trial of trials) {
      if (isInterrupted || !participants(row).includes(trial.toolName)) continue;
      const outcome = await row.measure(trial).catch(asError);
      outcomes.set(trial.toolName, outcome);
      const hasFailed = outcome instanceof Error;
      const summary = hasFailed ? `failed: ${outcome.message}` : `${renderOutcome(outcome)} ${row.unit}`;
      console.error(`${trial.toolName}: ${row.name}: ${summary}`);
      // Whatever went wrong must not spill into the next row.
      if (hasFailed) await stop(trial);
    }
  }
  await stopAll();
}

/** @param {string} browserVersion */
function describeSetup(browserVersion) {
  const peers = Object.entries(peerVersions).map(([name, version]) => `${name} ${version}`);
  return [
    `Times are medians, with n ≥ ${runs}; memory and sizes are single readings.`,
    `In the tables of methods, a cell that has taken ${CELL_BUDGET_MS / 1000} s stops early, with n ≥ ${Math.min(runs, FEWEST_SAMPLES)}.`,
    `Machine: ${availableParallelism()} cores of ${cpus()[0]?.model}; ${browserVersion}; Node ${process.versions.node}.`,
    `Peers: ${peers.join(', ')}.`,
    `Pages: ${PAGE_LEGEND}.`,
  ]
    .map((line) => `- ${line}`)
    .join('\n');
}

/** @param {unknown} thrown */
function asError(thrown) {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
