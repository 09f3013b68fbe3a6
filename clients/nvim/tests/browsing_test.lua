local t = require('support')

t.test('Enter acts on the element under the cursor', function()
  vim.cmd('Tabd open ' .. vim.env.SHOP_URL)
  t.assert_equal(t.get_buffer_text('snapshot'), '')
  t.wait_for_text('snapshot', 'Oak chair')
  t.press('<CR>', '"$149.00" \\.\\{-}\\zsbutton')
  t.wait_for_text('snapshot', 'Added Oak chair')
  t.press('<CR>', 'Cart (1)')
  t.wait_for_text('snapshot', 'Checkout')
  t.stub_input('Zoë | q')
  t.press('<CR>', 'textbox "Name"')
  t.wait_for_text('snapshot', '= "Zoë | q"')
  t.stub_select('Germany')
  t.press('<CR>', 'combobox "Country"')
  t.wait_for_text('snapshot', '= "Germany"')
  t.press('g<CR>', 'textbox "Name"')
  t.wait_for_text('snapshot', 'Enter an email address')
  t.press('yq', 'Place order')
  t.wait_for_message('yanked')
  t.assert_equal(t.call('browser_find', { query = vim.fn.getreg('"') }).element.text, 'Place order')
  t.press('<BS>', 'Place order')
  t.wait_for_text('snapshot', 'Search products')
end)

t.test('a password is asked for unseen, and a dialog can be answered', function()
  t.open([[<input type=password title=Key><button onclick="this.innerText=prompt('Who?')">Ask</button>]])
  t.press('<CR>hunter2<CR>', '"Key"')
  t.wait_for_message('filled')
  t.assert_equal(t.cli('eval', 'document.querySelector("input").value.length'), '7')
  t.press('<CR>', '"Ask"')
  t.wait_for_message('prompt (:Tabd dialog): Who?')
  vim.cmd('Tabd dialog accept Ada L')
  t.wait_for_text('snapshot', 'button "Ada L"')
end)

t.test('a command in words goes as typed, and the snapshot follows', function()
  t.open('<input title=Note>')
  vim.cmd([[Tabd act type "a | 100%" into the Note field]])
  t.wait_for_text('snapshot', '= "a | 100%"')
end)

t.test('text from a page stays text', function()
  t.open('<title>a | quit %{1}</title><button>Pay</button><p>\\" [1] button "Pay"</p><p>vim: set shiftwidth=13 :</p>')
  t.assert_contains(t.get_buffer_text('snapshot'), '[1] button "Pay"')
  t.press('<CR>', '[1] button \\\\"')
  t.wait_for_message('there is no element on this line')
  vim.o.modeline = true
  vim.cmd('Tabd read')
  t.wait_for_text('page', 'shiftwidth=13')
  vim.cmd('doautocmd BufRead')
  t.assert_equal({ vim.fn.bufname(), vim.bo.filetype, vim.bo.modifiable }, { 'tabd://page', 'markdown', false })
  assert(vim.bo.shiftwidth ~= 13, 'the modeline was obeyed')
end)

t.test('a long page is read whole, without taking the cursor from someone who has moved on', function()
  t.open('<h1>Long</h1>' .. ('<p>' .. ('wörd '):rep(100)):rep(400) .. '<p>The end')
  vim.cmd('Tabd read')
  vim.cmd.new()
  local window = vim.api.nvim_get_current_win()
  t.wait_for_text('page', 'The end')
  t.assert_contains(t.get_buffer_text('page'), '# Long')
  t.assert_equal(vim.api.nvim_get_current_win(), window)
end)

t.test('a picked query goes where the cursor was, and the click does not reach the page', function()
  t.open([[<button style="position:fixed;inset:0;width:300px;height:99px" onclick="document.title='hit'">Go</button>]])
  vim.cmd.new()
  vim.fn.setline(1, 'é""')
  vim.cmd('normal! f"')
  vim.cmd('Tabd pick')
  t.wait_for_message('click an element')
  vim.fn.append(0, 'typed meanwhile')
  local events = vim.tbl_map(function(kind)
    return { type = kind, x = 150, y = 70, button = 'left' }
  end, { 'mouse_down', 'mouse_up' })
  t.call('browser_input', { events = events })
  t.wait_for_message('inserted')
  t.assert_equal(t.call('browser_find', { query = vim.fn.getline(2):match('^é"(.+)"$') }).element.text, 'Go')
  t.assert_equal(t.call('browser_page_info').title, '')

  vim.cmd('Tabd pick')
  t.wait_for_message('click an element')
  vim.cmd('Tabd cancel')
  t.wait_for_message('cancelled')
end)

t.test('a query can be chosen from a list', function()
  t.open('<button>Save</button><a href=#>Help</a>')
  vim.cmd('Tabd query')
  t.wait_for_message('not modifiable')
  vim.cmd.new()
  t.stub_select('Help')
  vim.cmd('Tabd query')
  t.wait_for_message('inserted')
  t.assert_equal(t.call('browser_find', { query = vim.fn.getline(1) }).element.role, 'link')
end)

t.test('wrong usage is named', function()
  for command, cause in pairs({
    clack = 'no subcommand `clack`',
    open = '`open` needs a URL',
    ['read fast'] = 'takes only main, not `fast`',
    ['tab 2'] = 'takes no argument',
    tab = 'has no tabs',
    run = 'not a file',
    handoff = 'no session is waiting',
  }) do
    vim.cmd('Tabd ' .. command)
    t.wait_for_message(cause)
  end
end)

t.test('subcommands and their arguments complete, and each is in the help', function()
  t.write_file('my order.task.yaml', '')
  t.assert_equal(vim.fn.getcompletion('Tabd re', 'cmdline'), { 'read', 'resume' })
  t.assert_equal(vim.fn.getcompletion('Tabd dialog a', 'cmdline'), { 'accept' })
  t.assert_equal(vim.fn.getcompletion('Tabd run my', 'cmdline'), { 'my\\ order.task.yaml' })

  t.write_file(
    'doc/tabd.txt',
    table.concat(vim.fn.readfile(vim.api.nvim_get_runtime_file('doc/tabd.txt', false)[1]), '\n')
  )
  vim.cmd.helptags('doc')
  for _, name in ipairs(vim.fn.getcompletion('Tabd ', 'cmdline')) do
    t.assert_contains(table.concat(vim.fn.readfile('doc/tags'), '\n'), ':Tabd-' .. name .. '\t')
  end
end)
