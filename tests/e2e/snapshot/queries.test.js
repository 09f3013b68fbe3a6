// The query language, against live pages.
import assert from 'node:assert/strict';
import { describe, before, test } from 'node:test';
import { startFixture } from '../../fixtures/support/fixture.js';

const { site, call, open, js, assertFails } = await startFixture();
const namesFor = async (query) => (await call('query', { query })).elements.map(({ text }) => text);

const SHOP = `<a href=/info style="position:absolute;left:5px;top:5px;z-index:3">More Info</a>
  <main style="margin:250px 200px 0">
  <button class=primary id=enter data-testid=login>Sign in</button><button>Sign in with a key</button>
  <button disabled>Add to Cart</button><button hidden>Secret</button>
  <label>Email: <input value=a@b.c placeholder=you@example.com></label><label><input type=checkbox checked>Gift</label>
  <table><tr><th>Item<th><tr><td>Lamp<td><button>Delete lamp</button><tr><td>Sofa<td><button>Delete sofa</button></table>
  <ul><li>Red <b>apple</b><span hidden>pie</span><li>Pear</ul>
  <div style="position:relative"><a href=/under>Under</a><div style="position:absolute;inset:0"></div></div>
  <div style="height:3000px"></div><a href=/far>Far</a></main>`;

const MATCHES = {
  "role=button text='Sign in'": ['Sign in'],
  "role=link text~'more info'": ['More Info'],
  "role=link text~='MORE'": ['More Info'],
  'role=link bbox.x<=100 bbox.y<=200': ['More Info'],
  'role=link bbox.y>3000 bbox.width<100 bbox.height>=10': ['Far'],
  'role=button clickable=true visible=true importance>850': ['Sign in'],
  "text^='Add'": ['Add to Cart'],
  "text$='Cart'": ['Add to Cart'],
  'clickable=true role!=link role!=button': ['Email:', 'Gift'],
  'role=checkbox|textbox': ['Email:', 'Gift'],
  'role=link text!=Far text!=Under': ['More Info'],
  'role=link z_index>=3': ['More Info'],
  'role=link in_viewport=false': ['Far'],
  'role=link is_occluded=true': ['Under'],
  'role=button visible=false': ['Secret'],
  "value='a@b.c'": ['Email:'],
  'checked=true': ['Gift'],
  'disabled=true': ['Add to Cart'],
  "href$='/far'": ['Far'],
  'placeholder~example': ['Email:'],
  'testid=login': ['Sign in'],
  "css='button.primary'": ['Sign in'],
  'role=link nth=1': ['Under'],
  'role=link nth=-1': ['Far'],
  "role=row text~'Sofa' >> role=button": ['Delete sofa'],
  "role=listitem text='Red apple'": ['Red apple'],
  'text~pie': [],
  'Sign in': ['Sign in'],
  'with a key': ['Sign in with a key'],
  Email: ['Email:'],
  Secret: [],
  '.primary': ['Sign in'],
  '#enter': ['Sign in'],
  '[data-testid=login]': ['Sign in'],
};

// A large page is searched with shortcuts, which must change no answer.
for (const [size, bulk] of Object.entries({ small: '', large: '<p><i>0</i></p>'.repeat(1000) })) {
  describe(`on a ${size} page`, () => {
    before(() => open(SHOP + bulk));
    for (const [query, names] of Object.entries(MATCHES)) {
      test(query, async () => assert.deepEqual(await namesFor(query), names));
    }
  });
}

test('a name that is not in the text nodes is found on a large page', async () => {
  await open(`${'<p><i>0</i></p>'.repeat(1000)}<span id=a>Referenced</span><a href=/1 aria-labelledby=a>1</a>
    <a href=/2><img alt=Pictured></a><a href=/3 title=Titled></a><a href=/4 style="text-transform:uppercase">straße</a>
    <a href=/5>Split<span hidden> not</span> up</a><a href=/6><x-y id=b></x-y></a>
    <script>b.attachShadow({ mode: 'closed' }).innerHTML = 'Shadowed'</script>`);
  for (const name of ['Referenced', 'Pictured', 'Titled', 'STRASSE', 'Split up', 'Shadowed']) {
    assert.deepEqual(await namesFor(`role=link text='${name}'`), [name]);
  }
});

test('words are found on a large page however its markup splits them', async () => {
  const bulk = '<p><i>amber</i> <i>lamp</i>s</p>'.repeat(700);
  await open(`<style>.new::before { content: 'Fresh ' }</style>${bulk}
    <p>oak<span hidden>en</span> <b>ta</b>b<script>0</script>le</p><p>for <input value=three> days</p>
    <p>pine <x-y id=host>shelf</x-y></p><a class=new href=/1>bread</a><p><abbr title="Spelt out">SO</abbr></p>
    <form><input name=textContent><input name=firstElementChild><p>iron bed</p></form><p hidden>last oak table</p>${bulk}
    <script>host.attachShadow({ mode: 'open' }).innerHTML = 'corner <slot></slot>'</script>`);
  for (const words of ['oak table', 'for three days', 'pine corner shelf', 'Fresh bread', 'Spelt out', 'iron bed']) {
    const { elements } = await call('query', { query: `text~'${words}'` });
    assert.equal(elements.length, 1, words);
    assert.equal((await call('expect', { element: `text~'${words}'` })).element.id, elements[0].id, words);
  }
  for (const words of ['oaken', 'last oak', 'pine shelf']) {
    assert.deepEqual(await namesFor(`text~'${words}'`), []);
    await assertFails('expectation_failed', 'expect', { element: `text~'${words}'`, timeoutMs: 500 });
  }
});

test('query gives all matches, beyond any budget, and find the most important', async () => {
  await open(`${'<p><a href=/x>Save</a></p>'.repeat(500)}<button style="position:fixed;top:0;right:0">Save</button>`);
  const all = await call('query', { query: 'Save' });
  assert.deepEqual([all.count, all.elements.length], [501, 501]);
  assert.ok(all.text.length < 6000);
  assert.equal((await call('find', { query: 'Save' })).element.role, 'button');
});

test('queries reach frames and shadow roots, and any element param takes one', async () => {
  site.page(`<button onclick="parent.postMessage('paid', '*')">Pay</button>`, '/pay');
  await open(`<section aria-label=Checkout><iframe src="{other}/pay"></iframe></section><x-y id=host></x-y>
    <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<button>Pay</button>'</script>`);
  assert.deepEqual(await namesFor('Pay'), ['Pay', 'Pay']);
  await call('click', { element: 'role=region text=Checkout >> Pay' });
  await call('expect', { predicate: 'js', args: ['log.length'] });
  assert.deepEqual(await js('log'), ['paid']);
});

test('a syntax error points at its column', async () => {
  assert.match((await assertFails('invalid_params', 'query', { query: "role=link text='a" })).message, /column 16/);
  assert.match((await assertFails('invalid_params', 'query', { query: 'role=link colour=red' })).message, /column 11/);
});

test('a bad CSS selector is an error, not an empty answer', async () => {
  await open(SHOP);
  for (const query of ['.a..b', "css='a >'", '#1']) await assertFails('invalid_params', 'query', { query });
});

test('no match lists the nearest names', async () => {
  await open(SHOP);
  const { hint } = await assertFails('not_found', 'find', { query: "role=button text='Sing in'" });
  assert.match(hint, /^nearest: \[\d+\] button "Sign in"/);
});
