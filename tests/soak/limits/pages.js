// The limits in docs/seeing.md, docs/acting.md, docs/debugging.md and the reference.
import assert from 'node:assert/strict';
import { assertRejection, listOf, refusesPast } from './edge.js';

/** @type {(size: number, make: (index: number) => string) => string} */
const htmlOf = (size, make) => listOf(size, make).join('');

/**
 * Checks that a list is whole at its limit, and has no more past it.
 * @type {(limit: number, lengthWith: (size: number) => Promise<number>) => Promise<void>}
 */
async function keepsAtMost(limit, lengthWith) {
  assert.deepEqual([await lengthWith(limit), await lengthWith(limit + 1)], [limit, limit]);
}

/** @type {import('./edge.js').Limits} */
export const PAGE_LIMITS = {
  '60 elements in a snapshot': ({ client, open }) =>
    keepsAtMost(60, async (size) => {
      await open(htmlOf(size, (n) => `<button>B${n}</button>`));
      return (await client.call('snapshot')).elements.length;
    }),

  async '4,800 bytes in a snapshot, of a page with over 50,000 elements'({ client, open }) {
    await open(`<body><script>document.write('<p><a href=#>${'é'.repeat(70)}</a>'.repeat(25_001))</script>`);
    const { text } = await client.call('snapshot');
    assert.ok(Buffer.byteLength(text) <= 4800, `it has ${Buffer.byteLength(text)} bytes`);
    assert.match(text, /left out/);
  },

  '16,000 bytes in a part of a page': ({ client, open }) =>
    keepsAtMost(16_000, async (size) => {
      await open(`<p>${'a'.repeat(size)}`);
      const { content, nextOffset } = await client.call('read', { format: 'text' });
      assert.equal(nextOffset ?? undefined, size > 16_000 ? 16_000 : undefined);
      return content.length;
    }),

  '8 candidates': ({ client, open }) =>
    keepsAtMost(8, async (size) => {
      await open('<button>Same</button>'.repeat(size));
      return (await client.attempt('click', { element: 'Same' })).evidence.candidates.length;
    }),

  '5 overlays': ({ client, open }) =>
    keepsAtMost(5, async (size) => {
      const style = 'position:fixed;inset:0;background:white';
      await open(
        htmlOf(
          size,
          (n) =>
            `<div role=dialog style=${style}>Offer ${n} <button onclick=parentNode.remove()>No thanks</button></div>`,
        ),
      );
      await client.call('dismiss_overlays');
      return size - (await client.evaluate('document.querySelectorAll("div").length'));
    }),

  async '120 characters as keys'({ client, open }) {
    await open('<input aria-label=Note onkeydown="keys += event.key === \'a\'"><script>keys = 0</script>');
    /** @param {number} size */
    async function keysFor(size) {
      await client.evaluate('keys = 0');
      await client.call('fill', { element: 'Note', text: 'a'.repeat(size) });
      assert.equal(await client.evaluate('document.querySelector("input").value.length'), size);
      return client.evaluate('keys');
    }
    assert.equal(await keysFor(120), 120);
    assert.ok((await keysFor(121)) <= 1);
  },

  '500 console messages': ({ client, open }) =>
    keepsAtMost(500, async (size) => {
      await client.call('new_tab');
      await open(`<script>for (let n = 0; n < ${size}; n++) console.log('message ' + n)</script>`);
      const { messages, dropped = 0 } = await client.call('console');
      assert.equal(dropped, size - 500);
      return messages.length;
    }),

  '5,000 requests': ({ client, open }) =>
    keepsAtMost(5000, async (size) => {
      await client.call('new_tab');
      await open('<link rel=icon href=data:,>');
      await client.evaluate(`for (let n = 1; n < ${size}; n++) await (await fetch('/bytes?size=' + n)).text()`);
      const { requests, dropped = 0 } = await client.call('network', { all: true });
      assert.equal(dropped, size - 5000);
      return requests.length;
    }),

  async 'A picture of 2,000 px, or of 16,000 on request'({ client, open }) {
    await open('<body style=margin:0><div style=width:50px;height:16001px id=tall></div>');
    assert.equal((await client.call('screenshot', { fullPage: true })).height, 2000);
    const { height } = await refusesPast(client, 'screenshot', 16_000, (maxSide) => ({ element: '#tall', maxSide }));
    assert.equal(height, 16_000);
  },

  '100 steps of the mouse': ({ client, open }) =>
    keepsAtMost(100, async (steps) => {
      await open(
        '<body style=height:100vh><script>moves = 0; onpointermove = (e) => (moves += e.getCoalescedEvents().length)</script>',
      );
      await client.call('mouse_move', { x: 10, y: 10 });
      await client.evaluate('moves = 0');
      const outcome = await client.attempt('mouse_move', { x: 600, y: 400, steps });
      if (steps <= 100 || outcome.kind === 'ok') return client.evaluate('moves');
      assertRejection(outcome, 100);
      return 100;
    }),

  '200 events of a live view': ({ client }) =>
    refusesPast(client, 'input', 200, (size) => ({ events: listOf(size, (x) => ({ type: 'mouse_move', x, y: 5 })) })),

  async 'A wait of 3,600 s'({ client }) {
    assert.equal((await client.attempt('wait', { seconds: 3600, timeoutMs: 50 })).kind, 'timeout');
    assertRejection(await client.attempt('wait', { seconds: 3601, timeoutMs: 50 }), 3600);
  },

  async 'A fetched body of 1 MB, or of 32 MB on request'({ client, url }) {
    for (const maxBytes of [undefined, 32_000_000]) {
      const limit = maxBytes ?? 1_000_000;
      await keepsAtMost(limit, async (size) => {
        const { body, truncated } = await client.call('http_get', { url: `${url}/bytes?size=${size}`, maxBytes });
        assert.equal(Boolean(truncated), size > limit);
        return body.length;
      });
    }
    const past = await client.attempt('http_get', { url: `${url}/bytes?size=32000001`, maxBytes: 32_000_001 });
    if (past.kind === 'ok') assert.equal(past.result.body.length, 32_000_000);
    else assertRejection(past, 32);
  },
};
