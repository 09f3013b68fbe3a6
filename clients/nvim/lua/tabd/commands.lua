-- `:Tabd`: its subcommands and their completion.
local async = require('tabd.async')
local client = require('tabd.client')
local handoffs = require('tabd.handoffs')
local report = require('tabd.report')
local scratch = require('tabd.scratch')
local session = require('tabd.session')
local snapshot = require('tabd.snapshot')

local M = {}

---@class tabd.Invocation
---@field session string Not set for a subcommand with `defers_connection`.
---@field window integer Where the command was given.
---@field args string[] After the subcommand.
---@field rest string The same, as typed.

---@class tabd.Subcommand
---@field run async fun(given: tabd.Invocation)
---@field defers_connection? boolean It reads the editor's state before it connects, or never connects.
---@field required_argument? string What must follow it.
---@field choices? string[] What the first word may be.
---@field complete? fun(lead: string): string[] Given for a subcommand that takes any words.

---Cached session names, because completion cannot wait for the daemon.
---@type string[]
local known_sessions = {}

---@async
---@return table[]
local function list_sessions()
  local sessions = client.call('browser_session_list', {}).sessions
  known_sessions = vim.tbl_map(function(each)
    return each.session
  end, sessions)
  return sessions
end

---@async
---@param invocation tabd.Invocation
---@param all? boolean
local function show_snapshot(invocation, all)
  scratch.show(snapshot.load({ session = invocation.session, all = all }), invocation.window)
end

---@param lead string
---@return string[]
local function complete_files(lead)
  -- Backticks in a pattern would be run.
  return lead:find('`') and {}
    or vim.tbl_map(function(path)
      return (path:gsub(' ', '\\ '))
    end, vim.fn.getcompletion(lead, 'file'))
end

---@return string[]
local function complete_nothing()
  return {}
end

---@type table<string, tabd.Subcommand>
local SUBCOMMANDS = {
  open = {
    required_argument = 'a URL',
    complete = complete_files,
    run = function(invocation)
      local url = table.concat(invocation.args, ' ')
      local page = client.call('browser_navigate', { session = invocation.session, url = url, snapshot = false })
      show_snapshot(invocation)
      report.notify_result('opened ' .. page.url, page.errors)
    end,
  },
  snapshot = {
    choices = { 'all' },
    run = function(invocation)
      show_snapshot(invocation, invocation.args[1] == 'all' or nil)
    end,
  },
  read = {
    choices = { 'main' },
    run = function(invocation)
      local page =
        client.call('browser_read', { session = invocation.session, main = invocation.args[1] == 'main', limit = 0 })
      scratch.show(scratch.fill('page', 'markdown', page.content), invocation.window)
    end,
  },
  tab = {
    run = function(invocation)
      local tabs = client.call('browser_list_tabs', { session = invocation.session }).tabs
      if #tabs == 0 then
        report.abort(('the session %s has no tabs'):format(invocation.session), ':Tabd open URL, or :Tabd session')
      end
      local tab = async.choose('Tab', tabs, function(each)
        return ('%s%s  %s'):format(each.current and '* ' or '  ', each.title, each.url)
      end)
      if tab then
        client.call('browser_switch_tab', { session = invocation.session, targetId = tab.targetId })
        show_snapshot(invocation)
      end
    end,
  },
  session = {
    complete = function()
      return known_sessions
    end,
    run = function(invocation)
      local default_session = session.resolve_default()
      local by_name = { [default_session] = { session = default_session, tabs = 0 } }
      for _, each in ipairs(list_sessions()) do
        by_name[each.session] = each
      end
      local names = vim.fn.sort(vim.tbl_keys(by_name))
      local name = invocation.args[1] and table.concat(invocation.args, ' ')
        or async.choose('Session', names, function(each)
          local description = by_name[each].handoff and 'needs you: ' .. by_name[each].handoff or by_name[each].url
          return ('%s%s  %s'):format(each == invocation.session and '* ' or '  ', each, description or 'no tabs')
        end)
      if name then
        session.choose(name)
        invocation.session = name
        if by_name[name] and by_name[name].tabs > 0 then
          show_snapshot(invocation)
        end
        report.notify('in the session ' .. name)
      end
    end,
  },
  act = {
    required_argument = 'a command in words',
    complete = complete_nothing,
    run = function(invocation)
      snapshot.perform('browser_act', { session = invocation.session, instruction = invocation.rest })
    end,
  },
  dialog = {
    required_argument = 'accept or dismiss',
    complete = function()
      return { 'accept', 'dismiss' }
    end,
    run = function(invocation)
      local params =
        { session = invocation.session, action = invocation.args[1], promptText = invocation.rest:match('^%S+%s+(.+)') }
      snapshot.perform('browser_handle_dialog', params)
    end,
  },
  pick = {
    defers_connection = true,
    run = function()
      require('tabd.queries').pick()
    end,
  },
  query = {
    defers_connection = true,
    run = function()
      require('tabd.queries').choose()
    end,
  },
  errors = {
    choices = { 'warnings' },
    run = function(invocation)
      require('tabd.errors').list(invocation.session, invocation.args[1] and 'warning' or 'error')
    end,
  },
  run = {
    complete = complete_files,
    defers_connection = true,
    run = function(invocation)
      require('tabd.run').run(invocation.args)
    end,
  },
  handoff = {
    run = function(invocation)
      handoffs.sync_sessions(list_sessions())
      local all = handoffs.list()
      ---@type tabd.Handoff?
      local handoff = all[1] or report.abort('no session is waiting for a person')
      if #all > 1 then
        handoff = async.choose('Hand-off', all, function(each)
          return each.session .. '  ' .. each.reason
        end)
      end
      if handoff then
        session.choose(handoff.session)
        invocation.session = handoff.session
        if handoff.target_id then
          client.call('browser_switch_tab', { session = handoff.session, targetId = handoff.target_id })
        end
        show_snapshot(invocation)
        report.notify(':Tabd resume when this is done: ' .. handoff.reason)
      end
    end,
  },
  resume = {
    run = function(invocation)
      report.notify(client.call('browser_resume', { session = invocation.session }).text)
    end,
  },
  cancel = {
    defers_connection = true,
    run = function()
      local connection = client.get_connection()
      if not connection or connection:cancel_calls() == 0 then
        report.notify('nothing is under way')
      end
    end,
  },
  status = {
    run = function(invocation)
      local status = client.call('browser_status', { session = invocation.session })
      scratch.show(scratch.fill('output', 'tabd', status.text), invocation.window)
    end,
  },
}

