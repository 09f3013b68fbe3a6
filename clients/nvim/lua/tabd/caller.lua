-- The params of `browser_hello` for this editor.
local M = {}

---`x-shared-variables` of the OpenRPC document, beside `TABD_*`.
M.SHARED_VARIABLES = {
  'CI',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'OLLAMA_HOST',
  'OPENAI_API_KEY',
  'OPENAI_BASE_URL',
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_BASE_URL',
}

---@return table
function M.build_hello_params()
  local env = vim.empty_dict()
  for name, value in pairs(vim.uv.os_environ()) do
    if vim.startswith(name, 'TABD_') or vim.list_contains(M.SHARED_VARIABLES, name) then
      env[name] = value
    end
  end
  local cwd = vim.uv.cwd()
  return { caller = { observer = true, cwd = cwd, env = env }, defaultsFrom = { cwd = cwd, env = env } }
end

return M
