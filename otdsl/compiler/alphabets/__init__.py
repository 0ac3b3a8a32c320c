"""Symbols and their features."""
