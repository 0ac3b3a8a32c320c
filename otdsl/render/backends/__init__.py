"""Drawing a tableau in each format."""
