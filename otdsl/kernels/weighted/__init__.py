"""Passes over one machine that holds GEN and the constraints, for any input."""
