-- Edits a spec as a user would, and checks what Neovim makes of the server's answers.
local function eventually(what, condition)
  assert(vim.wait(15000, condition, 20), 'Neovim never saw ' .. what)
  io.stdout:write('Neovim saw ' .. what .. '\n')
end

local function line(number)
  return vim.fn.getline(number)
end

vim.fn.writefile({ '# 📡', 'waveform search { pm barker cf 20 pw 13µs code_length 12 }', 'use search' }, arg[1])
vim.cmd.edit(arg[1])

eventually('a diagnostic, in the right column after µ', function()
  local found = vim.diagnostic.get(0)[1]
  return found and found.message:find('no Barker code') and line(2):sub(found.col + 1, found.end_col) == '12'
end)

vim.api.nvim_win_set_cursor(0, { 2, (line(2):find('12')) })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
eventually('the quick fix mend it', function()
  return line(2):find('code_length 13') and #vim.diagnostic.get(0) == 0
end)

vim.lsp.buf.format({ timeout_ms = 15000 })
eventually('the canonical form', function()
  return line(2) == 'waveform search { PM Barker cf 20 code_length 13 pw 13us }'
end)

eventually('an inlay hint', function()
  local first = vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
  return first and first.inlay_hint.label:find('chip 1 µs')
end)

eventually('a semantic token', function()
  local token = (vim.lsp.semantic_tokens.get_at_pos(0, 1, 22) or {})[1]
  return token and token.type == 'type'
end)

vim.api.nvim_win_set_cursor(0, { 3, 5 })
vim.lsp.buf.rename('track')
eventually('a rename', function()
  return line(2):find('waveform track') and line(3) == 'use track'
end)

vim.fn.append(3, 'FC ')
local parameters = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 3, character = 3 } }
local _, answer = next(vim.lsp.buf_request_sync(0, 'textDocument/completion', parameters, 15000))
eventually('only the frequency codes offered after FC', function()
  return vim.deep_equal(vim.tbl_map(function(item) return item.label end, answer.result), { 'Costas', 'Step' })
end)
