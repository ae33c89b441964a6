"""The declaration of each stage that belongs to no family."""
