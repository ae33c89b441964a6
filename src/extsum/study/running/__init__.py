"""What a run of a study says: its cost before it begins, and its findings at the end."""
