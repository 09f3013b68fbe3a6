// Typing, keys, choices and whole forms.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readReactScript } from '../../fixtures/vite.js';
import { startFixture } from '../../fixtures/support/fixture.js';

const { site, call, open, js, assertFails } = await startFixture();
const BRIEFLY = { timeoutMs: 700 };
const fill = (element, text, params) => call('fill', { element, text, ...params });
const press = (key, element) => call('press_key', { key, element });

test('fill replaces, and type appends', async () => {
  for (const field of ['<input value=old', '<input type=email value=old', '<textarea', '<div contenteditable']) {
    await open(`${field} id=f aria-label=Note>${field.startsWith('<input') ? '' : 'old</textarea>'}`);
    const value = () => js('f.value ?? f.innerText');
    await call('type', { element: 'Note', text: 'er' });
    assert.equal(await value(), 'older', field);
    await fill('Note', 'new');
    await call('type', { text: 'er' });
    assert.equal(await value(), 'newer', field);
    await fill('Note', '');
    assert.equal((await value()).trim(), '', field);
  }
});

test('each character is one real key', async () => {
  await open(`<input id=f aria-label=Note onkeydown="hit([event.key, event.code, event.keyCode].join())">`);
  await fill('Note', 'aZ1');
  const keys = (await js('log')).filter((key) => !key.startsWith('Shift'));
  assert.deepEqual([keys, await js('f.value')], [['a,KeyA,65', 'Z,KeyZ,90', '1,Digit1,49'], 'aZ1']);
});

test('long, off-keyboard and multi-line text arrives whole', async () => {
  await open('<textarea id=f aria-label=Note onkeydown="0"></textarea>');
  for (const text of ['word '.repeat(2000), 'Grüße 你好 👩‍💻', 'one\n\ttwo\n']) {
    await fill('Note', text);
    assert.equal(await js('f.value'), text);
  }
});

test('a line break in the text does not submit the form, but `submit` does', async () => {
  await open('<form onsubmit="hit(f.value); return false"><input id=f aria-label=Note onkeydown="0"></form>');
  await assertFails('rejected', 'fill', { element: 'Note', text: 'one\ntwo' });
  await fill('Note', 'three', { submit: true });
  assert.deepEqual(await js('log'), ['three']);
});

test("a React field's state follows filling and emptying", async () => {
  const code = await readReactScript();
  await open(`<div id=app></div><script src="${site.page((_, response) => response.end(code))}"></script><script>
    const h = React.createElement;
    function Field(props) {
      const [value, setValue] = React.useState('');
      const onChange = (event) => setValue(event.target.value);
      return [h('input', { ...props, value, onChange }), h('p', null, 'state: ' + (value || 'empty'))];
    }
    ReactDOM.createRoot(app).render([h(Field, { title: 'Search' }), h(Field, { title: 'Day', type: 'date' })]);
  </script>`);
  assert.match((await fill('Search', 'lamp')).text, /state: lamp/);
  assert.match((await fill('Search', '')).text, /state: empty/);
  assert.match((await fill('Day', '2027-03-09')).text, /state: 2027-03-09/);
});

test('pickers take ISO values in any locale, and refuse others untouched', async () => {
  const values = { date: '2027-03-09', time: '14:30', month: '2027-03', color: '#ff8800', range: '70', number: '1.5' };
  for (const locale of ['de-DE', 'en-US']) {
    await call('cdp', { method: 'Emulation.setLocaleOverride', params: { locale } });
    await open(
      Object.keys(values)
        .map((type) => `<input type=${type} id=${type} title=${type}>`)
        .join(''),
    );
    for (const [type, text] of Object.entries(values)) {
      await fill(`css=#${type}`, text);
      await assertFails('rejected', 'fill', { element: `css=#${type}`, text: '9 March' });
      assert.equal(await js(`${type}.value`), text);
    }
  }
});

test('a read-only or disabled field keeps its value', async () => {
  await open('<input id=a readonly value=kept title=Fixed><input id=b disabled value=kept title=Off>');
  for (const element of ['Fixed', 'Off']) await assertFails('disabled', 'fill', { element, text: 'x', ...BRIEFLY });
  assert.deepEqual(await js('[a.value, b.value]'), ['kept', 'kept']);
});

test('a reformatted value is shown, and a truncated or rejected one is an error', async () => {
  await open(`<input maxlength=3 title=Short><input title=Loud oninput="value = value.toUpperCase()">
    <input title=Digits onkeydown="return /\\d/.test(event.key)">`);
  await assert.rejects(fill('Short', 'abcdef'), /kept only 3 of 6 characters; it holds "abc"/);
  assert.match((await fill('Loud', 'abc')).text, /"ABC"/);
  await assertFails('rejected', 'fill', { element: 'Digits', text: 'abc' });
});

test("the page's complaint about a value is shown", async () => {
  await open(`<input title=Phone oninput="e.textContent = 'Too ' + 'short'"><p id=e></p>`);
  assert.match((await fill('Phone', '12')).text, /Too short/);
});

test('the DOM element, not its role, decides how it is filled', async () => {
  await open(`<input role=combobox id=a title=One><textarea role=combobox id=b title=Two></textarea>
    <select title=Three><option>x</select><button>Four</button>`);
  for (const element of ['One', 'Two']) await fill(element, 'x');
  assert.deepEqual(await js('[a.value, b.value]'), ['x', 'x']);
  for (const element of ['Three', 'Four']) await assertFails('unsuitable', 'fill', { element, text: 'x' });
});

