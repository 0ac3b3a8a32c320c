"""Constraint cloning, for exceptions that are listed word by word."""
