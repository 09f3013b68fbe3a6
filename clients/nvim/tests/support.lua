local M = { tests = {}, messages = {} }

local env = { TABD_BIN = vim.env.TABD_BIN, TABD_SOCKET = vim.env.TABD_SOCKET }

function vim.notify(message)
  table.insert(M.messages, message)
end

function M.test(name, body)
  table.insert(M.tests, { name = name, body = body })
end

---Resets to one empty window, an empty directory and the default session `session`.
function M.reset(session)
  vim.cmd('silent! only | silent! %bwipeout!')
  vim.fn.setqflist({}, 'f')
  local directory = vim.fn.tempname()
  vim.fn.mkdir(directory)
  vim.fn.chdir(directory)
  for name, value in pairs(env) do
    vim.env[name] = value
  end
  vim.env.TABD_SESSION = session
  require('tabd.session').choose(nil)
  M.messages = {}
end

function M.assert_equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ('expected %s, got %s'):format(vim.inspect(expected), vim.inspect(actual)))
end

function M.assert_contains(text, part)
  assert(text:find(part, 1, true), ('no %s in:\n%s'):format(part, text))
end

function M.wait_until(description, predicate)
  assert(vim.wait(20000, predicate, 5), 'timed out waiting for ' .. description)
end

---Waits for a message that contains `part`, and discards it and all earlier messages.
function M.wait_for_message(part)
  local found
  M.wait_until('the message ' .. part, function()
    for index, message in ipairs(M.messages) do
      if message:find(part, 1, true) then
        found, M.messages = message, vim.list_slice(M.messages, index + 1)
        return true
      end
    end
  end)
  return found
end

function M.get_buffer_text(name)
  local buffer = vim.fn.bufnr('tabd://' .. name)
  return buffer == -1 and '' or table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

function M.wait_for_text(name, part)
  M.wait_until(('%s in tabd://%s'):format(part, name), function()
    return M.get_buffer_text(name):find(part, 1, true) ~= nil
  end)
end

function M.write_file(path, text)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  vim.fn.writefile(vim.split(text, '\n'), path)
  return vim.fs.abspath(path)
end

function M.open(html)
  local path = M.write_file('page.html', '<!doctype html><meta charset=utf-8>' .. html)
  vim.cmd('Tabd open ./page.html')
  M.wait_for_text('snapshot', path)
end

---Presses keys with the cursor at this text.
function M.press(keys, text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. text, 'c') > 0, ('no %s in:\n%s'):format(text, M.get_buffer_text('snapshot')))
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mx', false)
end

---Makes `vim.ui.select` select the item whose label contains `part`.
function M.stub_select(part)
  function vim.ui.select(items, options, chosen)
    chosen(vim.iter(items):find(function(item)
      return options.format_item(item):find(part, 1, true)
    end))
  end
end

function M.stub_input(text)
  function vim.ui.input(_, typed)
    typed(text)
  end
end

---Starts the CLI, which is not an observer, and returns a function that waits for its output.
function M.start_cli(...)
  local exit
  vim.system({ env.TABD_BIN, ... }, {}, function(completed)
    exit = completed
  end)
  return function()
    M.wait_until('the CLI', function()
      return exit ~= nil
    end)
    assert(exit.code == 0, exit.stderr)
    return vim.trim(exit.stdout)
  end
end

function M.cli(...)
  return M.start_cli(...)()
end

function M.call(method, params)
  local outcome
  require('tabd').call(method, params, function(failure, result)
    outcome = { failure = failure, result = result }
  end)
  M.wait_until(method, function()
    return outcome ~= nil
  end)
  return assert(outcome.result, vim.inspect(outcome.failure))
end

---The quickfix list as `file:line: text`.
function M.quickfix()
  return vim.tbl_map(function(item)
    local file = item.bufnr > 0 and vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ':p:.') or ''
    return ('%s:%d: %s'):format(file, item.lnum, item.text)
  end, vim.fn.getqflist())
end

return M
