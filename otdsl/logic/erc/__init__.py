"""Elementary ranking conditions (ERCs): winner-loser pairs, RCD and Fusional Reduction."""
