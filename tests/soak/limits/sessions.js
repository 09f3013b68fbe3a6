// The limits in docs/sessions.md, docs/security.md and docs/cli.md.
import assert from 'node:assert/strict';
import { runCommand } from '../../fixtures/run.js';
import { assertRejection, listOf, refusesPast } from './edge.js';

/** The sessions open no tab, so the hosts are never looked up. @param {number} size */
const hostsOf = (size) => listOf(size, (n) => `host${n}.test`);

/** @type {import('./edge.js').Limits} */
export const SESSION_LIMITS = {
  async '1,000 sessions'({ client }) {
    const existing = (await client.call('session_list')).sessions.length;
    const names = listOf(1000 - existing, (n) => `many${n}`);
    try {
      for (const session of names) await client.call('session_new', { session });
      assertRejection(await client.attempt('session_new', { session: 'one-more' }), 1000);
    } finally {
      for (const session of names) await client.attempt('session_close', { session });
    }
  },

  '200 allowed sites': ({ client }) =>
    refusesPast(client, 'session_new', 200, (size) => ({ session: `allow${size}`, allow: hostsOf(size) })),

  '50 denied sites': ({ client }) =>
    refusesPast(client, 'session_new', 50, (size) => ({ session: `deny${size}`, deny: hostsOf(size) })),

  async 'The last 1,000 secrets'({ daemon, client, open }) {
    await open('<p>Secrets');
    const secrets = listOf(1001, (n) => `hush-${n}-hush-9`);
    const env = Object.fromEntries(secrets.map((secret, n) => [`TABD_SECRET_S${n}`, secret]));
    const keeper = await daemon.connect(client.session);
    await keeper.call('hello', { caller: { env } });
    const use = (/** @type {number} */ n) => keeper.call('set_storage', { key: 'k', value: `\${secret.S${n}}` });
    const shown = (/** @type {number} */ n) => client.evaluate(`'${secrets[n]}'`);
    for (let n = 0; n < 1000; n++) await use(n);
    assert.deepEqual([await shown(0), await shown(999)], ['•••', '•••']);
    await use(1000);
    assert.deepEqual([await shown(0), await shown(1), await shown(1000)], [secrets[0], '•••', '•••']);
    keeper.close();
  },

  async 'A socket path of 103 bytes'({ daemon }) {
    /** @type {(bytes: number, command: string) => ReturnType<typeof runCommand>} */
    const cli = (bytes, command) =>
      runCommand(daemon.binary, [command], {
        env: { ...daemon.env, TABD_HOME: `${daemon.home}/second`, TABD_SOCKET: `${daemon.home}/`.padEnd(bytes, 's') },
      });
    const at = await cli(103, 'status');
    await cli(103, 'stop');
    assert.equal(at.code, 0, at.stderr);
    const past = await cli(104, 'status');
    if (past.code === 0) await cli(104, 'stop');
    assert.match(past.stderr, /103/);
  },
};

/** @type {import('./edge.js').Limits} */
export const SLOW_SESSION_LIMITS = {
  async '100 URLs at once, and 200 tabs'({ client }) {
    const blanks = (/** @type {number} */ size) => ({ urls: listOf(size, () => 'about:blank'), timeoutMs: 150_000 });
    await refusesPast(client, 'open_urls', 100, blanks);
    const openTabs = async () =>
      (await client.call('list_tabs')).tabs.filter((/** @type {any} */ tab) => tab.session === client.session).length;
    await client.call('open_urls', blanks(200 - (await openTabs())));
    assert.equal(await openTabs(), 200);
    assertRejection(await client.attempt('new_tab'), 200);
  },
};
