import { mutateBytes } from './mutate.js';
import { judge } from './trial.js';

const INPUTS = 200;
const PAGE =
  '<title>Cart</title><table><tr><th>Sofa<td><button class=card>Place order</button></table><a href=#x>more</a>';
const QUERIES = [
  'Place order',
  "role=button text='Place order'",
  "role=row text~'Sofa' >> role=button|link nth=-1",
  '#cart-link, .card > [data-x="a b"]',
  "css='td > button' visible=true bbox.x>=10.5 importance<900",
  'text^="a \\" b" href$=x value!=\'\' placeholder~=é testid=t z_index!=3 is_occluded=false',
];
const WORDS = [
  '>>',
  ' >> ',
  '|',
  '=',
  '!=',
  '~',
  '^=',
  '$=',
  '<=',
  ' ',
  '[',
  ']',
  '(',
  ':not(',
  ':has(',
  '#',
  '.',
  '*',
  '-',
  'nth=',
  'css=',
  'role=',
  'text=',
  'bbox.',
  'NaN',
  'inf',
  '9',
];

/** @param {import('./trial.js').Trial} trial */
export async function fuzzQueries(trial) {
  const { random, daemon } = trial;
  const client = await daemon.connect('queries');
  await client.call('navigate', { url: `data:text/html,${encodeURIComponent(PAGE)}` });
  for (let input = 0; input < INPUTS; input++) {
    const query = mutateBytes(random, random.pick(QUERIES), WORDS).toString();
    judge(trial, await client.attempt('query', { query, timeoutMs: 10_000 }), query, ['ok', 'invalid_params']);
  }
  client.close();
}