test('chords select all, copy and paste, and an unknown key is refused', async () => {
  await open('<textarea id=a title=From>words</textarea><input id=b title=To>');
  await press('ControlOrMeta+a', 'From');
  await press('ControlOrMeta+c');
  await call('type', { text: 'other' });
  assert.match((await press('ControlOrMeta+v', 'To')).text, /"words"/);
  assert.deepEqual(await js('[a.value, b.value]'), ['other', 'words']);
  await assertFails('invalid_params', 'press_key', { key: 'Control+Banana' });
});

test('Tab tells where the focus went', async () => {
  await open('<input title=One><input title=Two>');
  assert.match((await press('Tab', 'One')).text, /focus is on \[\d+\] textbox "Two"/);
});

test('a native select takes labels or values, one or several', async () => {
  const options = '<option value=s>Small<option value=l>Large<option disabled>Huge';
  await open(`<body onchange="hit([...event.target.selectedOptions].map((o) => o.value).join())">
    <select title=One>${options}</select><select title=Many multiple>${options}</select>`);
  await call('select', { element: 'One', options: ['Large'] });
  await call('select', { element: 'Many', options: ['s', 'Large'] });
  await call('select', { element: 'Many', options: ['l'] });
  await assertFails('disabled', 'select', { element: 'One', options: ['Huge'] });
  assert.match(
    (await assertFails('not_found', 'select', { element: 'One', options: ['Tiny'] })).hint,
    /"Small", "Large"/,
  );
  assert.deepEqual(await js('log'), ['l', 's,l', 'l']);
});

const ariaOptions = (...names) => names.map((name) => `<li role=option aria-selected=false>${name}</li>`).join('');

test('an ARIA listbox ends with only the requested options selected', async () => {
  await open(`<ul role=listbox aria-label=Fruit aria-multiselectable=true
    onclick="event.target.ariaSelected = event.target.ariaSelected != 'true'">${ariaOptions('Fig', 'Kiwi', 'Plum')}</ul>
    <ul role=listbox aria-label=Deaf>${ariaOptions('Oak')}</ul>`);
  await call('select', { element: 'Fruit', options: ['Fig', 'Kiwi'] });
  await call('select', { element: 'Fruit', options: ['Kiwi', 'Plum'] });
  const selected = await js(`[...document.querySelectorAll('[aria-selected=true]')].map((el) => el.textContent)`);
  assert.deepEqual(selected, ['Kiwi', 'Plum']);
  await assertFails('rejected', 'select', { element: 'Deaf', options: ['Oak'] });
});

test('a combobox is opened, wherever it puts its options', async () => {
  await open(`<div role=combobox id=c aria-label=Fruit tabindex=0>None</div><script>
    c.onclick = () => {
      document.body.insertAdjacentHTML('beforeend', '<ul role=listbox id=u>${ariaOptions('Fig', 'Kiwi')}</ul>');
      u.onclick = ({ target }) => ((c.textContent = target.textContent), u.remove());
    };
  </script>`);
  await call('select', { element: 'Fruit', options: ['Kiwi'] });
  assert.equal(await js('c.textContent'), 'Kiwi');
});

test('a searching combobox is typed into, and its suggestion chosen', async () => {
  await open(`<input role=combobox id=c aria-label=City aria-controls=u><ul role=listbox id=u></ul><script>
    c.oninput = () => setTimeout(() => (u.innerHTML = '${ariaOptions('Porto Alegre', 'Porto')}'), 100);
    u.onmousedown = ({ target }) => (hit((c.value = target.textContent)), u.replaceChildren());
  </script>`);
  await call('select', { element: 'City', options: ['Porto'] });
  assert.deepEqual(await js('log'), ['Porto']);
});

test('check sets a state, and clicks only if it must', async () => {
  await open(`<label><input type=checkbox onclick="hit(checked)">Gift</label><label><input type=radio>Post</label>
    <button role=switch aria-checked=false id=s onclick="setTimeout(() => (s.ariaChecked = true), 50)">Dark</button>`);
  for (const checked of [true, true, false]) await call('check', { element: 'Gift', checked });
  for (const element of ['Post', 'Dark']) await call('check', { element });
  await assertFails('unsuitable', 'check', { element: 'Post', checked: false });
  assert.deepEqual(await js('[...log, s.ariaChecked]'), [true, false, 'true']);
});

const FORM = `<form onsubmit="hit([...new FormData(this).values()].join()); return false">
  <input name=a title=Name><input name=b type=checkbox title=Gift>
  <select title=Country onchange="setTimeout(() => (city.innerHTML = '<option>Faro<option>Porto'), 100)">
  <option><option>Portugal</select><select name=c id=city title=City></select><button>Send</button></form>`;
const fieldsOf = (values) => Object.entries(values).map(([element, value]) => ({ element, value }));

test('a form is filled in one call, waiting for options that depend on a field', async () => {
  await open(FORM);
  const fields = fieldsOf({ Name: 'Ann', Gift: true, Country: 'Portugal', City: 'Porto' });
  await call('fill_form', { fields, submit: 'Send' });
  assert.deepEqual(await js('log'), ['Ann,on,Porto']);
});

test('a form stops at the field that fails, and is not submitted', async () => {
  await open(FORM);
  const fields = fieldsOf({ Name: 'Ann', Country: 'Spain', Gift: true });
  assert.equal((await assertFails('not_found', 'fill_form', { fields, submit: 'Send' })).failedIndex, 1);
  assert.deepEqual(await js('[log, document.forms[0].b.checked]'), [[], false]);
});
