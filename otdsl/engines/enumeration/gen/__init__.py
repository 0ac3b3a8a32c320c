"""GEN steps: candidates in, candidates out."""
