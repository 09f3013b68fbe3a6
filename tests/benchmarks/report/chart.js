/** Titles, by the names of their rows. */
const HEADLINES = {
  'click and learn what changed, medium': 'Click and learn what changed, medium page',
  'snapshot, large': 'Snapshot, large page',
  'cold first page': 'Cold start to the first page',
  'Django job, tokens': 'Tokens read in a Django admin job',
  'peak daemon RSS, large page seen whole': 'Peak memory without the browser, large page',
};

const TOOLS = ['tabd', 'agent-browser', 'playwright-mcp', 'chrome-devtools-mcp'];

const WIDTH = 620;
const MARGIN = 16;
const BARS_LEFT = 160;
const LONGEST_BAR = 350;
const LINE = 17;
const GAP = 12;

// The chart has its own background, since an image cannot tell the theme of the page around it.
const STYLE = `
    text { font: 12px system-ui, sans-serif; fill: #424a53 }
    .title, text.ours { font-weight: 600; fill: #1f2328 }
    rect { fill: #afb8c1 }
    rect.ours { fill: #0969da }
    .card { fill: #fff; stroke: #d0d7de }
    @media (prefers-color-scheme: dark) {
      text { fill: #b1bac4 }
      .title, text.ours { fill: #f0f6fc }
      rect { fill: #59636e }
      rect.ours { fill: #4493f8 }
      .card { fill: #0d1117; stroke: #3d444d }
    }`;

/**
 * An SVG of the headline rows, each on a linear scale of its own.
 * @param {string[]} header
 * @param {string[][]} rows The cells of the table of figures.
 */
export function drawChart(header, rows) {
  const shapes = [];
  let y = MARGIN;
  for (const [name, title] of Object.entries(HEADLINES)) {
    const cells = rows.find(([rowName]) => rowName === name);
    if (!cells) continue;
    const cell = (/** @type {string} */ column) => cells[header.indexOf(column)];
    const bars = TOOLS.map((tool) => ({ tool, value: parseFloat(cell(tool).replaceAll(',', '')) })).filter(
      ({ value }) => value > 0,
    );
    const most = Math.max(...bars.map(({ value }) => value));
    shapes.push(`<text class="title" x="${MARGIN}" y="${y + 11}">${title}</text>`);
    y += LINE + 2;
    for (const { tool, value } of bars) {
      const emphasis = tool === 'tabd' ? ' class="ours"' : '';
      const length = Math.max(1, Math.round((value / most) * LONGEST_BAR));
      shapes.push(
        `<text${emphasis} x="${BARS_LEFT - 8}" y="${y + 10}" text-anchor="end">${tool}</text>`,
        `<rect${emphasis} x="${BARS_LEFT}" y="${y}" width="${length}" height="12" rx="2"/>`,
        `<text${emphasis} x="${BARS_LEFT + length + 6}" y="${y + 10}">${cell(tool)} ${cell('unit')}</text>`,
      );
      y += LINE;
    }
    y += GAP;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y}" viewBox="0 0 ${WIDTH} ${y}" role="img">
  <title>tabd beside its peers. Shorter is better.</title>
  <style>${STYLE}
  </style>
  <rect class="card" x="0.5" y="0.5" width="${WIDTH - 1}" height="${y - 1}" rx="6"/>
  <text x="${WIDTH - MARGIN}" y="${MARGIN + 11}" text-anchor="end">shorter is better</text>
  ${shapes.join('\n  ')}
</svg>
`;
}
