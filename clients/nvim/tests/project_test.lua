local t = require('support')

local function find_line(file, code)
  return vim.fn.match(vim.fn.readfile(file), '\\V' .. code) + 1
end

t.test('errors of a bundled app are at their source-mapped lines', function()
  vim.fn.chdir(vim.env.ORDERS_DIRECTORY)
  t.cli('open', vim.env.ORDERS_URL)
  for _, button in ipairs({ 'Add up', 'Save', 'Check stock' }) do
    t.cli('click', button)
  end
  vim.cmd('Tabd errors warnings')
  t.wait_for_message('in the quickfix list')
  local list = table.concat(t.quickfix(), '\n')
  t.assert_contains(list, ('src/orders.ts:%d: TypeError'):format(find_line('src/orders.ts', 'reduce')))
  t.assert_contains(list, ('src/orders.ts:%d: POST '):format(find_line('src/orders.ts', 'fetch(')))
  t.assert_contains(list, ('src/App.tsx:%d: low stock'):format(find_line('src/App.tsx', 'warn')))
  vim.cmd('silent cfirst')
  t.assert_contains(vim.fn.getline('.'), 'reduce')

  t.cli('reload')
  vim.cmd('Tabd errors')
  t.wait_for_message('no errors')
  t.assert_equal(t.quickfix(), {})
end)

t.test('a source is a file of the project, or none', function()
  vim.system({ 'git', 'init' }):wait()
  t.write_file('web/src/a b.ts', '')
  t.write_file('one/twin.ts', '')
  t.write_file('two/twin.ts', '')
  local script = ''
  for _, url in ipairs({ 'webpack://app/./src/a%20b.ts?x', '/twin.ts', 'file:///etc/passwd' }) do
    script = script .. ('<script>throw new Error("one\\ntwo")\n//# sourceURL=%s\n</script>'):format(url)
  end
  t.open(script)
  vim.cmd('Tabd errors')
  t.wait_for_message('3 in the quickfix list')
  t.assert_equal(t.quickfix(), {
    'web/src/a b.ts:1: Error: one two',
    ':0: Error: one two at /twin.ts:1',
    ':0: Error: one two at file:///etc/passwd:1',
  })
end)

t.test('a task fails at its step, and then passes', function()
  local task =
    'version: 1\nparams: { url: }\nsteps:\n  - navigate: ${url}\n  - click: { element: Sofa, timeoutMs: 700 }'
  t.write_file('buy.task.yaml', task)
  vim.cmd('silent edit buy.task.yaml')
  vim.cmd('Tabd run url=' .. vim.env.SHOP_URL)
  t.wait_for_message('buy.task.yaml failed')
  t.assert_contains(t.quickfix()[1], 'buy.task.yaml:5: step 2: ')
  t.wait_for_text('output', 'tabd trace show')

  vim.fn.setline(5, '  - clack: Notebook')
  vim.cmd('Tabd run')
  t.wait_for_message('unsaved changes')
  vim.cmd('silent write | Tabd run')
  t.wait_for_message('failed')
  t.assert_contains(t.quickfix()[1], 'buy.task.yaml:5: `clack` is not a step')

  vim.fn.setline(5, '  - click: role=link text=Notebook')
  vim.cmd('silent write | Tabd run url=' .. vim.env.SHOP_URL)
  t.wait_for_message('buy.task.yaml passed')
  t.assert_equal(t.quickfix(), {})
end)

t.test('a script shows its progress and its value, and fails at its line', function()
  t.write_file(
    'my sum.js',
    'onUpdate("adding");\nconsole.log("so far");\nif (!params.n) throw new Error("no n");\nreturn 40 + +params.n'
  )
  vim.cmd([[Tabd run my\ sum.js n=2]])
  t.wait_for_message('adding')
  t.wait_for_text('output', '42')
  vim.cmd([[Tabd run my\ sum.js]])
  t.wait_for_message('failed')
  t.assert_equal(t.quickfix(), { 'my sum.js:3: Error: no n' })
  t.wait_for_text('output', 'so far')
end)
