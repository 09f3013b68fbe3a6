// Extracts and classifies the text changes in mutation records.

const NUMBER_PATTERN = /\d+(?:[:.,]\d+)*/g;

/**
 * The text before and after, if the record changes nothing but text.
 * @param {MutationRecord} record
 */
export function getTextChange({ type, target, oldValue, addedNodes, removedNodes }) {
  if (type === 'characterData')
    return target instanceof Text ? { before: oldValue ?? '', after: target.data } : undefined;
  const [before, after] = [removedNodes, addedNodes].map((nodes) =>
    [...nodes].filter((node) => !(node instanceof Comment)),
  );
  if (type !== 'childList' || ![...before, ...after].every((node) => node instanceof Text)) return undefined;
  return {
    before: before.map((node) => node.textContent).join(''),
    after: after.map((node) => node.textContent).join(''),
  };
}

/**
 * The text before and after, if the record re-renders the content of a button or link.
 * @type {(record: MutationRecord, el: Element) => TextChange | undefined}
 */
export function getRerenderChange({ addedNodes, removedNodes }, el) {
  if (addedNodes.length === 0 || removedNodes.length === 0) return undefined;
  if (!Element.prototype.closest.call(el, 'a,button,[role=button]')) return undefined;
  const [before, after] = [removedNodes, addedNodes].map((nodes) =>
    [...nodes].map((node) => node.textContent).join(''),
  );
  return { before, after };
}

/** @type {(text: string) => string[]} */
const findNumbers = (text) => text.match(NUMBER_PATTERN) ?? [];

/** @type {(change: TextChange) => boolean} */
export const changesOnlyNumbers = ({ before, after }) =>
  before.replace(NUMBER_PATTERN, '') === after.replace(NUMBER_PATTERN, '');

/**
 * Whether `number` has a currency beside it, possibly in a sibling node.
 * @type {(number: string, text: string, el: Element) => boolean}
 */
function isPrice(number, text, el) {
  const getLeafText = (/** @type {Node | null} */ node) =>
    (node instanceof Text
      ? node.data
      : node?.firstChild instanceof Text && !node.firstChild.nextSibling && node.firstChild.data) || '';
  const line = [getLeafText(el.previousSibling).slice(-10), text, getLeafText(el.nextSibling).slice(0, 10)].join(' ');
  const currency = String.raw`(\p{Sc}|\b(?![AP]M|UTC|GMT)[A-Z]{3}\b|\b(kr|euros?|dollars?|credits?|points?)\b)`;
  return new RegExp(`${currency}\\s*${number}|${number}\\s*${currency}`, 'u').test(line);
}

/**
 * `tick`: a clock or countdown. `step`: possibly the first change of a countdown. `jump`: any other change.
 * @param {Element} el
 * @param {TextChange} change
 * @param {number} previousCount The number of earlier background changes of `el`.
 */
export function classifyNumberChange(el, { before, after }, previousCount) {
  const oldValues = findNumbers(before);
  const pairs = findNumbers(after).map((number, index) => [oldValues[index] ?? '', number]);
  const kinds = pairs
    .filter(([from, to]) => from !== to)
    .map(([from, to]) => {
      const [start, end] = [from, to].map((text) => text.split(':').reduce((sum, part) => sum * 60 + Number(part), 0));
      const isDuration = new RegExp(`${to} ?(s|secs?|seconds?|m|mins?|minutes?)\\b`, 'i').test(after);
      const isTime = isDuration || to.includes(':');
      if (isTime && (Math.abs(end - start) <= 2 || (isDuration && start === 0))) return 'tick';
      const isCounter = end === start - 1 || (previousCount > 0 && /^[\d\s.,%]+$/.test(after));
      // In a list, a number with no unit is more likely a row identifier than a counter.
      const mayIdentifyRow = !after.includes('%') && el.closest('tr,li,[role=row],[role=listitem],[role=option]');
      if (!isCounter || mayIdentifyRow || isPrice(to, after, el)) return 'jump';
      return previousCount > (end === start - 1 ? 0 : 1) ? 'tick' : 'step';
    });
  return ['jump', 'step', 'tick'].find((kind) => kinds.some((other) => other === kind));
}
