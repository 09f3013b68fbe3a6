// `tabd mcp`, through the official SDK's clients and the inspector.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { countTokens, requireMcpTool, runInspector } from '../../fixtures/mcp.js';
import { waitUntil } from '../../fixtures/wait-until.js';
import { connectAs, createTempDirectory } from '../../fixtures/support/callers.js';
import { writeTestFile } from '../../fixtures/support/files.js';
import { startFixture } from '../../fixtures/support/fixture.js';
import { startTestTabd } from '../../fixtures/support/own-daemon.js';

const { Client } = await requireMcpTool('@modelcontextprotocol/client');
const { StdioClientTransport } = await requireMcpTool('@modelcontextprotocol/client/stdio');
const { tabd, site, call, open, js } = await startFixture();

const NEWEST = '2026-07-28';
const VERSIONS = ['2024-11-05', '2025-11-25', NEWEST];
const FORM = site.page(`<title>Form</title><input aria-label=Name><input type=file aria-label=File>
  <button onclick="out.innerHTML = '<p role=alert>Saved</p>'">Save</button><button disabled>Send</button><div id=out></div>`);

const sessionNames = async () => (await call('session_list')).sessions.map(({ session }) => session);
const textOf = ({ content }) => content.map(({ text }) => text ?? '').join('');
const serverOf = (daemon, args) => ({
  command: daemon.binary,
  args: ['mcp', ...args],
  env: Object.fromEntries(Object.entries(daemon.env).filter(([name]) => name !== 'TABD_SESSION')),
});

/** A client with a server process of its own, in an empty `directory`. `roots` is a list that the test may change. */
async function connect(t, { version = '2025-11-25', args = [], roots, daemon = tabd, cwd, env } = {}) {
  const directory = cwd ?? (await createTempDirectory(t));
  const client = new Client(
    { name: 'test', version: '1' },
    {
      capabilities: roots ? { roots: { listChanged: true } } : {},
      ...(version === NEWEST
        ? { versionNegotiation: { mode: { pin: version } } }
        : { supportedProtocolVersions: [version] }),
    },
  );
  if (roots)
    client.setRequestHandler('roots/list', () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) }));
  const server = serverOf(daemon, args);
  const transport = new StdioClientTransport({ ...server, env: { ...server.env, ...env }, cwd: directory });
  t.after(() => client.close());
  await client.connect(transport);
  const tool = (name, args, options) => client.callTool({ name: `browser_${name}`, arguments: args }, options);
  const checked = (isError) => async (name, args) => {
    const result = await tool(name, args);
    assert.equal(Boolean(result.isError), isError, `${name} ${JSON.stringify(args)}: ${textOf(result)}`);
    return textOf(result);
  };
  const [ok, assertFails] = [checked(false), checked(true)];
  return {
    client,
    transport,
    directory,
    tool,
    ok,
    assertFails,
    call: (method, params) => ok('call', { method, params }),
    refuses: (method, params) => assertFails('call', { method, params }),
    js: (expression) => ok('execute_js', { expression }),
  };
}

/** Opens a page that no other session has, and gives the session's name. */
async function openOwnPage(mcp) {
  const url = site.page('<title>Own</title>');
  await mcp.ok('navigate', { url });
  return (await call('session_list')).sessions.find((session) => session.url === url).session;
}

