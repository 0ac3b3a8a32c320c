"""The steps that build moras, syllables and feet."""
