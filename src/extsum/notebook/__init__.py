"""A finished study in Python: its findings, tables, scores and plots."""
