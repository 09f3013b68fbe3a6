// What the lines act on: controls laid over the real page, and files.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** The middle of the first control, a button. */
export const BUTTON_POINT = { x: 1100, y: 115 };

const CONTROLS = `
  <button id="b-button">Bench button</button>
  <button id="b-other">Bench other</button>
  <input id="b-name" aria-label="Bench name">
  <input id="b-city" aria-label="Bench city">
  <input id="b-box" aria-label="Bench box" type="checkbox">
  <select id="b-size" aria-label="Bench size"><option>Small</option><option>Large</option></select>
  <input id="b-file" aria-label="Bench file" type="file">
  <div id="b-source" role="button" draggable="true">Bench source</div>
  <div id="b-target" role="button" ondragover="event.preventDefault()">Bench target</div>
  <div id="b-note"></div>`;

const EVENTS = ['click', 'mouseover', 'mousemove', 'mousedown', 'mouseup', 'keydown', 'drop'];

/** Adds the controls, and keeps in `seen` the id of the target of the last real event of each kind. */
export const INJECT = `(() => {
  if (window.bench) return;
  window.bench = document.createElement("form");
  bench.style.cssText = "position: fixed; top: 100px; left: 1000px; z-index: 999; display: grid; grid: auto-flow 30px / 200px; background: white";
  bench.innerHTML = ${JSON.stringify(CONTROLS)};
  bench.onsubmit = () => false;
  document.body.prepend(bench);
  window.el = (name) => document.getElementById("b-" + name);
  for (const type of ${JSON.stringify(EVENTS)})
    addEventListener(type, (event) => void (event.isTrusted && (seen[type] = event.target.id)), true);
  window.seen = {};
})()`;

/**
 * Undoes the last sample, and changes the page so that no tool can answer from a cache.
 * @param {string} word
 */
export const resetScript = (word) =>
  `window.bench && (seen = {}, bench.reset(), el("city").type = "text", el("note").textContent = "${word}")`;

export const COOKIE_BANNER = `document.body.insertAdjacentHTML("beforeend", \`
  <div id="b-banner" role="dialog" aria-modal="true" style="position: fixed; inset: 0; z-index: 9999; background: white">
    We use cookies. <button>Accept all</button> <button onclick="this.parentNode.remove()">Reject all</button>
  </div>\`)`;

/**
 * @param {string} directory
 * @param {string} url
 */
export async function writeFixtureFiles(directory, url) {
  const { hostname, origin } = new URL(url);
  const login = { name: 'login', value: 'ada' };
  const cookie = {
    ...login,
    domain: hostname,
    path: '/',
    expires: -1,
    httpOnly: false,
    secure: false,
    sameSite: 'Lax',
  };
  const files = {
    'login.json': JSON.stringify({ cookies: [cookie], origins: [{ origin, localStorage: [login] }] }),
    'upload.txt': 'A file to upload',
    'script.js': 'return (await browser.pageInfo()).title',
    'visit.task.yaml': `version: 1\nname: Visit\nsteps:\n  - navigate: ${url}\n    then: { title_contains: Python }\n`,
  };
  for (const [name, content] of Object.entries(files)) await writeFile(join(directory, name), content);
}
