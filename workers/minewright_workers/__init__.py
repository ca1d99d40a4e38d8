"""The RQ worker that runs the slices of jobs."""
