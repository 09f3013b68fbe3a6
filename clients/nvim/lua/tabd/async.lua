-- Commands are coroutines, so that they read in order and never block the editor.
local report = require('tabd.report')

local M = {}

---@param thread thread
---@param ... any
local function step(thread, ...)
  local ok, failure = coroutine.resume(thread, ...)
  if ok then
    return
  elseif type(failure) ~= 'table' then
    report.notify_error(debug.traceback(thread, failure))
  elseif failure.kind == 'cancelled' then
    report.notify('cancelled')
  else
    report.notify_error(report.format_error(failure))
  end
end

---Runs `work` in a coroutine, and reports any error that it raises.
---@param work function
---@param ... any
function M.run(work, ...)
  step(coroutine.create(work), ...)
end

---Suspends until `start` calls back, and returns the callback's arguments. Always resumes on the main loop.
---@async
---@param start fun(resume: function)
---@return any ...
function M.await(start)
  local thread = coroutine.running()
  start(vim.schedule_wrap(function(...)
    step(thread, ...)
  end))
  return coroutine.yield()
end

---@async
---@param command string[]
---@param options? vim.SystemOpts
---@return vim.SystemCompleted? exit
---@return string? spawn_error
function M.system(command, options)
  return M.await(function(resume)
    local started, error_message = pcall(vim.system, command, options or {}, resume)
    if not started then
      resume(nil, error_message)
    end
  end)
end

---Returns the item that the user selected, or nil.
---@async
---@generic T
---@param prompt string
---@param items T[]
---@param label fun(item: T): string
---@return T?
function M.choose(prompt, items, label)
  local function format_item(item)
    return report.to_single_line(label(item))
  end
  return (
    M.await(function(resume)
      vim.ui.select(items, { prompt = report.to_single_line(prompt), format_item = format_item }, resume)
    end)
  )
end

return M
