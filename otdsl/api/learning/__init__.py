"""`otdsl learn`: planning a job, its result, and the report."""
