import { actingRows } from './acting.js';
import { daemonRows } from './daemon.js';
import { jobRows } from './jobs.js';
import { liveRows } from './live.js';
import { mcpRows } from './mcp.js';
import { observationRows } from './observation.js';
import { readingRows } from './reading.js';
import { scriptRows } from './scripts.js';
import { sessionRows } from './sessions.js';
import { snapshotRows } from './snapshots.js';
import { waitingRows } from './waiting.js';

export const rows = [
  ...daemonRows,
  ...snapshotRows,
  ...waitingRows,
  ...readingRows,
  ...actingRows,
  ...mcpRows,
  ...jobRows,
  ...sessionRows,
  ...observationRows,
  ...scriptRows,
  ...liveRows,
];
