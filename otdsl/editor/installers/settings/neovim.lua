-- Written by `otdsl editor neovim`. Set vim.g.otdsl_hints = false to start with inlay hints off.
if vim.fn.has("nvim-0.10") == 1 then
  vim.lsp.start({
    name = "otdsl",
    cmd = vim.json.decode([==[$COMMAND]==]),
    root_dir = vim.fs.root(0, ".git") or vim.fs.dirname(vim.api.nvim_buf_get_name(0)),
    settings = { otdsl = { maxCandidates = vim.g.otdsl_max_candidates or vim.NIL } },
    on_attach = function(_, buffer)
      vim.lsp.inlay_hint.enable(vim.g.otdsl_hints ~= false, { bufnr = buffer })
    end,
  })
end
