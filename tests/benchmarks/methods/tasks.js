/** @type {import('./types.js').Lines} */
export const taskLines = {
  run_script: {
    tabd: (s) => ({ path: s.file('script.js') }),
    playwright: ['run_code_unsafe', { code: '(page) => page.title()' }],
    shows: 'Python 3',
  },
  run_task: { tabd: (s) => ({ paths: [s.file('visit.task.yaml')] }), shows: /passed|ok/ },
  record_start: { tabd: {}, playwright: ['start_recording'], shows: /recording/i, after: ['click', 'record_stop'] },
  record_stop: {
    tabd: (s) => ({ path: s.file('recorded.task.yaml') }),
    playwright: ['stop_recording'],
    playwrightPrints: true,
    before: ['record_start', 'click'],
    writes: ['recorded.task.yaml', 'Bench button'],
  },
  identify: {
    tabd: { element: '#b-button' },
    playwright: (s) => ['generate_locator', { target: s.ref('Bench button') }],
    shows: 'Bench button',
  },
  export: { tabd: (s) => ({ path: s.file('visit.task.yaml') }), writes: ['visit.spec.ts', (s) => s.url] },
  trace_start: { tabd: {}, playwright: ['start_tracing'], shows: /trac/i, after: ['trace_stop'] },
  trace_stop: {
    tabd: {},
    playwright: ['stop_tracing'],
    before: ['trace_start', 'click'],
    shows: /\.jsonl|\.trace|\.zip/,
  },
  trace_show: {
    tabd: (s) => ({ to: s.file('trace.html') }),
    first: ['trace_start', 'click', 'trace_stop'],
    writes: ['trace.html', 'Bench button'],
  },
};
