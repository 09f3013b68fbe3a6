// Controls added to a page, by which a row changes it and tells whether an answer is current and whole.

/** @import {Driver} from './types.js' */

export const PROBE_BUTTON = 'button "Bench probe"';

/** The name of a button that is last in the document and off the screen. */
export const END_OF_PAGE = 'Bench end of page';

/** @param {number} presses */
export const textAfterPresses = (presses) => `Pressed ${presses} times`;

const INJECT = `(() => {
  const panel = document.createElement("div");
  panel.style.cssText = "position: fixed; top: 120px; right: 40px; z-index: 99999; padding: 8px; background: white";
  panel.innerHTML = '<button id="bench-probe">Bench probe</button><p>Not pressed</p>';
  let presses = 0;
  panel.firstChild.addEventListener("click", () => (panel.lastChild.textContent = "Pressed " + ++presses + " times"));
  const end = document.createElement("button");
  end.textContent = "${END_OF_PAGE}";
  end.style.cssText = "position: absolute; left: 50%; top: " + (document.documentElement.scrollHeight + 100) + "px";
  document.body.prepend(panel);
  document.body.append(end);
  return true;
})()`;

/**
 * @param {import('./trial.js').Trial} trial
 * @param {import('./pages.js').PageName} page
 */
export async function openWithProbe(trial, page) {
  const driver = await trial.open(page);
  await driver.evaluate(INJECT);
  return driver;
}

/**
 * A script that renames the probe's button.
 * @param {string} name
 */
export function renameProbeScript(name) {
  return `document.getElementById("bench-probe").textContent = ${JSON.stringify(name)}`;
}

/**
 * Changes the page, so that no tool can answer from a cache, and gives the name that a current answer shows.
 * @param {Driver} driver
 * @param {number} index
 */
export async function changePage(driver, index) {
  const name = `Change ${index} made`;
  await driver.evaluate(renameProbeScript(name));
  return name;
}
