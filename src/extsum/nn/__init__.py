"""The layers and batches that neural families share. They import only torch, numpy and numba."""
