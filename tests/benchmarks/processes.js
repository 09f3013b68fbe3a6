import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { readdirSync, readFileSync } from 'node:fs';

/**
 * The given processes and all their descendants.
 * @param {number[]} roots
 */
export function processTree(roots) {
  const everyPid = readdirSync('/proc').map(Number).filter(Number.isInteger);
  const parents = everyPid.map((pid) => ({ pid, parent: procNumber(pid, 'status', 'PPid') }));
  const tree = new Set(roots);
  for (const field of tree) {
    for (const { pid, parent } of parents) if (parent === field) tree.add(pid);
  }
  return [...tree];
}

/**
 * False for a zombie too, which has no memory.
 * @param {number} pid
 */
export function isRunning(pid) {
  return procNumber(pid, 'status', 'VmRSS') !== undefined;
}

/**
 * The memory of some processes together, in MB.
 * @param {number[]} pids
 * @param {"VmRSS" | "VmHWM" | "Pss"} field Resident, peak resident, or resident with shared pages divided among their users.
 */
export function memoryOf(pids, field) {
  const file = field === 'Pss' ? 'smaps_rollup' : 'status';
  const kibibytes = pids.reduce((total, pid) => total + (procNumber(pid, file, field) ?? 0), 0);
  if (kibibytes === 0) throw new Error(`/proc gives no ${field} for the processes ${pids}`);
  return (kibibytes * 1024) / 1e6;
}

/**
 * Undefined if the process has ended.
 * @param {number} pid
 * @param {string} file
 * @param {string} field
 */
function procNumber(pid, file, field) {
  try {
    const value = new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))?.[1];
    return value === undefined ? undefined : Number(value);
  } catch {
    return undefined;
  }
}

const IDLE_WINDOW_MS = 60;
const IDLE_TIMEOUT_MS = 3000;

/** A browser that has just started keeps both cores busy for a while, whatever drives it. */
export async function waitUntilMachineIsIdle() {
  const busyMs = () => cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0);
  for (const deadline = performance.now() + IDLE_TIMEOUT_MS; performance.now() < deadline;) {
    const before = busyMs();
    await sleep(IDLE_WINDOW_MS);
    if (busyMs() - before <= IDLE_WINDOW_MS / 3) return;
  }
}
