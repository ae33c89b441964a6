"""Predictions, their scores, tests of significance and analyses."""
