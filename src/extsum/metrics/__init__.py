"""ROUGE, METEOR and the protocols that fix their settings."""
