"""What a user may write in a config, and the checks of each value."""
