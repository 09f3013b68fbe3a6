// The calls that save a file, and how to tell that such a file is whole.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { messageOf } from '../findings.js';

/**
 * @typedef {object} Saver
 * @property {string} file
 * @property {(client: import('../client.js').Client, path: string) => Promise<import('../client.js').Outcome>} save
 * @property {(content: string) => unknown} isWhole Given the bytes as Latin-1.
 */

/** @type {(method: string, file: string, isWhole: Saver['isWhole']) => Saver} */
const saver = (method, file, isWhole) => ({ file, isWhole, save: (client, path) => client.attempt(method, { path }) });

/** @type {Saver[]} */
export const SAVERS = [
  saver('save_state', 'state.json', (content) => JSON.parse(content).cookies),
  saver('har', 'requests.har', (content) => JSON.parse(content).log.entries),
  saver('screenshot', 'page.png', (content) => content.startsWith('\x89PNG') && content.endsWith('IEND\xaeB`\x82')),
  saver('pdf', 'page.pdf', (content) => content.startsWith('%PDF') && content.trimEnd().endsWith('%%EOF')),
  {
    file: 'recorded.task.yaml',
    isWhole: (content) =>
      /^version: 1$/m.test(content) && /key: End\b|press_key: End\b/.test(content) && content.endsWith('\n'),
    async save(client, path) {
      await client.attempt('record_start');
      await client.attempt('press_key', { key: 'End' });
      return client.attempt('record_stop', { path });
    },
  },
];

/** @type {(saver: Pick<Saver, 'isWhole'>, path: string) => string | undefined} */
export function damageOf({ isWhole }, path) {
  try {
    const content = readFileSync(path, 'latin1');
    assert.ok(isWhole(content), `it has ${content.length} bytes, and ends with ${JSON.stringify(content.slice(-40))}`);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
