"""The engine that lists every candidate, as matrices of small integers."""
