"""Reading and writing a user's files, whatever they hold."""
