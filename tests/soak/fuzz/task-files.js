import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mutateBytes, mutateValue } from './mutate.js';
import { judge } from './trial.js';

const INPUTS = 200;
const INCLUDED = 'version: 1\nparams: { user: null }\nsteps:\n  - fill: { element: Name, text: "${user}" }\n';
const TASK = `# A comment.
version: 1
name: Log in
params: { user: admin, count: 007 }
steps:
  - navigate: http://127.0.0.1/admin/?q=\${user}
  - fill: { element: "role=textbox text='Username'", text: "\${secret.ADMIN}" }
  - click: "role=button text='Log in'"
    then: { url_contains: /admin/ }
    optional: true
  - include: included.task.yaml
    params: { user: "$\${literal} \${user}" }
  - select: { element: Country, options: [Germany, 'Côte d''Ivoire'] }
  - execute_js: |
      document.title
  - expect: { count: [role=listitem, 8] }
  - read: role=main
    output: dashboard
`;
/** JSON is YAML too. */
const TASK_AS_VALUE = {
  version: 1,
  params: { user: 'ada' },
  steps: [
    { click: { element: 'Save', clicks: 2 }, then: { has_text: ['role=alert', 'Saved'], url_matches: '^a.*b$' } },
    { fill_form: { fields: [{ element: 'Name', value: '${user}' }] } },
    { wait_for: { predicate: 'any_of', args: [{ predicate: 'exists', args: ['role=dialog'] }] } },
    { include: 'included.task.yaml', params: { user: 'x' } },
  ],
  elements: { Save: { role: 'button', name: 'Save' } },
};
const WORDS = [
  '- ',
  ': ',
  '  ',
  '\n  - ',
  '[',
  ']',
  '{',
  '}',
  ', ',
  '&a ',
  '*a',
  '<<: *a',
  '!!binary ',
  '? ',
  '|',
  '>-',
  '---\n',
  '#',
  '~',
  '${',
  '${user}',
  '${a.b[0]}',
  '$${',
  'include: fuzzed.task.yaml',
  'then: ',
  'save: a',
];

/**
 * Exporting loads and checks a task but runs no step, so a damaged address is never opened.
 * @param {import('./trial.js').Trial} trial
 */
export async function fuzzTaskFiles(trial) {
  const { random, daemon } = trial;
  const directory = join(daemon.home, 'tasks');
  await mkdir(directory, { recursive: true });
  await writeFile(join(directory, 'included.task.yaml'), INCLUDED);
  const client = await daemon.connect('tasks');
  // A damaged `include` can then reach no other file.
  await client.call('hello', { caller: { policy: { confine: [directory] } } });
  const params = { path: join(directory, 'fuzzed.task.yaml'), timeoutMs: 10_000 };
  await writeFile(params.path, TASK);
  await client.call('export', params);
  for (let input = 0; input < INPUTS; input++) {
    const source = random.chance(0.7)
      ? mutateBytes(random, TASK, WORDS)
      : (JSON.stringify(mutateValue(random, TASK_AS_VALUE)) ?? '');
    await writeFile(params.path, source);
    const outcome = await client.attempt('export', { ...params, language: random.pick(['typescript', 'python']) });
    judge(trial, outcome, source, ['ok', 'bad_file', 'io', 'denied']);
  }
  client.close();
}