describe('the tool list', () => {
  test('costs at most 2,000 tokens, and starts no daemon', async (t) => {
    const daemon = await startTestTabd(t);
    const { client } = await connect(t, { daemon });
    const tokens = await countTokens(JSON.stringify((await client.listTools()).tools));
    const instructions = await countTokens(client.getInstructions());
    t.diagnostic(`${tokens} tokens, and ${instructions} of instructions`);
    assert.ok(tokens + instructions <= 2000);
    assert.ok(!existsSync(daemon.socketPath));
  });

  test('reaches through two tools every method that --all-tools lists', async (t) => {
    const [few, all] = await Promise.all([connect(t), connect(t, { args: ['--all-tools'] })]);
    const { tools } = await all.client.listTools();
    t.diagnostic(`--all-tools: ${tools.length} tools, ${await countTokens(JSON.stringify(tools))} tokens`);
    const described = (await few.ok('help', {})).match(/^\w+(?=: )/gm);
    assert.deepEqual(
      described.map((name) => `browser_${name}`),
      tools.map(({ name }) => name),
    );
    for (const { name, inputSchema } of tools) {
      const help = await few.ok('help', { method: name });
      for (const param of Object.keys(inputSchema.properties)) assert.ok(help.includes(param), `${name}: ${param}`);
    }
    await all.ok('new_tab', { url: FORM });
    assert.match(await all.ok('list_tabs', {}), /"Form"/);
  });

  test('marks as read-only what changes no page and writes no file', async (t) => {
    const readOnly = async (args) => {
      const { tools } = await (await connect(t, { args })).client.listTools();
      return tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name.slice(8));
    };
    assert.deepEqual(await readOnly([]), [
      'snapshot',
      'query',
      'wait_for',
      'read',
      'screenshot',
      'console',
      'network',
      'help',
    ]);
    const all = await readOnly(['--all-tools']);
    assert.ok(all.includes('list_tabs'));
    for (const name of ['click', 'execute_js', 'screenshot', 'pdf', 'har', 'batch', 'run_script', 'compare_screenshot'])
      assert.ok(!all.includes(name), name);
  });

  test('a tool marked read-only writes no file and runs no script', async (t) => {
    const mcp = await connect(t);
    await mcp.ok('navigate', { url: FORM });
    const path = writeTestFile(mcp.directory, 'logo.png', 'mine');
    await mcp.tool('screenshot', { path });
    await mcp.tool('wait_for', { predicate: 'js', args: ['hit(1) || true'] });
    assert.deepEqual([readFileSync(path, 'latin1').slice(0, 4), await mcp.js('log.length')], ['mine', '0']);
  });

  for (const args of [[], ['--all-tools']]) {
    test(`passes the inspector's strict check: ${['mcp', ...args].join(' ')}`, async (t) => {
      const home = await createTempDirectory(t);
      const config = writeTestFile(home, 'mcp.json', JSON.stringify({ mcpServers: { tabd: serverOf(tabd, args) } }));
      const flags = ['--config', config, '--server', 'tabd', '--method', 'tools/list', '--strict'];
      const { code, stdout, stderr } = await runInspector(flags, { cwd: home, env: { HOME: home } });
      const findings = stderr.split('\n').filter((line) => line && !/secret/i.test(line));
      assert.deepEqual({ code, findings }, { code: 0, findings: [] });
      assert.equal(
        JSON.parse(stdout).tools.some(({ name }) => name === 'browser_hover'),
        args.length > 0,
      );
    });
  }
});

test("the SDK's first generation does the main job", async (t) => {
  const sdk = await requireMcpTool('@modelcontextprotocol/sdk/client/index.js');
  const stdio = await requireMcpTool('@modelcontextprotocol/sdk/client/stdio.js');
  const client = new sdk.Client({ name: 'test', version: '1' });
  t.after(() => client.close());
  await client.connect(new stdio.StdioClientTransport(serverOf(tabd, [])));
  assert.equal(client.getServerVersion().name, 'tabd');
  assert.ok((await client.listTools()).tools.some(({ name }) => name === 'browser_click'));
  await client.callTool({ name: 'browser_navigate', arguments: { url: FORM } });
  assert.match(
    textOf(await client.callTool({ name: 'browser_click', arguments: { element: 'Save' } })),
    /alert "Saved"/,
  );
});

