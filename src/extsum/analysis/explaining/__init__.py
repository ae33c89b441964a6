"""Tables that explain the scores."""
