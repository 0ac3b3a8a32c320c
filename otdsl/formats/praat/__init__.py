"""Praat's text files: OTGrammar, PairDistribution, Distributions and Strings."""
