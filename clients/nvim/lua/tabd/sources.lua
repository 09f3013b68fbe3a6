-- From the URL of a source to a file of the project. A page cannot name any other file.
local async = require('tabd.async')
local session = require('tabd.session')

local M = {}

local MAX_DIRECTORIES = 2000

---@async
---@param root string
---@return string[]
local function scan_directory(root)
  local files, directories = {}, { '' }
  for _, directory in ipairs(directories) do
    local _, entries = async.await(function(resume)
      vim.uv.fs_scandir(root .. '/' .. directory, resume)
    end)
    while entries do
      local name, kind = vim.uv.fs_scandir_next(entries)
      if not name then
        break
      elseif kind ~= 'directory' then
        table.insert(files, directory .. name)
      elseif #directories < MAX_DIRECTORIES and name ~= 'node_modules' and not vim.startswith(name, '.') then
        table.insert(directories, directory .. name .. '/')
      end
    end
  end
  return files
end

---@async
---@param root string
---@return string[] paths From `root`.
local function list_files(root)
  local git = async.system({ 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard' }, { cwd = root })
  if git and git.code == 0 and git.stdout ~= '' then
    return vim.split(git.stdout, '\0', { plain = true, trimempty = true })
  end
  return scan_directory(root)
end

---Returns the number of trailing path segments that `file` shares with the URL, or 0 if too few match.
---@param url_parts string[]
---@param file string
---@return integer
local function score_match(url_parts, file)
  local parts, shared = vim.split(file, '/', { plain = true }), 0
  while shared < #parts and parts[#parts - shared] == url_parts[#url_parts - shared] do
    shared = shared + 1
  end
  return (shared > 1 or shared == math.min(#parts, #url_parts)) and shared or 0
end

---Returns a function that maps a URL to the best-matching file.
---@async
---@return fun(url: string): string?
function M.create_resolver()
  local cwd = assert(vim.uv.cwd())
  local root = session.find_work_tree() or cwd
  local by_name = vim.defaulttable(function()
    return {}
  end)
  for _, file in ipairs(list_files(root)) do
    table.insert(by_name[file:sub((file:match('^.*()/') or 0) + 1)], file)
  end

  return function(url)
    local path = vim.uri_decode((url:gsub('[?#].*', ''):gsub('^[%w+.-]+://[^/]*', ''):gsub('/$', '/index.html')))
    local url_parts = vim.split(path, '/', { plain = true, trimempty = true })
    if #url_parts == 0 or vim.list_contains(url_parts, 'node_modules') then
      return nil
    end
    local best, best_score = nil, 0
    for _, file in ipairs(by_name[url_parts[#url_parts]]) do
      local absolute = vim.fs.joinpath(root, file)
      local shared = score_match(url_parts, file)
      -- On a tie, prefer the file at the URL's path in the working directory, then any file under it.
      local proximity = absolute == vim.fs.joinpath(cwd, path) and 2 or vim.startswith(absolute, cwd .. '/') and 1 or 0
      local score = shared > 0 and shared * 3 + proximity or -1
      if score >= best_score then
        best, best_score = score > best_score and absolute or nil, score
      end
    end
    return best
  end
end

return M
