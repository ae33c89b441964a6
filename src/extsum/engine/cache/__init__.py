"""The run cache: what jobs have computed, by the address of each computation."""
