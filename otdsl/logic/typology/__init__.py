"""Factorial typology, under rankings or under weights."""
