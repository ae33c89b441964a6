"""What happens around a run of the workflow: locks, records, limits and the manifest."""
