"""Candidates as planes of small integers, and their labels."""
