"""`otdsl eval`."""
