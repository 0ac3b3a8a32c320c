"""Setting up VS Code, Neovim, Vim, Helix and Emacs."""
