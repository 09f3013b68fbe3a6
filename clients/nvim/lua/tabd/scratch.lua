-- Read-only buffers for text from a page.
local M = {}

---@type table<string, integer>
local buffers = {}

---Fills the buffer `tabd://NAME`.
---@param name string Never from a page.
---@param filetype string
---@param text string
---@return integer buffer
function M.fill(name, filetype, text)
  local buffer = buffers[name]
  if not (buffer and vim.api.nvim_buf_is_loaded(buffer)) then
    if buffer and vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_delete(buffer, { force = true })
    end
    buffer = vim.api.nvim_create_buf(false, true)
    buffers[name] = buffer
    vim.api.nvim_buf_set_name(buffer, 'tabd://' .. name)
    -- A page could otherwise set options.
    vim.bo[buffer].modeline = false
    vim.bo[buffer].undolevels = -1
    vim.bo[buffer].filetype = filetype
    vim.keymap.set('n', 'q', '<C-w>q', { buffer = buffer, desc = 'Close the window' })
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(text, '\n', { plain = true }))
  vim.bo[buffer].modifiable = false
  return buffer
end

---Shows `buffer`, and focuses it only if the user is still idle in the `origin` window.
---@param buffer integer
---@param origin? integer That window. None never takes the cursor.
function M.show(buffer, origin)
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    local is_wide = vim.o.columns >= 160
    window = vim.api.nvim_open_win(buffer, false, { split = is_wide and 'right' or 'below', win = -1 })
    vim.wo[window][0].linebreak = true
    vim.wo[window][0].breakindent = true
    vim.wo[window][0].spell = false
  end
  if origin == vim.api.nvim_get_current_win() and vim.api.nvim_get_mode().mode == 'n' then
    vim.api.nvim_set_current_win(window)
  end
end

return M
