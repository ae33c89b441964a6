"""For each rule, a function from its wildcards to its inputs and its own settings."""
