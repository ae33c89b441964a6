"""The `extsum` command."""
