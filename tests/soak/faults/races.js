// Things that a page does just as it is clicked.

/** @typedef {import('./round.js').Round} Round */

const MAX_DELAY_MS = 25;

/** Milliseconds from now, or an event on the button. @param {Round} round */
const chooseTrigger = ({ random }) =>
  random.chance(0.6) ? random.between(0, MAX_DELAY_MS) : random.pick(['pointerover', 'pointerdown', 'click']);

/** A page that answers the press itself by leaving or blocking has had its input. @param {number | string} trigger */
const proofAfter = (trigger) => (trigger === 'pointerdown' ? 'press' : 'order');

/** @param {Round} round */
export async function raceNavigation(round) {
  const element = await round.openShop();
  const trigger = chooseTrigger(round);
  const next = `${round.random.pick([round.site.url, round.site.otherUrl])}/?round=${round.seed}&swapped`;
  await round.client.evaluate(`arm(${JSON.stringify(trigger)}, () => location.assign('${next}'))`);
  const outcome = await round.risk('click', { element });
  await round.risk('wait_for', { predicate: 'url_contains', args: ['swapped'] });
  await round.judgeOrder(outcome, proofAfter(trigger));
}

/** @param {Round} round */
export async function raceDialog(round) {
  const element = await round.openShop();
  const trigger = chooseTrigger(round);
  const dialog = round.random.pick(['alert', 'confirm', 'prompt']);
  await round.risk('execute_js', { expression: `arm(${JSON.stringify(trigger)}, () => ${dialog}('Wait'))` });
  const outcome = await round.risk('click', { element });
  // This ends early, with `dialog_open`, as soon as the dialog is there.
  await round.risk('execute_js', { expression: `new Promise((done) => setTimeout(done, ${MAX_DELAY_MS * 2}))` });
  const handled = await round.risk('handle_dialog', { action: 'accept' });
  round.demand(handled.kind === 'ok', `the ${dialog} could not be answered: ${handled.text}`);
  const next = await round.risk('hover', { element: 'Cancel' });
  round.demand(next.kind === 'ok', `the next action answered ${next.kind}: ${next.text}`);
  await round.judgeOrder(outcome, proofAfter(trigger));
}

/** @param {Round} round */
export async function raceFrameSwap(round) {
  const { client, random, site } = round;
  const trigger = chooseTrigger(round);
  const source = () => `${random.pick([site.url, site.otherUrl])}/?round=${round.seed}`;
  const [first, second] = [source() + (typeof trigger === 'string' ? `&tell=${trigger}` : ''), `${source()}&swapped`];
  await client.call('navigate', { url: `${site.url}/outer`, snapshot: false });
  await client.evaluate(`frame = document.querySelector('iframe'); frame.src = '${first}';
    await new Promise((loaded) => (frame.onload = () => loaded()))`);
  const element = round.orderButtonAmong((await client.call('snapshot')).elements);
  const swap = random.pick([
    `frame.src = '${second}'`,
    `frame.replaceWith(Object.assign(frame.cloneNode(), { src: '${second}' }))`,
  ]);
  await client.evaluate(
    typeof trigger === 'number' ? `setTimeout(() => ${swap}, ${trigger})` : `void (onmessage = () => ${swap})`,
  );
  const outcome = await round.risk('click', { element });
  await round.risk('snapshot');
  await round.judgeOrder(outcome, proofAfter(trigger));
}
