-- The elements of a snapshot: finding them in its text, and what Enter does to each.
local async = require('tabd.async')
local report = require('tabd.report')

local M = {}

---@class tabd.Element
---@field id integer
---@field role string
---@field text string
---@field value? string
---@field inputType? string
---@field options? string[]
---@field optionCount? integer

local TEXT_INPUT_ROLES = { textbox = true, searchbox = true, combobox = true, spinbutton = true, slider = true }

---@param element tabd.Element
---@return string
function M.format_label(element)
  return ('%s "%s"'):format(element.role, element.text)
end

---The element at a column of a line: the last that starts at or before it, else the line's first.
---@param line string
---@param column integer From 1, in bytes.
---@param by_id table<integer, tabd.Element>
---@return tabd.Element?
function M.find_at(line, column, by_id)
  -- Quoted text comes from the page, and may look like an id.
  local unquoted = line:gsub('\\.', '__'):gsub('"[^"]*"', function(quoted)
    return ('_'):rep(#quoted)
  end)
  local found
  for start, id, role in unquoted:gmatch('()%[(%d+)%] (%S+)') do
    local element = by_id[tonumber(id)]
    if element and vim.startswith(role, element.role) and (not found or start <= column) then
      found = element
    end
  end
  return found
end

---@async
---@param element tabd.Element
---@return string?
local function prompt_for_text(element)
  local prompt = report.to_single_line(M.format_label(element)) .. ': '
  if element.inputType == 'password' then
    local has_response, secret = pcall(vim.fn.inputsecret, prompt)
    return has_response and secret ~= '' and secret or nil
  end
  return (
    async.await(function(resume)
      -- A default is typed into the command line, where a control character would be a key.
      local default = element.value and not element.value:find('%c') and element.value or nil
      vim.ui.input({ prompt = prompt, default = default }, resume)
    end)
  )
end

---Returns the call that acts on `element`, after prompting for any value. Returns nil if the user cancels.
---@async
---@param element tabd.Element
---@return string? method
---@return table? params
function M.resolve_action(element)
  local options = element.options
  if options and #options > 0 then
    local choice
    if (element.optionCount or 0) > #options then
      choice = prompt_for_text(element)
    else
      choice = async.choose(M.format_label(element), options, tostring)
    end
    return choice and 'browser_select', { element = element.id, options = { choice } }
  elseif TEXT_INPUT_ROLES[element.role] then
    local text = prompt_for_text(element)
    return text and 'browser_fill', { element = element.id, text = text }
  end
  return 'browser_click', { element = element.id }
end

return M
