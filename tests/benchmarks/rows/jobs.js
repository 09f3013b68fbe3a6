/** @import {Trial} from '../trial.js' */
/** @import {Answer, Driver, Row} from '../types.js' */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDjango } from '../../fixtures/index.js';
import { countTokens } from '../../fixtures/mcp.js';
import { mustShow, refIn, required } from '../checks.js';
import { combined } from '../mcp-client.js';
import { timesBetter } from '../targets.js';
import { MCP_SERVERS } from '../tools/index.js';

const POLL_TIMEOUT_MS = 5000;
/** Untimed. Without it, agent-browser's click comes before the page has drawn, and is lost. */
const THINKING_MS = 250;

/**
 * A tool that answered before the page came looks until it is there. It pays for all of that time, but for one call.
 * @param {Driver} driver
 * @param {RegExp} expected
 * @returns {Promise<Answer>}
 */
async function lookAgain(driver, expected) {
  for (let ms = 0; ;) {
    const look = await driver.snapshotAll();
    ms += look.ms;
    if (expected.test(look.text) || ms > POLL_TIMEOUT_MS) return { ...look, ms };
  }
}

/**
 * @param {import('../pages.js').PageName} page
 * @param {string} heading
 * @returns {Row}
 */
function openAndSnapshotRow(page, heading) {
  return {
    name: `open and look, ${page}`,
    unit: 'ms',
    target: timesBetter(2),
    async measure(trial) {
      const driver = await trial.open('small');
      // A new URL each time, since the same one would be a reload.
      return trial.median(async (index) => {
        const opened = await driver.openAndSnapshot(`${trial.urls[page]}?visit=${index}`);
        if (opened.text.includes(heading)) return opened.ms;
        return opened.ms + mustShow(await lookAgain(driver, new RegExp(heading)), heading).ms;
      });
    },
  };
}

/**
 * Logs in to Django's admin, finds a user and edits her. As for an agent, each reference comes from an earlier answer.
 * @param {Driver} driver
 * @param {Awaited<ReturnType<typeof startDjango>>} django
 */
async function editUser(driver, django) {
  const takeStep = required(driver.takeStep);
  const responses = [await takeStep({ url: `${django.url}/admin/` })];

  /** @param {RegExp} expected */
  async function lookFor(expected) {
    const last = () => responses[responses.length - 1];
    if (!expected.test(last().text)) responses.push(await lookAgain(driver, expected));
    return last();
  }

  /**
   * @param {string} control
   * @param {Record<string, string>} [values] By the fields' names.
   */
  async function click(control, values = {}, needsText = false) {
    const page = await lookFor(driver.refPattern(control));
    const fields = Object.entries(values).map(([name, value]) => ({
      ref: refIn(driver, page, `textbox "${name}: ?"`),
      value,
    }));
    await sleep(THINKING_MS);
    responses.push(await takeStep({ fields, click: refIn(driver, page, control), needsText }));
  }

  await click('button "Log in"', { Username: django.username, Password: django.password });
  await click('link "Users"');
  await click('link "user02"');
  await click('button "Save"', { 'First name': 'Ada', 'Last name': 'Lovelace' }, true);
  mustShow(await lookFor(/was changed successfully/), 'was changed successfully');
  return combined(...responses);
}

/** @param {Trial} trial */
async function measureJob(trial) {
  const django = await startDjango();
  try {
    const driver = await trial.open('small');
    let last = combined();
    const { value: ms } = await trial.median(async () => {
      // This also ends the login.
      await django.reset();
      last = await editUser(driver, django);
      const edited = await django.query("select username from auth_user where first_name || last_name = 'AdaLovelace'");
      assert.deepEqual(edited, [{ username: 'user02' }]);
      return last.ms;
    });
    return { ms, calls: last.calls, tokens: await countTokens(last.text) };
  } finally {
    await django.stop();
  }
}

/**
 * @param {string} name
 * @param {string[]} [tools]
 * @returns {Row[]}
 */
function djangoRows(name, tools) {
  return /** @type {const} */ (['ms', 'calls', 'tokens']).map((unit) => ({
    name: `${name}, ${unit === 'ms' ? 'time' : unit}`,
    unit,
    tools,
    target: unit === 'calls' ? undefined : timesBetter(2),
    measure: async (trial) => ({ value: (await trial.once('Django job', () => measureJob(trial)))[unit] }),
  }));
}

export const jobRows = [
  openAndSnapshotRow('medium', 'JSON encoder and decoder'),
  openAndSnapshotRow('large', 'contiguous growable array'),
  ...djangoRows('Django job'),
  ...djangoRows('MCP: Django job', MCP_SERVERS),
];
