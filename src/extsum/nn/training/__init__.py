"""Token ids, the one training loop, and trained runs."""
