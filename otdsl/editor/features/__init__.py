"""What the editor offers. Each feature is a function of a snapshot, with no input or output of its own."""
