"""The result of each command, as the terminal or the report shows it."""
