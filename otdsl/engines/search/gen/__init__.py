"""GEN as an automaton that accepts every candidate of every input, each as one string of columns."""
