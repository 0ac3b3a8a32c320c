"""The engine that searches a lattice of candidates, and lists only those that a job needs."""
