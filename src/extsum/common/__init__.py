"""What every stage shares: errors, storage, progress and compilation."""
