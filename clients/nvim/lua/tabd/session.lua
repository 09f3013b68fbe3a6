-- The session that commands go to.
local client = require('tabd.client')

local M = {}

---@type string?
local chosen

---Returns the nearest directory that contains `.git`, from the working directory upwards.
---@return string?
function M.find_work_tree()
  local cwd = vim.uv.cwd()
  local marker = cwd and vim.fs.find('.git', { path = cwd, upward = true })[1]
  return marker and vim.fs.dirname(marker)
end

---Returns the session that the CLI would use here. Starts the daemon if none runs, and raises a connection error.
---@async
---@return string
function M.resolve_default()
  local connection, failure = client.ensure_connection()
  return (connection or error(failure)).default_session
end

---Returns the chosen session, or else the result of `resolve_default`.
---@async
---@return string
function M.resolve_name()
  return chosen or M.resolve_default()
end

---Returns the chosen session, or else the default one of `connection`.
---@param connection tabd.Connection
---@return string
function M.get_name(connection)
  return chosen or connection.default_session
end

---After choosing nil or the default session, the session follows the working directory again.
---@param name string?
function M.choose(name)
  local connection = client.get_connection()
  chosen = name ~= (connection and connection.default_session) and name or nil
end

return M
