"""What the families of torch networks share: their plan, and their two rankers."""
