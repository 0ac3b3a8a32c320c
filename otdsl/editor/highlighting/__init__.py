"""Syntax highlighting for Pygments, TextMate and Vim."""
