"""The learners, grouped by what they learn, behind the interface in `base.py`."""
