-- JSON-RPC over one socket. A closed connection is never reopened.
local async = require('tabd.async')

---@class tabd.Pending
---@field resume fun(result: table?, failure: tabd.Error?)
---@field on_progress? fun(message: string)

---@class tabd.Connection
---@field default_session string From the last `browser_hello`.
---@field is_open boolean
---@field private pipe uv.uv_pipe_t
---@field private last_id integer
---@field private pending table<integer, tabd.Pending>
---@field private listener tabd.Listener
local Connection = {}
Connection.__index = Connection

---@class tabd.Listener
---@field on_event fun(event: table)
---@field on_end fun()

---@param failure table A JSON-RPC error.
---@return tabd.Error
local function parse_error(failure)
  local data = type(failure.data) == 'table' and failure.data or {}
  return vim.tbl_extend('force', { kind = 'protocol', inputDispatched = false }, data, { message = failure.message })
end

---@param pipe uv.uv_pipe_t
---@param listener tabd.Listener
---@return tabd.Connection
function Connection.from_pipe(pipe, listener)
  local self = setmetatable({ is_open = true, pipe = pipe, last_id = 0, pending = {}, listener = listener }, Connection)
  local parts = {}
  pipe:read_start(function(_, chunk)
    if not chunk then
      return self:close()
    end
    for part, line_end in chunk:gmatch('([^\n]*)(\n?)') do
      table.insert(parts, part)
      if line_end ~= '' then
        self:receive(table.concat(parts))
        parts = {}
      end
    end
  end)
  return self
end

---Fails the calls in flight. Each was sent, so its outcome is unknown.
---@param failure tabd.Error
function Connection:fail_calls(failure)
  for id, call in pairs(self.pending) do
    self.pending[id] = nil
    call.resume(nil, vim.tbl_extend('force', failure, { inputDispatched = true }))
  end
end

function Connection:close()
  if self.is_open then
    self.is_open = false
    self.pipe:close()
    self:fail_calls({ kind = 'daemon_gone', message = 'the daemon went away during the call, whose outcome is unknown' })
    vim.schedule(self.listener.on_end)
  end
end

---@param line string
function Connection:receive(line)
  local is_json, message = pcall(vim.json.decode, line, { luanil = { object = true } })
  if not is_json or type(message) ~= 'table' then
    self:close()
  elseif message.method == 'browser_event' then
    vim.schedule_wrap(self.listener.on_event)(message.params)
  elseif message.method == 'browser_progress' then
    local call = self.pending[message.params.id]
    if call and call.on_progress then
      vim.schedule_wrap(call.on_progress)(message.params.message)
    end
  elseif message.error and not message.id then
    -- The daemon could not parse a request, so the error has no id.
    self:fail_calls(parse_error(message.error))
  elseif not message.method and self.pending[message.id] then
    local call = self.pending[message.id]
    self.pending[message.id] = nil
    call.resume(message.result, message.error and parse_error(message.error))
  end
end

---@private
---@param method string
---@param params table
---@return integer id
function Connection:send(method, params)
  self.last_id = self.last_id + 1
  params = next(params) and params or vim.empty_dict()
  self.pipe:write(vim.json.encode({ jsonrpc = '2.0', id = self.last_id, method = method, params = params }) .. '\n')
  return self.last_id
end

---@async
---@param method string
---@param params table
---@param on_progress? fun(message: string)
---@return table?, tabd.Error?
function Connection:request(method, params, on_progress)
  if not self.is_open then
    return nil, { kind = 'daemon_gone', message = ('the daemon went away before %s was sent'):format(method) }
  end
  return async.await(function(resume)
    self.pending[self:send(method, params)] = { resume = resume, on_progress = on_progress }
  end)
end

---@return integer count
function Connection:cancel_calls()
  local ids = vim.tbl_keys(self.pending)
  for _, id in ipairs(ids) do
    self:send('browser_cancel', { id = id })
  end
  return #ids
end

return Connection
