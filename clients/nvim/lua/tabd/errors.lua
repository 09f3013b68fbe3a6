-- A page's errors as a quickfix list.
local client = require('tabd.client')
local quickfix = require('tabd.quickfix')
local report = require('tabd.report')
local sources = require('tabd.sources')

local M = {}

---At the first frame that is in the project; with none, the URL goes in the text.
---@param message table
---@param resolve_file fun(url: string): string?
---@return vim.quickfix.entry
local function build_quickfix_item(message, resolve_file)
  local text = message.text .. (message.count > 1 and (' (%d times)'):format(message.count) or '')
  local kind = message.level == 'error' and 'E' or 'W'
  for _, frame in ipairs(message.stack) do
    local file = resolve_file(frame.url)
    if file then
      return { filename = file, lnum = frame.line, col = frame.column, text = text, type = kind }
    end
  end
  local top = message.stack[1]
  return { text = text .. (top and (' at %s:%d'):format(top.url, top.line) or ''), type = kind }
end

---@async
---@param session string
---@param level string
function M.list(session, level)
  local messages = client.call('browser_console', { session = session, level = level, all = true }).messages
  local requests = client.call('browser_network', { session = session, status = 'failed' }).requests
  local resolve_file = sources.create_resolver()
  local items = {}
  for _, message in ipairs(messages) do
    if not message.earlierPage then
      table.insert(items, build_quickfix_item(message, resolve_file))
    end
  end
  for _, request in ipairs(requests) do
    local detail = client.try('browser_request', { session = session, id = request.id, maxBytes = 1 })
    local text = ('%s %s %s'):format(request.method, request.url, request.failure or request.status)
    local stack = { detail and detail.initiator }
    table.insert(items, build_quickfix_item({ text = text, count = 1, level = 'error', stack = stack }, resolve_file))
  end
  quickfix.set('tabd errors', items)
  report.notify(#items == 0 and 'the page has no errors' or ('%d in the quickfix list'):format(#items))
end

return M
