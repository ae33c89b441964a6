"""Tests of significance, and the rows of a table that they give."""
