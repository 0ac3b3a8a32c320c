"""The lexicon, and the lines that name inputs and outputs."""
