-- Inserting an element's query at the cursor.
local async = require('tabd.async')
local client = require('tabd.client')
local elements = require('tabd.elements')
local report = require('tabd.report')
local session = require('tabd.session')
local snapshot = require('tabd.snapshot')

local M = {}

local NAMESPACE = vim.api.nvim_create_namespace('tabd.queries')

---Inserts the query that `get` returns after the current cursor position, which an extmark tracks.
---@async
---@param get async fun(session_name: string): table?, tabd.Error?
local function insert_query_at_cursor(get)
  local buffer = vim.api.nvim_get_current_buf()
  if not vim.bo[buffer].modifiable then
    report.abort('this buffer is not modifiable', 'in a snapshot, yq yanks the query')
  end
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local line = vim.api.nvim_get_current_line()
  column = column < #line and column + 1 + vim.str_utf_end(line, column + 1) or #line
  local mark = vim.api.nvim_buf_set_extmark(buffer, NAMESPACE, row - 1, column, {})

  local result
  local connection, failure = client.ensure_connection()
  if connection then
    result, failure = get(session.get_name(connection))
  end
  if not vim.api.nvim_buf_is_loaded(buffer) then
    error(failure or { message = 'the buffer is gone', hint = result and 'the query is ' .. result.query })
  end
  row, column = unpack(vim.api.nvim_buf_get_extmark_by_id(buffer, NAMESPACE, mark, {}))
  vim.api.nvim_buf_del_extmark(buffer, NAMESPACE, mark)
  if failure then
    error(failure)
  elseif result then
    vim.api.nvim_buf_set_text(buffer, row, column, row, column, vim.split(result.query, '\n'))
    report.notify('inserted ' .. result.query)
  end
end

---The user clicks the element in the browser.
---@async
function M.pick()
  insert_query_at_cursor(function(session_name)
    return client.try('browser_pick', { session = session_name, prompt = 'Click an element for Neovim' }, report.notify)
  end)
end

---The user selects the element from a list, which also works with a headless browser.
---@async
function M.choose()
  insert_query_at_cursor(function(session_name)
    local page, failure = client.try('browser_snapshot', { session = session_name, limit = snapshot.LIMIT })
    local element = page
      and async.choose('Element', page.elements, function(each)
        return elements.format_label(each) .. (each.context and ' in ' .. each.context or '')
      end)
    if not element then
      return nil, failure
    end
    return client.try('browser_inspect', { session = session_name, element = element.id })
  end)
end

return M
