"""What a run shows: its progress with the time left, and its failures."""
