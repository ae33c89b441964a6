"""Predictions, their scores, and analyses of them."""
