"""Morphemes and inputs."""
