"""Maximum Entropy Harmonic Grammar."""
