-- Pending hand-offs of all sessions. Implements `tabd.Watcher`.
local report = require('tabd.report')
local session = require('tabd.session')

local M = {}

---@class tabd.Handoff
---@field session string
---@field reason string
---@field target_id? string

---@type table<string, tabd.Handoff>
local waiting = {}

---@param name string
---@param reason? string None if the session does not wait.
---@param target_id? string
local function set(name, reason, target_id)
  local known = waiting[name]
  reason = reason and report.to_single_line(reason)
  if reason == (known and known.reason) then
    return
  end
  waiting[name] = reason and { session = name, reason = reason, target_id = target_id }
  if reason then
    report.notify(('an agent needs you (:Tabd handoff): %s, in %s'):format(reason, name), vim.log.levels.WARN)
  end
  local data = { session = name, reason = reason }
  vim.api.nvim_exec_autocmds('User', { pattern = 'TabdHandoff', modeline = false, data = data })
  vim.cmd.redrawstatus({ bang = true })
end

---@return tabd.Handoff[]
function M.list()
  local all = {}
  for _, handoff in vim.spairs(waiting) do
    table.insert(all, handoff)
  end
  return all
end

---@return string
function M.format_summary()
  local all = M.list()
  if #all > 1 then
    return ('tabd: %d sessions need you'):format(#all)
  end
  return all[1] and 'tabd: ' .. all[1].reason or ''
end

---Replaces the pending hand-offs with those in `sessions`.
---@param sessions table[]
function M.sync_sessions(sessions)
  local reasons = {}
  for _, each in ipairs(sessions) do
    reasons[each.session] = each.handoff
  end
  for name in pairs(vim.tbl_extend('keep', reasons, waiting)) do
    set(name, reasons[name])
  end
end

---@async
---@param connection tabd.Connection
function M.on_connect(connection)
  -- A confined editor may subscribe only to its own session.
  if not connection:request('browser_subscribe', { events = { 'handoff' }, allSessions = true }) then
    connection:request('browser_subscribe', { events = { 'handoff' }, session = session.get_name(connection) })
  end
  local listed = connection:request('browser_session_list', {})
  M.sync_sessions(listed and listed.sessions or {})
end

---@param event table
function M.on_event(event)
  if event.event == 'handoff' then
    set(event.session, event.data.state == 'started' and event.data.reason or nil, event.targetId)
  end
end

function M.on_end()
  M.sync_sessions({})
end

return M
