"""From formulas and constraints to finite automata over columns."""
