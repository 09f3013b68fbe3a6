// Policies for the tasks that need only the mouse.
import { named, parseOrdinalIndex } from './player.js';

const listIn = (goal) => goal.match(/^Select (.*?) (?:from the .*)?and click Submit/)[1].split(', ');
const clickButton = (page, { quoted }) => page.click(`${named('button', quoted[0])} nth=0`);
const clickNamedButton = (page, { goal }) => page.click(named('button', goal.match(/ONE|TWO/)[0]));

async function checkListed(page, { goal }) {
  for (const name of listIn(goal)) if (name !== 'nothing') await page.check(named('checkbox|radio', name));
  await page.submit();
}

/** Opens each tab in turn until the link shows. */
async function findLinkInTabs(page, { quoted }) {
  for (const tab of await page.all('role=tab')) {
    if (!tab.selected) await page.click(tab.id);
    const [link] = await page.all(`${named('generic', quoted[0])} clickable=true`);
    if (link) return page.click(link.id);
  }
}

async function expandAndSubmit(page) {
  await page.click('role=tab text^=Section');
  await page.submit();
}

/** Clicks the icon, known only by its markup, in the row that holds some words. */
async function clickIcon(page, icon, isItsRow) {
  const query = `css=.${icon} clickable=true`;
  // An icon has no size until its picture has loaded.
  await page.waitFor(query);
  await page.click((await page.all(query)).find(({ context }) => isItsRow(context ?? '')).id);
}

const clickEmailIcon =
  (icon) =>
  (page, { goal }) =>
    clickIcon(page, icon, (row) => row.startsWith(`${goal.match(/by (\S+)/)[1]} `));

export const clicking = {
  'click-test': (page) => page.click('role=button'),
  'click-test-2': clickNamedButton,
  'click-test-transfer': clickNamedButton,
  'click-button': clickButton,
  'unicode-test': clickButton,
  'click-link': (page, { quoted }) => page.click(`${named('generic', quoted[0])} clickable=true nth=0`),
  'click-dialog': (page) => page.click('role=dialog >> Close'),
  'click-dialog-2': (page, { quoted: [name] }) => page.click(named('button', name === 'x' ? 'Close' : name)),
  'click-checkboxes': checkListed,
  'click-checkboxes-large': checkListed,
  'click-checkboxes-transfer': checkListed,
  'click-option': checkListed,
  'click-tab': (page, { goal }) => page.click(named('link', goal.match(/Tab #\d/)[0])),
  'click-tab-2': findLinkInTabs,
  'click-tab-2-easy': findLinkInTabs,
  'click-tab-2-hard': findLinkInTabs,
  'click-collapsible-nodelay': expandAndSubmit,
  'click-collapsible-2-nodelay': findLinkInTabs,
  'focus-text': (page) => page.click('role=textbox'),
  'focus-text-2': (page, { goal }) => page.click(`role=textbox nth=${parseOrdinalIndex(goal)}`),
  'email-inbox-delete': clickEmailIcon('trash'),
  'email-inbox-important': clickEmailIcon('star'),

  async 'click-widget'(page, { quoted: [kind] }) {
    const queries = { text: 'role=textbox css=input', textarea: 'css=textarea' };
    await page.click(`${queries[kind] ?? `role=${kind}`} nth=0`);
  },
  async 'choose-list'(page, { goal }) {
    await page.select('role=combobox', goal.match(/^Select (.*) from the list/)[1]);
    await page.submit();
  },
  async 'click-scroll-list'(page, { goal }) {
    await page.select('role=listbox', ...listIn(goal));
    await page.submit();
  },
  async 'click-menu'(page, { goal }) {
    const path = goal.replace('Select ', '').split('>');
    for (const name of path.slice(0, -1)) await page.hover(named('menuitem', name));
    await page.click(named('menuitem', path.at(-1)));
  },
  async 'use-spinner'(page, { goal }) {
    const expected = Number(goal.match(/-?\d+/)[0]);
    for (let step = 0; step < Math.abs(expected); step++) await page.click(`role=button nth=${expected > 0 ? 0 : 1}`);
    await page.submit();
  },
  async 'grid-coordinate'(page, { goal }) {
    const points = await page.all('clickable=true');
    await page.click(points.find(({ markup }) => markup && goal.includes(markup)).id);
  },
  async 'ascending-numbers'(page) {
    // The numbers are hidden after the first click.
    const numbers = await page.all('clickable=true text=1|2|3|4|5');
    for (const { bbox } of numbers.toSorted((a, b) => a.text - b.text)) await page.clickAt(bbox);
  },
  async 'odd-or-even'(page) {
    for (const { id, text, context } of await page.all('role=button text=Odd|Even')) {
      if ((text === 'Even') === (context % 2 === 0)) await page.click(id);
    }
    await page.submit();
  },
  async 'navigate-tree'(page, { quoted: [name] }) {
    for (;;) {
      const [found] = await page.all(`text=${JSON.stringify(name)}`);
      if (found) return page.click(found.id);
      await page.click("css='.expandable-hitarea' nth=0");
    }
  },
};
