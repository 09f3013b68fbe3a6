import { methodRows } from './methods/index.js';
import { figuresLayout } from './report/figures-layout.js';
import { methodsLayout } from './report/methods-layout.js';
import { rows } from './rows/index.js';

/** @type {import('./types.js').Table[]} */
export const tables = [
  { name: 'figures', rows, layout: figuresLayout, everyFeature: false },
  { name: 'methods-short', rows: methodRows('short'), layout: methodsLayout, everyFeature: true },
  { name: 'methods-long', rows: methodRows('long'), layout: methodsLayout, everyFeature: true },
];
