"""A made-up family without torch or epochs, which tests add to a copy of the package."""
