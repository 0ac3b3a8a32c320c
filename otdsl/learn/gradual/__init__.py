"""The GLA and Noisy HG, which learn one word at a time."""
