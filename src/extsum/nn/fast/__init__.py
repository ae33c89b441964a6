"""Faster forms of three layers, for float32 on a CPU. Tests hold them to the plain ones."""
