"""Rows from users' tables, in each kind of file."""
