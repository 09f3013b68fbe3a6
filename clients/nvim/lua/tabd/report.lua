-- Notifications for the user.
local M = {}

---@class tabd.Error
---@field kind string
---@field message string
---@field hint? string
---@field inputDispatched? boolean Input reached the page, or may have.
---@field [string] any Evidence.

---Returns `text` without control characters, including line breaks.
---@param text string
---@return string
function M.to_single_line(text)
  return (text:gsub('[%z\1-\31\127]+', ' '))
end

---Truncates `text` to one screen line, because a longer message causes a hit-enter prompt.
---@param text string
---@param level? integer
function M.notify(text, level)
  local line = 'tabd: ' .. M.to_single_line(text)
  if vim.fn.strdisplaywidth(line) > vim.v.echospace then
    line = vim.fn.matchstr(line, ('^.*\\%%<%dv'):format(math.max(vim.v.echospace, 2))) .. '…'
  end
  vim.notify(line, level or vim.log.levels.INFO)
end

---Shows an error without truncating it.
---@param text string
function M.notify_error(text)
  vim.notify('tabd: ' .. text, vim.log.levels.ERROR)
end

---Shows the summary of a call, or the page errors that occurred during it.
---@param summary string
---@param errors? string[]
function M.notify_result(summary, errors)
  if errors and errors[1] then
    M.notify('the page had errors (:Tabd errors): ' .. errors[1], vim.log.levels.WARN)
  else
    M.notify(summary)
  end
end

---@param failure tabd.Error
---@return string
function M.format_error(failure)
  local warning = failure.inputDispatched and '\nrepeating this may repeat its effect' or ''
  return failure.message .. (failure.hint and '\nhint: ' .. failure.hint or '') .. warning
end

---Ends the running command with a message.
---@param message string
---@param hint? string
function M.abort(message, hint)
  error({ kind = 'invalid_params', message = message, hint = hint })
end

return M
