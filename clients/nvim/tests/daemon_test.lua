local t = require('support')

local function run_health_check()
  vim.cmd('silent checkhealth tabd')
  t.wait_until('the report', function()
    return vim.bo.filetype == 'checkhealth'
  end)
  local text = table.concat(vim.fn.getline(1, '$'), '\n')
  vim.cmd.bwipeout()
  return text
end

t.test('a killed daemon fails the call, and the next command starts another', function()
  t.open('<button>Pay</button>')
  local pid = t.call('browser_status').pid
  t.assert_contains(run_health_check(), 'pid ' .. pid)
  t.write_file('slow.js', 'onUpdate("started"); await browser.wait({ seconds: 20 })')
  vim.cmd('Tabd run slow.js')
  t.wait_for_message('started')
  vim.uv.kill(pid, 'sigkill')
  t.wait_for_message('outcome is unknown')

  assert(t.call('browser_status').pid ~= pid, 'the daemon is the same')
  t.press('<CR>', '"Pay"')
  t.wait_for_message('before the daemon restarted')
end)

t.test('a stopped daemon stays stopped, and the editor joins the next', function()
  t.cli('stop')
  t.assert_contains(run_health_check(), 'no daemon runs')
  t.cli('open', t.write_file('wall.html', '<h1>Wall</h1>'))
  local wait_for_handoff = t.start_cli('handoff', 'Come back')
  t.wait_for_message('handoff): Come back')
  vim.cmd('Tabd resume')
  wait_for_handoff()
end)

t.test('what keeps the daemon from starting is named', function()
  t.cli('stop')
  vim.env.TABD_BIN = '/no/such/tabd'
  vim.cmd('Tabd status')
  t.wait_for_message('cannot run /no/such/tabd')
  t.assert_contains(run_health_check(), 'ERROR cannot run /no/such/tabd')

  vim.env.TABD_SOCKET = vim.fs.abspath(('x'):rep(100))
  vim.cmd('Tabd status')
  t.wait_for_message('is too long')
end)

t.test('a socket of another user is refused', function()
  vim.env.TABD_SOCKET = t.write_file('tabd.sock', '')
  local getuid = vim.uv.getuid
  function vim.uv.getuid()
    return getuid() + 1
  end
  vim.cmd('Tabd status')
  local was_notified, error_message = pcall(t.wait_for_message, 'tabd.sock belongs to another user')
  vim.uv.getuid = getuid
  assert(was_notified, error_message)
end)
