"""From a syntax tree to a checked `Grammar`. Nothing here makes a candidate."""
