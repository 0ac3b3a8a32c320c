"""The learners that demote constraints."""
