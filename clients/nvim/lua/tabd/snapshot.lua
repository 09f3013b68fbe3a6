-- The snapshot buffer, and its keys.
local async = require('tabd.async')
local client = require('tabd.client')
local elements = require('tabd.elements')
local report = require('tabd.report')
local scratch = require('tabd.scratch')

local M = {}

---Higher than the default limit, which is sized for a model's context.
M.LIMIT = 500

---@class tabd.View
---@field session string
---@field all? boolean

---@class tabd.Shown
---@field view tabd.View
---@field buffer integer
---@field by_id table<integer, tabd.Element>
---@field connection? tabd.Connection

---Set before any key is mapped.
---@type tabd.Shown
local shown

---@return tabd.Element element
---@return string session
local function get_element_at_cursor()
  if shown.connection ~= client.get_connection() then
    report.abort('this snapshot is from before the daemon restarted', 'r takes a new one')
  end
  local element = elements.find_at(vim.api.nvim_get_current_line(), vim.fn.col('.'), shown.by_id)
  return element or error({ message = 'there is no element on this line' }), shown.view.session
end

---Reloads the snapshot if it is visible and belongs to `session`.
---@async
---@param session string
function M.refresh(session)
  if shown and shown.view.session == session and #vim.fn.win_findbuf(shown.buffer) > 0 then
    M.load(shown.view)
  end
end

---Calls a method that changes the page, reports its result and any page errors, and refreshes the buffer.
---@async
---@param method string
---@param params table With the `session`.
function M.perform(method, params)
  local result, failure = client.try(method, params)
  if not result then
    if failure and failure.kind == 'stale' then
      M.refresh(params.session)
    end
    error(failure)
  end
  local action = result.action or result
  if action.dialog then
    local dialog_message = ('%s (:Tabd dialog): %s'):format(action.dialog.type, action.dialog.message)
    report.notify(dialog_message, vim.log.levels.WARN)
    return
  end
  M.refresh(params.session)
  -- Each notice takes one line before the summary.
  report.notify_result(vim.split(result.text, '\n')[#(result.notices or {}) + 1], action.errors)
end

---@async
local function act()
  local element, session = get_element_at_cursor()
  local method, params = elements.resolve_action(element)
  if method and params then
    M.perform(method, vim.tbl_extend('error', params, { session = session }))
  end
end

---@async
local function submit()
  local element, session = get_element_at_cursor()
  M.perform('browser_press_key', { session = session, element = element.id, key = 'Enter' })
end

---@async
local function yank_query()
  local register = vim.v.register
  local element, session = get_element_at_cursor()
  local query = client.call('browser_inspect', { session = session, element = element.id }).query
  vim.fn.setreg(register, query, 'c')
  report.notify('yanked ' .. query)
end

---@async
local function go_back()
  M.perform('browser_go_back', { session = shown.view.session })
end

---@async
local function reload_snapshot()
  M.load(shown.view)
end

local KEYS = {
  { '<CR>', act, 'Click, fill or select the element' },
  { 'g<CR>', submit, 'Press Enter in the element' },
  { 'yq', yank_query, "Yank the element's query" },
  { '<BS>', go_back, 'Go back' },
  { 'r', reload_snapshot, 'Take the snapshot again' },
}

---@async
---@param view tabd.View
---@return integer buffer
function M.load(view)
  local limit = not view.all and M.LIMIT or nil
  local result = client.call('browser_snapshot', { session = view.session, all = view.all, limit = limit })
  local buffer = scratch.fill('snapshot', 'tabd', result.text)
  if not shown or shown.buffer ~= buffer then
    for _, key in ipairs(KEYS) do
      vim.keymap.set('n', key[1], function()
        async.run(key[2])
      end, { buffer = buffer, desc = key[3] })
    end
  end
  shown = { view = view, buffer = buffer, by_id = {}, connection = client.get_connection() }
  for _, element in ipairs(result.elements) do
    shown.by_id[element.id] = element
  end
  return buffer
end

return M
