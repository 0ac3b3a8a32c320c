"""The ways to evaluate a grammar. Each is an `Engine`, as `protocol.py` describes."""
