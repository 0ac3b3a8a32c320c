"""Running a grammar on an engine: its tableaux, derivations, `expect` lines and lints."""
