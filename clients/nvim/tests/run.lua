-- nvim --headless --clean -l tests/run.lua
-- tests/e2e/clients/editor-nvim.test.js starts the fixtures, and names them in the environment.
assert(vim.env.TABD_SOCKET, 'run this through tests/e2e/clients/editor-nvim.test.js')
local tests = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = tests .. '/?.lua;' .. package.path
vim.opt.runtimepath:prepend(vim.fs.dirname(tests))
vim.cmd.runtime('plugin/tabd.lua')
vim.o.swapfile = false

local support = require('support')
for _, name in ipairs({ 'browsing', 'project', 'agents', 'daemon' }) do
  require(name .. '_test')
end

local failures = 0
for index, test in ipairs(support.tests) do
  support.reset('test-' .. index)
  local ok, error_message = xpcall(test.body, debug.traceback)
  failures = failures + (ok and 0 or 1)
  local output = table.concat(support.messages, '\n')
  io.write(
    ok and ('ok %s\n'):format(test.name) or ('FAILED %s\n%s\nmessages:\n%s\n'):format(test.name, error_message, output)
  )
end
io.write(('%d passed, %d failed\n'):format(#support.tests - failures, failures))
vim.cmd.cquit({ count = math.min(failures, 1), bang = true })
