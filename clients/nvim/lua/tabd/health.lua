-- `:checkhealth tabd`. It starts no daemon.
local async = require('tabd.async')
local client = require('tabd.client')
local daemon = require('tabd.daemon')
local report = require('tabd.report')
local session = require('tabd.session')

local M = {}

local TIMEOUT_MS = 3000

local function check_daemon()
  local outcome
  async.run(function()
    local pipe, failure = daemon.connect()
    if pipe then
      pipe:close()
      require('tabd').call('browser_status', {}, function(call_failure, status)
        outcome = { status, call_failure }
      end)
    else
      outcome = { nil, failure }
    end
  end)
  -- The health framework takes only what is reported before `check` returns.
  vim.wait(TIMEOUT_MS, function()
    return outcome ~= nil
  end, 5)
  if not outcome then
    return vim.health.error('the daemon does not answer on ' .. daemon.get_socket_path(), 'Run `tabd doctor`.')
  end
  local status, failure = outcome[1], outcome[2]
  if failure then
    vim.health.error(report.format_error(failure))
  elseif status then
    vim.health.ok(('daemon %s, pid %d, on %s'):format(status.version, status.pid, status.socket))
    local browser = status.browser
    vim.health.info(browser and browser.product .. (browser.headless and ', headless' or '') or 'no browser yet')
  else
    vim.health.info(('no daemon runs on %s; the first command starts one'):format(daemon.get_socket_path()))
  end
end

function M.check()
  vim.health.start('tabd')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  if vim.fn.executable(daemon.get_binary()) == 1 then
    vim.health.ok('binary ' .. vim.fn.exepath(daemon.get_binary()))
  else
    vim.health.error('cannot run ' .. daemon.get_binary(), 'Put tabd on the PATH, or name it in TABD_BIN.')
  end
  check_daemon()
  local connection = client.get_connection()
  if connection then
    vim.health.info('session ' .. session.get_name(connection))
  end
end

return M
