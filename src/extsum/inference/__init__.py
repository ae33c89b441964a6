"""Summaries of new text."""
