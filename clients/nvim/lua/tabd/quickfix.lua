local report = require('tabd.report')

local M = {}

---Sets the list of this title, and opens the window, leaving the cursor, if the list has anything.
---@param title string
---@param items vim.quickfix.entry[]
function M.set(title, items)
  local is_current = vim.fn.getqflist({ title = true }).title == title
  if #items == 0 and not is_current then
    return
  end
  for _, item in ipairs(items) do
    item.text = report.to_single_line(item.text)
  end
  vim.fn.setqflist({}, is_current and 'r' or ' ', { title = title, items = items })
  local window = vim.api.nvim_get_current_win()
  vim.cmd(#items > 0 and 'botright copen ' .. math.min(#items + 2, 10) or 'cclose')
  if vim.api.nvim_win_is_valid(window) then
    vim.api.nvim_set_current_win(window)
  end
end

return M
