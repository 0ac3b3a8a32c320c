"""Evaluating all inputs of some shapes at once, to test the richness of the base."""