for (const version of VERSIONS) {
  describe(`protocol ${version}`, () => {
    test('answers are text, pictures are images, and failures are tool errors with a hint', async (t) => {
      const mcp = await connect(t, { version });
      assert.equal(mcp.client.getNegotiatedProtocolVersion(), version);
      assert.ok((await mcp.client.listTools()).tools.length > 10);
      const [, id] = (await mcp.ok('navigate', { url: FORM })).match(/\[(\d+)\] button "Save"/);
      assert.match(
        await mcp.ok('click', { element: Number(id) }),
        /^clicked \[\d+\] button "Save"\n\+ .*alert "Saved"/,
      );

      const [text, image, ...more] = (await mcp.tool('screenshot', {})).content;
      assert.deepEqual([text.type, image.type, image.mimeType, more], ['text', 'image', 'image/png', []]);
      assert.equal(Buffer.from(image.data, 'base64').readUInt32BE(16), Number(await mcp.js('innerWidth')));

      assert.match(
        await mcp.assertFails('click', { element: 'Send', timeoutMs: 700 }),
        /^error: .*disabled.*\nhint: ./,
      );
      await assert.rejects(mcp.tool('nonsense', {}), { code: -32602 });
    });

    test('progress arrives, and cancelling ends the call in the daemon', async (t) => {
      const mcp = await connect(t, { version });
      await mcp.ok('navigate', { url: FORM });
      const isWaiting = async () => (await call('session_list')).sessions.some(({ handoff }) => handoff === version);
      const [stop, received] = [new AbortController(), []];
      const options = { signal: stop.signal, onprogress: (progress) => received.push(progress) };
      const ended = assert.rejects(mcp.tool('call', { method: 'handoff', params: { reason: version } }, options));
      await waitUntil('progress is told', () => received.length > 0);
      assert.match(received[0].message, /waiting for a person/);
      assert.ok(await isWaiting());
      assert.equal(await mcp.js('document.title'), 'Form');
      stop.abort();
      await ended;
      await waitUntil('the hand-off is over', async () => !(await isWaiting()));
      assert.equal(await mcp.js('document.title'), 'Form');
    });

    test('roots say where files may be, and the session outlives their change', async (t) => {
      const [first, second] = [join(await createTempDirectory(t), 'with space'), await createTempDirectory(t)];
      const pages = [first, second].map((directory) => writeTestFile(directory, 'page.html', '<title>Local</title>'));
      const roots = [first];
      const mcp = await connect(t, { version, roots });
      assert.match(await mcp.ok('navigate', { url: pages[0] }), /"Local"/);
      await mcp.assertFails('navigate', { url: pages[1] });
      await mcp.refuses('pdf', { path: join(mcp.directory, 'page.pdf') });
      await mcp.ok('navigate', { url: FORM });
      await mcp.call('screenshot', { path: 'shot.png' });
      assert.ok(existsSync(join(first, 'shot.png')));

      roots[0] = second;
      if (version !== NEWEST) await mcp.client.sendRootsListChanged();
      assert.equal(await mcp.js('document.title'), 'Form');
      await mcp.refuses('upload', { element: 'File', paths: [pages[0]] });
      await mcp.call('upload', { element: 'File', paths: [pages[1]] });
      await mcp.assertFails('navigate', { url: pages[0] });
      assert.match(await mcp.ok('navigate', { url: pages[1] }), /"Local"/);
    });
  });
}

