"""What a tableau shows: its rows, columns, cells and notes, in no particular format."""
