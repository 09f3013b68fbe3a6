-- The public functions. See `:help tabd-lua`.
local async = require('tabd.async')
local client = require('tabd.client')
local handoffs = require('tabd.handoffs')
local session = require('tabd.session')

local M = {}

---Listens for hand-offs from now on, whenever a daemon runs. It starts none.
function M.watch()
  client.watch(handoffs)
end

---Calls any method in the chosen session, and starts the daemon if need be.
---@param method string Such as `browser_click`.
---@param params? table
---@param done fun(failure: tabd.Error?, result: table?)
function M.call(method, params, done)
  async.run(function()
    local call_params = vim.tbl_extend('keep', params or {}, {})
    local connection, connect_failure = client.ensure_connection()
    if not connection then
      return done(connect_failure, nil)
    end
    call_params.session = call_params.session or session.get_name(connection)
    local result, failure = connection:request(method, call_params)
    done(failure, result)
  end)
end

---The hand-offs that wait for a person, escaped for 'statusline'. Empty if there are none.
---@return string
function M.statusline()
  return (handoffs.format_summary():gsub('%%', '%%%%'))
end

return M
