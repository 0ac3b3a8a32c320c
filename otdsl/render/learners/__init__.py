"""What each kind of learner found, as the terminal shows it."""
