"""The loops that numba compiles. Each is plain Python, and runs as it stands where numba is absent."""
