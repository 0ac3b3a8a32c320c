"""From descriptions to formulas."""
