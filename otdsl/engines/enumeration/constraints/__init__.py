"""Evaluators: candidates in, marks out."""
