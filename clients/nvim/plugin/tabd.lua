vim.api.nvim_create_user_command('Tabd', function(invocation)
  require('tabd.commands').run(invocation)
end, {
  nargs = '*',
  desc = 'Look at and drive the browser that tabd holds',
  complete = function(lead, line, position)
    return require('tabd.commands').complete(lead, line:sub(1, position))
  end,
})
