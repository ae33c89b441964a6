"""A made-up family, which a test adds to a copy of the package."""