---@type string[]
local NAMES = vim.tbl_keys(SUBCOMMANDS)
table.sort(NAMES)

---@param name string
---@param args string[]
---@return tabd.Subcommand
local function validate_subcommand(name, args)
  local subcommand = SUBCOMMANDS[name]
  if not subcommand then
    report.abort(('there is no subcommand `%s`'):format(name), 'there are ' .. table.concat(NAMES, ', '))
  elseif subcommand.required_argument and #args == 0 then
    report.abort(('`%s` needs %s'):format(name, subcommand.required_argument))
  elseif #args > 0 and not subcommand.complete then
    local choices = subcommand.choices or {}
    if #args > 1 or not vim.list_contains(choices, args[1]) then
      local accepted = choices[1] and 'only ' .. table.concat(choices, ' or ') or 'no argument'
      report.abort(('`%s` takes %s, not `%s`'):format(name, accepted, table.concat(args, ' ')))
    end
  end
  return subcommand
end

---@param command {args: string, fargs: string[]}
function M.run(command)
  require('tabd').watch()
  async.run(function()
    local args = vim.list_slice(command.fargs, 2)
    local subcommand = validate_subcommand(command.fargs[1] or 'snapshot', args)
    local invocation =
      { window = vim.api.nvim_get_current_win(), args = args, rest = command.args:match('^%S*%s*(.*)') }
    if not subcommand.defers_connection then
      invocation.session = session.resolve_name()
    end
    subcommand.run(invocation)
  end)
end

---@param lead string
---@param line string Up to the cursor.
---@return string[]
function M.complete(lead, line)
  local name = line:match('Tabd?%s+(%S+)%s')
  local subcommand = SUBCOMMANDS[name] or {}
  if subcommand.complete == complete_files then
    return complete_files(lead)
  end
  local offered = not name and NAMES or subcommand.complete and subcommand.complete(lead) or subcommand.choices or {}
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, offered)
end

return M
