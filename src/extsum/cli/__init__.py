"""The `extsum` command, and the entry point of the workflow's jobs."""