describe('calls', () => {
  test('an id may come as text, and a method by its command', async (t) => {
    const mcp = await connect(t);
    const [, id] = (await mcp.call('open', { url: FORM })).match(/\[(\d+)\] textbox/);
    assert.match(await mcp.ok('fill', { element: id, text: '1' }), /= "1"/);
    assert.match(await mcp.ok('fill_form', { fields: [{ element: `[${id}]`, value: '2' }] }), /"2"/);
    assert.match(await mcp.call('batch', { calls: [{ method: 'fill', params: { element: id, text: '3' } }] }), /"3"/);
    assert.match(await mcp.call('list-tabs'), /"Form"/);
    const whole = JSON.parse(await mcp.ok('call', { method: 'find', params: { query: 'Name' }, json: true }));
    assert.equal(whole.element.id, Number(id));
  });

  test('mistakes are tool errors that name the mistake', async (t) => {
    const mcp = await connect(t);
    assert.match(await mcp.assertFails('navigate', {}), /url/);
    assert.match(await mcp.assertFails('click', { elemnt: 1 }), /elemnt/);
    assert.match(await mcp.assertFails('call', { method: 'hover', element: 1 }), /element.*params/);
    assert.match(await mcp.assertFails('call', {}), /method/);
    assert.match(await mcp.refuses('hoover'), /did you mean .*hover/);
    assert.match(await mcp.refuses('subscribe'), /cannot be called through MCP/);
  });

  test('pictures inside other results are images too, and never text', async (t) => {
    const mcp = await connect(t);
    await mcp.ok('navigate', { url: FORM });
    const shot = { method: 'screenshot', params: { format: 'jpeg' } };
    const cases = [
      [['snapshot', { screenshot: true }], 1],
      [['call', { method: 'batch', params: { calls: [shot, shot] } }], 2],
      [['call', { ...shot, json: true }], 1],
    ];
    for (const [request, count] of cases) {
      const result = await mcp.tool(...request);
      assert.equal(result.content.filter(({ type }) => type === 'image').length, count, textOf(result));
      assert.ok(textOf(result).length < 1000);
    }
  });
});

describe('confinement', () => {
  test('without roots, files stay under the working directory', async (t) => {
    const mcp = await connect(t);
    const outside = await createTempDirectory(t);
    const secret = writeTestFile(outside, 'private.html', '<title>Private</title>');
    symlinkSync(outside, join(mcp.directory, 'link'));
    await mcp.ok('navigate', { url: FORM });
    await mcp.call('upload', { element: 'File', paths: [writeTestFile(mcp.directory, 'mine.txt', 'mine')] });
    const script = writeTestFile(mcp.directory, 'read.js', `return require('fs').readFileSync('${secret}', 'utf8')`);
    const attempts = [
      ['upload', { element: 'File', paths: [secret] }],
      ['upload', { element: 'File', paths: ['link/private.html'] }],
      ['screenshot', { path: join(outside, 'shot.png') }],
      ['navigate', { url: pathToFileURL(secret).href }],
      ['new_tab', { url: secret }],
      ['run_script', { path: script }],
    ];
    for (const attempt of attempts) assert.match(await mcp.refuses(...attempt), /outside|confined/);
    assert.ok(!existsSync(join(outside, 'shot.png')));
  });

  test('the home directory is not given away, and --confine replaces the roots', async (t) => {
    const [home, named] = [await createTempDirectory(t), await createTempDirectory(t)];
    const [inHome, inNamed] = [home, named].map((directory) =>
      writeTestFile(directory, 'page.html', '<title>Local</title>'),
    );
    const atHome = await connect(t, { cwd: home, env: { HOME: home } });
    assert.match(await atHome.assertFails('navigate', { url: inHome }), /outside|confined/);
    await atHome.ok('navigate', { url: FORM });
    const fixed = await connect(t, { roots: [home], args: ['--confine', named] });
    await fixed.assertFails('navigate', { url: inHome });
    await fixed.ok('navigate', { url: inNamed });
  });

  test('privileged methods are refused, also in a batch', async (t) => {
    const mcp = await connect(t);
    const privileged = {
      cdp: { method: 'Browser.getVersion' },
      save_state: { path: 'state.json' },
      resume: {},
      stop: {},
    };
    for (const [method, params] of Object.entries(privileged)) {
      assert.match(await mcp.refuses(method, params), /cannot be called through MCP/);
      assert.match(await mcp.refuses('batch', { calls: [{ method, params }] }), /confined/);
      await assert.rejects(mcp.tool(method, params), /no tool/);
    }
  });

  test("others' sessions and tabs are out of reach", async (t) => {
    const user = await connectAs(t, tabd);
    const { targetId } = await user.open(site.page('<title>Private</title>'));
    const mcp = await connect(t);
    const sibling = await openOwnPage(await connect(t, { cwd: mcp.directory }));
    for (const session of [user.session, sibling]) {
      await mcp.assertFails('snapshot', { session });
      await mcp.refuses('session_close', { session });
    }
    await mcp.refuses('switch_tab', { targetId });
    for (const method of ['list_tabs', 'session_list', 'status'])
      assert.doesNotMatch(
        await mcp.ok('call', { method, json: true }),
        new RegExp(`Private|${user.session}|${sibling}`),
      );
  });

  test('--allow-sites holds', async (t) => {
    const mcp = await connect(t, { args: ['--allow-sites', '127.0.0.1'] });
    await mcp.ok('navigate', { url: FORM });
    assert.match(await mcp.assertFails('navigate', { url: site.other }), /localhost/);
  });
});

