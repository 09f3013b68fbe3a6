-- Finding the daemon's socket, and starting a daemon when none listens.
local async = require('tabd.async')

local M = {}

-- The shortest limit among the systems that tabd runs on.
local MAX_SOCKET_PATH_BYTES = 103
local DOCTOR_HINT = '`tabd doctor` checks the set-up'

---@param message string
---@param hint string
---@return tabd.Error
local function create_daemon_error(message, hint)
  return { kind = 'daemon_gone', message = message, hint = hint }
end

---@return string
function M.get_binary()
  return vim.env.TABD_BIN or 'tabd'
end

---@return string
function M.get_socket_path()
  local runtime = vim.env.XDG_RUNTIME_DIR or ('/run/user/' .. vim.uv.getuid())
  local found = vim.uv.fs_stat(runtime)
  local directory = found and found.uid == vim.uv.getuid() and runtime .. '/tabd' or '/tmp/tabd-' .. vim.uv.getuid()
  return vim.fs.abspath(vim.env.TABD_SOCKET or directory .. '/tabd.sock')
end

---Returns an error if `path` is unusable, for example if another user owns the socket or its directory.
---@param path string
---@return tabd.Error?
function M.check_socket_path(path)
  if #path > MAX_SOCKET_PATH_BYTES then
    local hint = ('set TABD_SOCKET to a path of at most %d bytes'):format(MAX_SOCKET_PATH_BYTES)
    return create_daemon_error(('the socket path %s is too long'):format(path), hint)
  end
  for _, each in ipairs({ path, vim.fs.dirname(path) }) do
    local found = vim.uv.fs_lstat(each)
    if found and found.uid ~= vim.uv.getuid() and (found.uid ~= 0 or each == path) then
      return create_daemon_error(each .. ' belongs to another user', 'set TABD_SOCKET to a path of your own')
    end
  end
end

---Returns neither a pipe nor an error if no daemon runs.
---@async
---@return uv.uv_pipe_t?, tabd.Error?
function M.connect()
  local path = M.get_socket_path()
  local path_error = M.check_socket_path(path)
  if path_error then
    return nil, path_error
  end
  local pipe = assert(vim.uv.new_pipe())
  local error_message = async.await(function(resume)
    pipe:connect(path, resume)
  end)
  if not error_message then
    return pipe
  end
  pipe:close()
  if not (error_message:find('^ENOENT') or error_message:find('^ECONNREFUSED')) then
    return nil, create_daemon_error(('cannot connect to %s: %s'):format(path, error_message), DOCTOR_HINT)
  end
end

---@async
---@return uv.uv_pipe_t?, tabd.Error?
function M.connect_or_start()
  local pipe, failure = M.connect()
  if pipe or failure then
    return pipe, failure
  end
  local status = async.system({ M.get_binary(), 'status' })
  if not status then
    return nil, create_daemon_error('cannot run ' .. M.get_binary(), 'put tabd on the PATH, or name it in TABD_BIN')
  end
  pipe, failure = M.connect()
  if pipe or failure then
    return pipe, failure
  end
  local output = vim.trim(status.stderr or ''):gsub('^error: ', ''):gsub('\nhint: .*', '')
  return nil,
    create_daemon_error(output ~= '' and output or 'no daemon answers on ' .. M.get_socket_path(), DOCTOR_HINT)
end

return M
