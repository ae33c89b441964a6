"""What a run shows: its plan, its progress with the time left, and its findings."""