describe('sessions', () => {
  test("a process has tabs of its own, and the browser's logins", async (t) => {
    await open(`<title>Mine</title><script>document.cookie = 'user=ada'</script>`);
    const mcp = await connect(t);
    const whoami = site.page((request, response) =>
      response.end(request.headers.cookie === 'user=ada' ? 'Hello' : 'Who?'),
    );
    assert.match(await mcp.ok('navigate', { url: whoami }), /Hello/);
    assert.doesNotMatch(await mcp.call('list_tabs'), /Mine/);
    assert.equal(await js('document.title'), 'Mine');
  });

  const ENDS = {
    ends: (mcp) => mcp.client.close(),
    'is killed in the middle of a call': async (mcp) => {
      await new Promise((onprogress) => mcp.tool('call', { method: 'pick' }, { onprogress }).catch(() => {}));
      process.kill(mcp.transport.pid, 'SIGKILL');
    },
  };
  for (const [name, end] of Object.entries(ENDS)) {
    test(`its sessions and tabs close when it ${name}`, async (t) => {
      const mcp = await connect(t);
      const own = await openOwnPage(mcp);
      await mcp.call('session_new', { session: `${own}-more`, isolated: true });
      const hasTab = async () => (await call('cdp', { method: 'Target.getTargets' })).text.includes(url);
      const url = await mcp.js('location.href');
      assert.ok(await hasTab());
      await end(mcp);
      await waitUntil('its sessions close', async () => !(await sessionNames()).some((each) => each.startsWith(own)));
      await waitUntil('its tab closes', async () => !(await hasTab()));
    });
  }

  test('--session joins a session, confined still, and leaves it open', async (t) => {
    const user = await connectAs(t, tabd);
    await user.open(FORM);
    const mcp = await connect(t, { args: ['--session', user.session] });
    await mcp.ok('fill', { element: 'Name', text: 'Ada' });
    await mcp.assertFails('navigate', { url: writeTestFile(await createTempDirectory(t), 'page.html', '') });
    await mcp.client.close();
    assert.match((await user.call('snapshot')).text, /textbox "Name" = "Ada"/);
  });

  test('a session that --session created serves the next process, and the command line', async (t) => {
    const args = ['--session', 'kept'];
    const first = await connect(t, { args });
    await first.ok('navigate', { url: FORM });
    await first.client.close();
    assert.equal(await (await connect(t, { args })).js('document.title'), 'Form');
    assert.equal((await tabd.cli('eval', 'document.title', ...args)).stdout, 'Form\n');
  });

  test('the first call starts the daemon, and a call after its end starts it again', async (t) => {
    const daemon = await startTestTabd(t);
    const mcp = await connect(t, { daemon });
    await mcp.ok('navigate', { url: FORM });
    await daemon.ok('stop');
    assert.match(await mcp.ok('navigate', { url: FORM }), /"Form"/);

    const { pid } = await daemon.ok('status');
    const options = { onprogress: () => process.kill(pid, 'SIGKILL') };
    const cut = await mcp.tool('call', { method: 'pick' }, options);
    assert.ok(cut.isError);
    assert.match(textOf(cut), /daemon/);
    assert.match(await mcp.ok('navigate', { url: FORM }), /"Form"/);
  });
});
