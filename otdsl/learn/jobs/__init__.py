"""Many runs of a learner, on threads or a cluster."""
