"""A checked grammar as .ot text, which compiles back to an equal grammar."""
