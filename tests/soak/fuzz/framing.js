import { setImmediate as nextTurn } from 'node:timers/promises';
import { openSocket, within } from '../client.js';
import { mutateBytes, mutateJson } from './mutate.js';

const CONNECTIONS = 10;
const LINES = 30;
const TIMEOUT_MS = 10_000;

/** @type {(method: string, params?: unknown, id?: unknown) => object} */
const request = (method, params, id = 1) => ({ jsonrpc: '2.0', id, method, params });
const MESSAGES = [
  request('browser_session_list', { timeoutMs: 1000 }),
  request('browser_hello', { caller: { identity: 'fuzz', textOnly: true } }, 'greeting'),
  request('browser_cancel', { id: 7 }, -2.5),
  request('browser_batch', { calls: [{ method: 'browser_session_list', params: {} }] }),
  { jsonrpc: '2.0', method: 'browser_session_list' },
  [request('browser_session_list'), request('no_such_method', [], null), 3],
];
const LAST = JSON.stringify(request('browser_session_list', {}, 'last'));
const HTTP = `POST / HTTP/1.1\r\nhost: tabd\r\ncontent-length: ${LAST.length}\r\n\r\n${LAST}`;
const HTTP_WORDS = [
  '\r\n',
  ': ',
  '9',
  'transfer-encoding: chunked\r\n',
  'expect: 100-continue\r\n',
  'upgrade: websocket\r\n',
];

/**
 * Writes the bytes in uneven pieces, half-closes, and gives all that comes back; or undefined if the daemon never ends.
 * @type {(trial: import('./trial.js').Trial, bytes: Buffer) => Promise<string | undefined>}
 */
async function exchange({ random, daemon }, bytes) {
  const socket = await openSocket(daemon.socketPath);
  let received = '';
  socket.setEncoding('utf8').on('data', (chunk) => (received += chunk));
  const closed = new Promise((resolve) => socket.on('close', () => resolve(received)));
  for (let at = 0; at < bytes.length; await nextTurn()) {
    socket.write(bytes.subarray(at, (at += random.pick([1, 2, 30, 500, 70_000]))));
  }
  socket.end();
  return within(TIMEOUT_MS, closed).finally(() => socket.destroy());
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Whether a line must be answered: all must but blank ones and what may be notifications.
 * @param {string} line
 */
function needsAnswer(line) {
  if (/^[ \t\r\f]*$/.test(line)) return false;
  const mayBeNotification = (/** @type {any} */ each) => typeof each === 'object' && each !== null && !('id' in each);
  const message = parsed(line);
  return !(Array.isArray(message)
    ? message.length > 0 && message.every(mayBeNotification)
    : mayBeNotification(message));
}

/** @param {import('./trial.js').Trial} trial */
async function fuzzLines(trial) {
  const { random, count, complain } = trial;
  const damaged = random.several(LINES, LINES, () => mutateJson(random, random.pick(MESSAGES)));
  const bytes = Buffer.concat([...damaged.flatMap((line) => [line, Buffer.from('\n')]), Buffer.from(LAST)]);
  const received = await exchange(trial, bytes);
  if (received === undefined) return complain('the connection was not closed after its last answer', bytes);
  const [lines, responses] = [bytes.toString().split('\n'), received.split('\n').slice(0, -1).map(parsed)];
  const due = lines.filter(needsAnswer).length;
  if (responses.length < due || responses.length > lines.length)
    complain(`${responses.length} answers, where ${due} were due`, bytes);
  if (!responses.some((response) => response?.id === 'last' && response.result))
    complain('the last, sound request failed', bytes);
  if (/fault of its own/.test(received)) complain('tabd hit a fault of its own', bytes);
  for (const response of responses.flat()) {
    const isSound = response?.jsonrpc === '2.0' && 'id' in response && 'result' in response !== 'error' in response;
    if (!isSound) complain(`an answer is not JSON-RPC: ${JSON.stringify(response)}`, bytes);
    count(String(response?.error?.code ?? 'ok'));
  }
}

/** @param {import('./trial.js').Trial} trial */
async function fuzzHttp(trial) {
  const bytes = mutateBytes(trial.random, HTTP, HTTP_WORDS);
  const received = await exchange(trial, bytes);
  trial.count('over HTTP');
  if (received === undefined) trial.complain('an HTTP connection was not closed', bytes);
}

/** @param {import('./trial.js').Trial} trial */
export async function fuzzFraming(trial) {
  for (let connection = 0; connection < CONNECTIONS; connection++) {
    await fuzzLines(trial);
    await fuzzHttp(trial);
  }
}
