"""Harmonic Grammar by linear programming."""
