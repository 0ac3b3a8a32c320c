"""Search under weights: the best candidates, those that can be best, and MaxEnt's sums."""
