// A durable query has a scope only where it needs one, and never one with a volatile name.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startFixture } from '../../fixtures/support/fixture.js';

const { call, open } = await startFixture();
const TARGET = '<button data-target>Save</button>';
const OTHER = '<button>Save</button>';
const SAVE = "role=button text='Save'";
const createTable = (first, second) =>
  `<table><tr><th>Item<th>Action<tr><td>${first}<td>${TARGET}<tr><td>${second}<td>${OTHER}</table>`;
const createRegions = (first, second) =>
  `<section ${first}>${TARGET}</section><hr><section ${second}>${OTHER}</section>`;

const CASES = [
  ['a unique name', `<main aria-label=Editor>${TARGET}</main>`, SAVE],
  ['a unique role', '<main><input data-target></main>', 'role=textbox'],
  ['a landmark', `${OTHER}<main aria-label="Comparing 3fa9c01b7e">${TARGET}</main>`, `role=main >> ${SAVE}`],
  ['a dialog', `${OTHER}<dialog open aria-label="Edit Ada">${TARGET}</dialog>`, `role=dialog >> ${SAVE}`],
  ['a generated test id', `${OTHER}<main data-testid=view-8841>${TARGET}</main>`, `role=main >> ${SAVE}`],
  [
    'a stable name',
    createRegions('aria-label=Billing', 'aria-label=Shipping'),
    `role=region text='Billing' >> ${SAVE}`,
  ],
  ['a count', createRegions('aria-label="Inbox (3)"', 'aria-label=Sent'), `role=region text^='Inbox' >> ${SAVE}`],
  [
    'a name from a heading',
    `<h1 id=title>Ada</h1>${createRegions('id=profile aria-labelledby=title', 'aria-label=Notes')}`,
    `css='#profile' >> ${SAVE}`,
  ],
  ['a row with an identifier', createTable('Order 1001', 'Order 1002'), `role=row text~'Order 1001' >> ${SAVE}`],
  ['a row with a time', createTable('Lamp 5 minutes ago', 'Sofa 1 hour ago'), `role=row text~'Lamp' >> ${SAVE}`],
  [
    'a row that starts with a date',
    createTable('Jan. 8, 2027, 4:30 p.m.<td>Lamp', '2027-01-07 09:00<td>Sofa'),
    `role=row text~'Lamp' >> ${SAVE}`,
  ],
];

for (const [title, html, expected] of CASES) {
  test(`${title}: ${expected}`, async () => {
    await open(html);
    const { elements } = await call('identify', { element: '[data-target]' });
    assert.equal(elements[0].query, expected);
  });
}
