-- Running a task file or a script, with its failures at their lines.
local client = require('tabd.client')
local quickfix = require('tabd.quickfix')
local report = require('tabd.report')
local scratch = require('tabd.scratch')
local session = require('tabd.session')
local snapshot = require('tabd.snapshot')

local M = {}

local SCRIPT_EXTENSIONS = { js = true, cjs = true, mjs = true }

---@param args string[] A file, by default the current one, and `NAME=VALUE` params.
---@return string path
---@return table<string, string> params
local function parse_arguments(args)
  local path, params = nil, vim.empty_dict()
  for _, argument in ipairs(args) do
    local name, value = argument:match('^([%w_-]+)=(.*)$')
    if name then
      params[name] = value
    elseif path then
      report.abort(('`%s` is a second file'):format(argument), 'a param is written NAME=VALUE')
    else
      path = vim.fs.abspath(argument)
    end
  end
  path = path or vim.bo.buftype == '' and vim.api.nvim_buf_get_name(0) or ''
  if path == '' then
    report.abort('this buffer is not a file', 'name a task or a script: :Tabd run FILE')
  end
  for _, buffer in ipairs(vim.fn.getbufinfo({ bufmodified = 1 })) do
    if buffer.name == path then
      report.abort(vim.fs.basename(path) .. ' has unsaved changes', ':write it first')
    end
  end
  return path, params
end

---@param failure tabd.Error
---@param path string
---@return vim.quickfix.entry[]
local function build_quickfix_items(failure, path)
  local summary = failure.message:match('[^\n]*')
  local items = {}
  for _, task in ipairs(failure.tasks or {}) do
    local step = task.failure
    if step then
      local text = ('step %d: %s'):format(step.step, step.reason:match('[^\n]*'))
      table.insert(items, { filename = step.path, lnum = step.line, text = text, type = 'E' })
    end
  end
  if failure.kind == 'bad_file' and failure.line then
    local text = summary:gsub('^.-:' .. failure.line .. ': ', '')
    table.insert(items, { filename = failure.path or path, lnum = failure.line, text = text, type = 'E' })
  end
  local line, column = failure.message:match('\n%s+at [^\n]-' .. vim.pesc(path) .. ':(%d+):?(%d*)')
  if failure.kind == 'script' and line then
    table.insert(items, { filename = path, lnum = tonumber(line), col = tonumber(column), text = summary, type = 'E' })
  end
  return items
end

---A script runs in the chosen session, and a task in a new one.
---@async
---@param args string[]
function M.run(args)
  local path, params = parse_arguments(args)
  local name = vim.fs.basename(path)
  local method, target = 'browser_run_task', { paths = { path } }
  if SCRIPT_EXTENSIONS[vim.fn.fnamemodify(path, ':e'):lower()] then
    method, target = 'browser_run_script', { path = path }
  end
  report.notify('running ' .. name)
  local session_name = session.resolve_name()
  local call = vim.tbl_extend('error', target, { session = session_name, params = params })
  local result, failure = client.try(method, call, report.notify)

  local items = failure and build_quickfix_items(failure, path) or {}
  if failure and #items == 0 then
    error(failure)
  end
  local logs = failure and failure.logs and failure.logs[1] and table.concat(failure.logs, '\n') .. '\n' or ''
  scratch.show(scratch.fill('output', 'tabd', failure and logs .. report.format_error(failure) or assert(result).text))
  quickfix.set('tabd run', items)
  report.notify(name .. (failure and ' failed' or ' passed'), failure and vim.log.levels.WARN)
  if target.path then
    snapshot.refresh(session_name)
  end
end

return M
