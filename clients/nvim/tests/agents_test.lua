-- The CLI acts as the agent.
local t = require('support')

t.test("the default session is the CLI's for the work tree", function()
  vim.env.TABD_SESSION = nil
  for _, name in ipairs({ 'shop', 'x' .. ('é'):rep(40) }) do
    vim.fn.mkdir(name .. '/.git/deep', 'p')
    vim.fn.chdir(name .. '/.git/deep')
    local tab = vim.json.decode(t.cli('new-tab', '--json'))
    t.assert_equal(t.call('browser_current_tab').targetId, tab.targetId)
    t.assert_contains(require('tabd.session').get_name(assert(require('tabd.client').get_connection())), name:sub(1, 9))
  end
end)

t.test('looking at any session and tab changes nothing of what its agent is told', function()
  local first = t.write_file('first.html', '<title>First</title><button>One</button>')
  local second = t.write_file('second.html', '<title>Second</title><button>Two</button>')
  t.cli('open', first, '--session', 'agent')
  t.cli('new-tab', second, '--session', 'agent')
  t.cli('eval', 'console.error("boom")', '--session', 'agent')

  t.stub_select('agent')
  vim.cmd('Tabd session')
  t.wait_for_text('snapshot', 'button "Two"')
  t.assert_equal(vim.fn.getcompletion('Tabd session ag', 'cmdline'), { 'agent' })
  vim.cmd('Tabd errors')
  t.wait_for_message('1 in the quickfix list')
  t.stub_select('First')
  vim.cmd('Tabd tab')
  t.wait_for_text('snapshot', 'button "One"')

  t.assert_contains(t.cli('console', '--session', 'agent'), 'boom')
  t.assert_contains(t.cli('current-tab', '--session', 'agent'), 'Second')
end)

t.test('a hand-off in another session is shown, and resumed', function()
  require('tabd').watch()
  t.cli('open', t.write_file('login.html', '<button>Log in</button>'), '--session', 'stuck')
  local wait_for_handoff = t.start_cli('handoff', 'Log in 100% %{execute("quit")}', '--session', 'stuck', '--json')
  t.wait_for_message('needs you (:Tabd handoff): Log in')
  local statusline = [[%{%v:lua.require'tabd'.statusline()%}]]
  t.assert_equal(vim.api.nvim_eval_statusline(statusline, {}).str, 'tabd: Log in 100% %{execute("quit")}')

  vim.cmd('Tabd handoff')
  t.wait_for_text('snapshot', 'button "Log in"')
  vim.cmd('Tabd resume')
  t.assert_equal(vim.json.decode(wait_for_handoff()).ended, 'resumed')
  t.wait_until('an empty status line', function()
    return require('tabd').statusline() == ''
  end)
end)

t.test('a hand-off that began before the editor connected is shown', function()
  t.open('<h1>Wall</h1>')
  local wait_for_handoff = t.start_cli('handoff', 'Solve it' .. (' 難'):rep(60))
  assert(
    vim.fn.strdisplaywidth(t.wait_for_message('handoff): Solve it')) <= vim.v.echospace,
    'it would prompt for Enter'
  )
  require('tabd.client').get_connection():close()
  t.wait_for_message('handoff): Solve it')
  vim.cmd('Tabd resume')
  wait_for_handoff()
end)

t.test('the greeting shares the variables that the protocol names', function()
  local document = vim.json.decode(table.concat(vim.fn.readfile(vim.env.OPENRPC), '\n'))
  t.assert_equal({ prefix = 'TABD_', names = require('tabd.caller').SHARED_VARIABLES }, document['x-shared-variables'])
end)
