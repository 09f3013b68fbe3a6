-- The editor's single connection, which reconnects on demand. Calls are never retried.
local Connection = require('tabd.connection')
local async = require('tabd.async')
local caller = require('tabd.caller')
local daemon = require('tabd.daemon')

local M = {}

local RETRY_MS = 500

---@class tabd.Watcher : tabd.Listener
---@field on_connect async fun(connection: tabd.Connection)

---@type tabd.Connection?
local current
---The params of the last successful handshake on `current`.
---@type table?
local last_hello_params
---Callbacks that resume the coroutines waiting for a connection attempt.
---@type function[]?
local queue
---@type tabd.Watcher?
local watcher

---@type tabd.Listener
local listener = {
  on_event = function(event)
    if watcher then
      watcher.on_event(event)
    end
  end,
  on_end = function()
    if watcher then
      watcher.on_end()
    end
  end,
}

---@return tabd.Connection?
function M.get_connection()
  return current and current.is_open and current or nil
end

---Repeats the handshake if the working directory or the environment has changed.
---@async
---@param connection tabd.Connection
---@return tabd.Error?
local function send_handshake(connection)
  local params = caller.build_hello_params()
  if not vim.deep_equal(params, last_hello_params) then
    local result, failure = connection:request('browser_hello', params)
    last_hello_params = not failure and params or nil
    if result then
      connection.default_session = result.defaultSession
    end
    return failure
  end
end

---@async
---@param open_pipe async fun(): uv.uv_pipe_t?, tabd.Error?
---@return tabd.Connection?, tabd.Error?
local function open(open_pipe)
  local pipe, failure = open_pipe()
  if not pipe then
    return nil, failure
  end
  local connection = Connection.from_pipe(pipe, listener)
  last_hello_params = nil
  failure = send_handshake(connection)
  if failure then
    connection:close()
    return nil, failure
  end
  if watcher then
    async.run(watcher.on_connect, connection)
  end
  return connection
end

---@async
---@param open_pipe async fun(): uv.uv_pipe_t?, tabd.Error?
---@return tabd.Connection?, tabd.Error?
local function connect(open_pipe)
  while queue do
    async.await(function(resume)
      table.insert(queue, resume)
    end)
  end
  if M.get_connection() then
    return current
  end
  local waiting, failure = {}, nil
  queue = waiting
  current, failure = open(open_pipe)
  -- A daemon that is shutting down may accept a connection, and then close it.
  if failure and failure.kind == 'daemon_gone' and failure.inputDispatched then
    current, failure = open(open_pipe)
  end
  if failure then
    -- Only the handshake was sent, and not the user's call.
    failure.inputDispatched = false
  end
  queue = nil
  for _, resume in ipairs(waiting) do
    resume()
  end
  return current, failure
end

---Returns a connection whose handshake is up to date, and starts the daemon first if none runs.
---@async
---@return tabd.Connection?, tabd.Error?
function M.ensure_connection()
  local connection, failure = connect(daemon.connect_or_start)
  failure = connection and send_handshake(connection) or failure
  return not failure and connection or nil, failure
end

---Makes a call, and starts the daemon first if none runs.
---@async
---@param method string
---@param params table
---@param on_progress? fun(message: string)
---@return table?, tabd.Error?
function M.try(method, params, on_progress)
  local connection, failure = M.ensure_connection()
  if not connection then
    return nil, failure
  end
  return connection:request(method, params, on_progress)
end

---As `try`, but a failure ends the command.
---@async
---@param method string
---@param params table
---@param on_progress? fun(message: string)
---@return table
function M.call(method, params, on_progress)
  local result, failure = M.try(method, params, on_progress)
  return result or error(failure)
end

---Keeps `new_watcher` connected while a daemon runs. Never starts one, which would undo `tabd stop`.
---@param new_watcher tabd.Watcher
function M.watch(new_watcher)
  if watcher then
    return
  end
  watcher = new_watcher
  if M.get_connection() then
    async.run(watcher.on_connect, current)
  end
  local function attach()
    if not M.get_connection() and not queue then
      async.run(connect, daemon.connect)
    end
  end
  assert(vim.uv.new_timer()):start(0, RETRY_MS, vim.schedule_wrap(attach))
end

return M
