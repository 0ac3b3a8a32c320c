"""A checked grammar as frozen data. Nothing here evaluates it."""
