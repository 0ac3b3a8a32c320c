"""Alphabets, the structure of forms, and their notation."""
