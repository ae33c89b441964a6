"""Token ids, training and trained runs."""
